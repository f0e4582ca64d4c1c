// Short forms of calls that many cases make.
#ifndef WTEX_TESTS_CALLS_H
#define WTEX_TESTS_CALLS_H

#include "twin.h"

// A twin of the shared device from a description's fields.
#define TWIN(...) twin_of((wtex_texture_desc){__VA_ARGS__})
#define EXTENT(...) ((wtex_extent){__VA_ARGS__})
#define LAYOUT(...) ((wtex_data_layout){__VA_ARGS__})
#define AT(...) ((place){__VA_ARGS__})

// The call fails with this rule, and its message has this text.
#define EXPECT_MESSAGE(call, rule, text)                                                           \
    check_message(__FILE__, __LINE__, EXPECT_RULE(call, rule), text)
void check_message(const char *file, int line, const wtex_error *error, const char *text);

// A private device in the suite's mode, with default or given tuning.
wtex_device *own_device(void);
wtex_device *tuned_device(wtex_tuning tuning);

// A device's figures once it is idle and has given back all that it can.
wtex_stats trimmed(wtex_device *device);

// A texture of 1 MiB, labelled "sky".
extern const wtex_texture_desc mebibyte;

// Why a device cannot be made from this setup.
wtex_error failure_of(const test_setup *setup);

// Tuning that takes no optional path.
#define PLAIN_PATHS                                                                                \
    .host_copy = WTEX_PATH_NEVER, .compute_copy = WTEX_PATH_NEVER,                                 \
    .shader_convert = WTEX_PATH_NEVER, .bands = WTEX_PATH_NEVER, .draw_copy = WTEX_PATH_NEVER,     \
    .inline_write = WTEX_PATH_NEVER

// Creations that must fail with this rule. The invalid object is released when the case ends.
wtex_texture *invalid_texture(wtex_device *device, wtex_texture_desc desc, wtex_rule rule);
wtex_buffer *invalid_buffer(wtex_device *device);

// A buffer of a description whose creation gives `*status`, released when the case ends.
wtex_buffer *try_buffer(wtex_device *device, wtex_buffer_desc desc, wtex_status *status);

// Exposes a texture, so that only the queue moves its texels.
void expose(twin *texture);

// writeTexture of `size` random bytes, which the model does not see: for calls that must fail.
wtex_status try_write(place at, size_t size, wtex_data_layout layout, wtex_extent extent);

// Records a command that must be refused with this rule when the encoder finishes.
void expect_refused(command what, wtex_rule rule);

// A command buffer of one command, which the model has not seen yet.
wtex_commands *recorded(const command *what);

// Keeps what is printed to stderr from now on, until stderr_text gives it or the case ends.
void capture_stderr(void);
const char *stderr_text(void);

// Whether all of the bytes have this value.
bool all_bytes_are(const void *data, size_t size, uint8_t value);

#endif
