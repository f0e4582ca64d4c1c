// What the robustness tests share: the sets of paths, a counted heap and plain RGBA8 textures.
#ifndef WTEX_TESTS_ROBUST_COMMON_H
#define WTEX_TESTS_ROBUST_COMMON_H

#include "interop/app.h"
#include <stdatomic.h>

// Between them, these force every path on and off.
typedef enum mode {
    PLAIN,     // copy commands and the CPU's conversions, in memory that is not coherent
    LIKE_GPU,  // bands, compute copies and shader conversions, on a GPU with a transfer queue
    HOST_COPY, // wherever the driver has it, and else streaming on the one queue
    MODE_COUNT
} mode;

// The suite's setup, with the mode's paths and hardware.
test_setup setup_for(mode paths);

// Host memory that is counted, and dirty when it is handed out.
typedef struct counted_heap {
    atomic_llong blocks, bytes, peak_bytes;
    bool (*refuses)(void); // optional; asked before each allocation
} counted_heap;
wtex_allocator allocator_of(counted_heap *heap);

#define COPY_BOTH (WTEX_USAGE_COPY_SRC | WTEX_USAGE_COPY_DST)
#define ALL_USES (COPY_BOTH | WTEX_USAGE_TEXTURE_BINDING | WTEX_USAGE_RENDER_ATTACHMENT)
#define BUFFER_COPY_BOTH (WTEX_BUFFER_USAGE_COPY_SRC | WTEX_BUFFER_USAGE_COPY_DST)
#define BUFFER_READ_BACK (WTEX_BUFFER_USAGE_MAP_READ | WTEX_BUFFER_USAGE_COPY_DST)

// An RGBA8 square of this side is past the size from which a transfer lets go of the device's lock.
#define LARGE_SIDE 272U

// The description of an RGBA8 texture, and the start of a texture's first mip.
#define RGBA8(...)                                                                                 \
    (&(wtex_texture_desc){                                                                         \
        .format = WTEX_FORMAT_RGBA8_UNORM, .usage = ALL_USES, .size = __VA_ARGS__})
#define AT(...) (&(wtex_texture_copy){__VA_ARGS__})

// Writes tight rows of 4-byte texels.
wtex_status write_box(wtex_device *device, const wtex_texture_copy *to, wtex_extent extent,
                      const void *data);

// Whether every one of `size` bytes is `value`.
bool all_bytes_are(const void *data, size_t size, uint8_t value);

// wtex_readback_release, for test_defer.
void release_readback(void *readback);

#endif
