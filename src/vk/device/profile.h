// All that wtex does differently from one GPU to another, as a list of settings. profile.c has the
// one table that gives each GPU its values. No other file may look at a vendor or a device type.
#ifndef WTEX_VK_DEVICE_PROFILE_H
#define WTEX_VK_DEVICE_PROFILE_H

#include <wtex/vulkan.h>

// As a least size: no size is that large. As a largest one: no limit.
#define WTEX_UNBOUNDED UINT64_MAX

// A setting is a number, or 0 or 1 for a question. Without a row it is 0.
typedef enum wtex_setting {
    // What the adapter offers.
    WTEX_RANK,           // among adapters; the lowest is chosen
    WTEX_LOW_POWER_RANK, // the same when the application asks for low power
    WTEX_LARGEST_BUFFER,
    WTEX_WITHHELD_FEATURES,

    // Paths and thresholds. These change speed, and never a result.
    WTEX_LARGEST_HOST_COPY_IMAGE, // in bytes
    WTEX_HOST_COPY_READS,         // as well as writes
    WTEX_HOST_COPY_FORCED,        // even where that slows the image down
    WTEX_COMPUTE_COPY,
    WTEX_LEAST_COMPUTE_COPY_REGIONS, // a group of copies that reaches either is one dispatch
    WTEX_LEAST_COMPUTE_COPY_BYTES,
    WTEX_LEAST_MOVED_WRITES,    // to one buffer or arena, that are one dispatch
    WTEX_LEAST_PATCHED_REGIONS, // in one compressed mip, that go by way of a buffer
    WTEX_LEAST_DRAW_COPY_IMAGE, // in bytes; from here an image is made so that copies can be drawn
    WTEX_LEAST_DRAW_COPY_REGIONS, // for each draw
    WTEX_LARGEST_DRAWN_REGION,    // in texels, on average
    WTEX_LARGEST_INLINE_WRITE,    // to a buffer, in bytes; at most 65,536
    WTEX_LEAST_SHADER_CONVERT_PIXELS,
    WTEX_LEAST_SPECIALISED_TEXELS, // from here a job gets a pipeline for just its formats
    WTEX_STORES,                   // into an image that the application gave storage usage
    WTEX_BLITS,                    // for mipmaps and blits, wherever their filter is the right one
    WTEX_BLITS_FORCED,             // even into an image that a dispatch could store into
    WTEX_DRAWS,                    // what a shader makes, where the image is an attachment
    WTEX_DIRECT_WRITES, // the CPU fills scratch in the device's memory, if it can see all of that
    WTEX_LEAST_BANDED_BYTES,
    WTEX_LEAST_BANDED_READ_BYTES, // of a read that blocks
    WTEX_LEAST_UNCACHED_BYTES,    // from here a write fills staging past the CPU's cache
    WTEX_LEAST_STREAMED_BYTES, // of a write into a fresh image, for it to take the transfer queue
    WTEX_SLOW_COPY_COMMANDS,   // within the device they are no faster than the bus
    WTEX_WATCH_NS,             // how long a wait watches the timeline before it sleeps
    WTEX_WATCH_YIELDS,         // and offers its core to other threads meanwhile
    WTEX_MOST_WATCHED_BYTES,   // behind work on more than this, it sleeps at once
    WTEX_COPY_ALIGNMENT,       // of a write's rows in staging; at most 256
    WTEX_ROUNDS_TO_NEAREST,    // in shaders, without being asked

    // Faults of drivers.
    WTEX_RESOLVES_ONLY_TO_FIRST, // layer of the first mip
    WTEX_REMEMBERS_3D_TARGET,
    WTEX_HOST_COPY_OVERRUNS,
    WTEX_HOST_WRITES_RACE,     // with the queue, once the image has been an attachment
    WTEX_VIEWS_WAIT_FOR_QUEUE, // when they are created or destroyed
    WTEX_EACH_SIGNAL_WAKES,    // every waiter, whatever value it waits for
    WTEX_WEAK_TRANSITIONS,
    WTEX_DEEPEST_CLEAR, // in slices of a 3D image
    WTEX_FILL_ALIGNMENT,
    WTEX_PASSES_APART,
    WTEX_STALE_COMPRESSED_SAMPLING,
    WTEX_FAULTY_SRGB_BLITS, // from an sRGB format to one that is not
    WTEX_SKIPS_EMPTY_RESOLVES,
    WTEX_DISPATCH_AFTER_PASS_CRASHES, // in one command buffer
    WTEX_FAULTY_PACKING,              // of four floats into bytes, by a shader's built-in functions
    WTEX_2D_IMAGES_APART,             // each in memory of its own
    WTEX_MIPS_ZEROED_TOGETHER,
    WTEX_WRONG_ODD_DEPTH_MIPS,
    WTEX_COPIES_ONE_LAYER, // in each region between a buffer and an image
    WTEX_SETTING_COUNT
} wtex_setting;

// The value of each setting.
typedef uint64_t wtex_profile[WTEX_SETTING_COUNT];

// Fills in the profile of a physical device. `driver` is 0 if it does not say.
void wtex_profile_find(const VkPhysicalDeviceProperties *gpu, VkDriverId driver,
                       wtex_profile profile);

// Applies the paths that the application forces or forbids.
void wtex_profile_tune(wtex_profile profile, const wtex_tuning *tuning);

#endif
