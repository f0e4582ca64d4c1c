// An entry point that is made of other entry points, such as wtex_texture_load. To the application
// it is one call: it raises one error, under its own name, and runs no callback until it ends. This
// header needs no Vulkan, so that src/load can use it.
#ifndef WTEX_API_COMPOUND_H
#define WTEX_API_COMPOUND_H

#include <wtex/types.h>

typedef struct wtex_compound {
    wtex_error error;  // the first that an inner call raised, unless the caller has set one
    wtex_error *outer; // that of the compound call which this one is part of
} wtex_compound;

// From now on, the errors of this thread's calls are kept in `compound`.
void wtex_compound_begin(wtex_compound *compound);

// Ends the call `name`, and returns its final status. The cause of a failure goes to `error` or,
// without one, where any call's would. Its message gets `name` in place of the inner call's. A
// NULL `device` is itself the failure, whose error the caller has set.
wtex_status wtex_compound_end(wtex_compound *compound, const char *name, wtex_device *device,
                              wtex_status status, wtex_error *error);

#endif
