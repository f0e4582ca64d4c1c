// The table of GPU profiles. Every row that matches a GPU applies, and a later row replaces an
// earlier one. A row's comment gives its reason and then its source. "Benchmark" is scripts/bench;
// "Tests" names the suite that fails on that GPU without the row. Dawn's toggles are set in its
// PhysicalDeviceVk.cpp. tests/gpus presents each GPU and checks the calls that its rows cause.
#include "vk/device/profile.h"
#include "base/base.h"

#include <string.h>

// The GPUs that a row is for. A field that is left out matches all.
typedef struct gpu_kind {
    uint32_t vendor;
    uint32_t first_id, last_id;
    wtex_adapter_type type;
    uint32_t api_below;     // the drivers that offer an older Vulkan than this
    VkDriverId driver;      // which one that gives no id is taken to be
    uint32_t version_below; // the driver's own
} gpu_kind;

#define EVERY_GPU 0
#define DISCRETE .type = WTEX_ADAPTER_DISCRETE
#define INTEGRATED .type = WTEX_ADAPTER_INTEGRATED
#define CPU .type = WTEX_ADAPTER_CPU
#define MALI .vendor = 0x13B5, .driver = VK_DRIVER_ID_ARM_PROPRIETARY
#define ADRENO .vendor = 0x5143, .driver = VK_DRIVER_ID_QUALCOMM_PROPRIETARY
#define TURNIP .vendor = 0x5143, .driver = VK_DRIVER_ID_MESA_TURNIP
#define POWERVR .vendor = 0x1010, .driver = VK_DRIVER_ID_IMAGINATION_PROPRIETARY
#define MALEOON .vendor = 0x19E5, .first_id = 0x10000000, .last_id = 0x2FFFFFFF
#define INTEL_MESA(series)                                                                         \
    .vendor = 0x8086, .first_id = (series) << 8, .last_id = (series) << 8 | 0xFF,                  \
    .driver = VK_DRIVER_ID_INTEL_OPEN_SOURCE_MESA
// A row for each series of Intel's Gen12 LP chips, on Mesa before this version (0 for any).
#define GEN12_ROWS(below, setting)                                                                 \
    {{INTEL_MESA(0x46), .version_below = (below)}, setting, true},                                 \
        {{INTEL_MESA(0x49), .version_below = (below)}, setting, true},                             \
        {{INTEL_MESA(0x4C), .version_below = (below)}, setting, true},                             \
        {{INTEL_MESA(0x9A), .version_below = (below)}, setting, true}, {                           \
        {INTEL_MESA(0xA7), .version_below = (below)}, setting, true                                \
    }
#define AMD .vendor = 0x1002
#define INTEL .vendor = 0x8086
#define NVIDIA .vendor = 0x10DE
#define HOPPER NVIDIA, .first_id = 0x2300, .last_id = 0x237F // the GH100 chips
#define SWIFTSHADER .vendor = 0x1AE0
#define LAVAPIPE .vendor = VK_VENDOR_ID_MESA
#define OLD_LAVAPIPE LAVAPIPE, .api_below = VK_MAKE_API_VERSION(0, 1, 4, 0)

static const struct {
    gpu_kind kind;
    wtex_setting setting;
    uint64_t value;
} rows[] = {
    // ---- What the adapter offers

    // A discrete GPU is the fastest, an integrated one uses the least power, and a CPU is the last
    // resort. Source: WebGPU's GPUPowerPreference.
    {{EVERY_GPU}, WTEX_RANK, 2},
    {{DISCRETE}, WTEX_RANK, 0},
    {{INTEGRATED}, WTEX_RANK, 1},
    {{CPU}, WTEX_RANK, 3},
    {{EVERY_GPU}, WTEX_LOW_POWER_RANK, 2},
    {{INTEGRATED}, WTEX_LOW_POWER_RANK, 0},
    {{DISCRETE}, WTEX_LOW_POWER_RANK, 1},
    {{CPU}, WTEX_LOW_POWER_RANK, 3},
    // Offsets then fit in 32 bits. A driver that states a maxBufferSize is held to that as well.
    {{EVERY_GPU}, WTEX_LARGEST_BUFFER, 4094 * WTEX_MIB},
    // lavapipe 26 allows 2 GiB, but a buffer of just that size comes back wrong. Tests: huge.
    {{CPU}, WTEX_LARGEST_BUFFER, 2047 * WTEX_MIB},
    // Each compressed image also holds a decoded copy, so that a 3D one of 36 MB passes the largest
    // allocation. Source: the WebGPU CTS, on SwiftShader.
    {{SWIFTSHADER}, WTEX_WITHHELD_FEATURES, WTEX_FEATURE_TEXTURE_COMPRESSION_ASTC_SLICED_3D},

    // ---- Paths and thresholds

    // Where the CPU and the GPU share memory, a host copy is one pass over the bytes instead of
    // two. Source: the proposal of VK_EXT_host_image_copy, which also warns that tiling on the CPU
    // can cost more than that saves; Benchmark, on lavapipe 26 only.
    {{INTEGRATED}, WTEX_LARGEST_HOST_COPY_IMAGE, WTEX_UNBOUNDED},
    {{INTEGRATED}, WTEX_HOST_COPY_READS, true},
    {{CPU}, WTEX_LARGEST_HOST_COPY_IMAGE, WTEX_UNBOUNDED},
    {{CPU}, WTEX_HOST_COPY_READS, true},
    // The CPU writes a tiny image sooner than a copy command starts, but reads it back slowly.
    // Benchmark, on an H100.
    {{HOPPER}, WTEX_LARGEST_HOST_COPY_IMAGE, 16 * WTEX_KIB},
    // Copy commands cost microseconds for each region, and are no faster than the bus; a dispatch
    // has neither limit. Benchmark, on an H100.
    {{HOPPER}, WTEX_COMPUTE_COPY, true},
    {{HOPPER}, WTEX_SLOW_COPY_COMMANDS, true},
    // Below both, the copy command is done before a dispatch is set up. Benchmark, on an H100.
    {{EVERY_GPU}, WTEX_LEAST_COMPUTE_COPY_REGIONS, 3},
    {{EVERY_GPU}, WTEX_LEAST_COMPUTE_COPY_BYTES, 128 * WTEX_KIB},
    // Each region of a copy between buffers is a transfer, a draw or a dispatch of its own. A CPU
    // device runs the shader slower than those. Benchmark, on an H100 and on lavapipe.
    {{EVERY_GPU}, WTEX_LEAST_MOVED_WRITES, 8},
    {{HOPPER}, WTEX_LEAST_MOVED_WRITES, 32}, // fewer go inline
    {{CPU}, WTEX_LEAST_MOVED_WRITES, WTEX_UNBOUNDED},
    // Two more passes over a compressed atlas cost less than its regions. Benchmark, on an H100.
    {{EVERY_GPU}, WTEX_LEAST_PATCHED_REGIONS, WTEX_UNBOUNDED},
    {{HOPPER}, WTEX_LEAST_PATCHED_REGIONS, 24},
    // A driver sets up a draw, a dispatch or a transfer for each region of a copy, where one
    // instanced draw takes them all. Its view has the image's own channels, so compression stays
    // on. A tiling GPU would load and store all that lies between the regions, and so is left out.
    // Source: radv_dcc_formats_compatible in Mesa; Benchmark, on an H100.
    {{EVERY_GPU}, WTEX_LEAST_DRAW_COPY_IMAGE, WTEX_UNBOUNDED},
    {{AMD}, WTEX_LEAST_DRAW_COPY_IMAGE, 64 * WTEX_KIB},
    {{INTEL}, WTEX_LEAST_DRAW_COPY_IMAGE, 64 * WTEX_KIB},
    {{NVIDIA}, WTEX_LEAST_DRAW_COPY_IMAGE, 64 * WTEX_KIB},
    // With fewer or larger regions, copy commands are as fast. Benchmark, on an H100.
    {{EVERY_GPU}, WTEX_LEAST_DRAW_COPY_REGIONS, 4},
    {{EVERY_GPU}, WTEX_LARGEST_DRAWN_REGION, UINT64_C(128) * 128},
    // vkCmdUpdateBuffer starts many times sooner than vkCmdCopyBuffer. Benchmark, on an H100.
    {{HOPPER}, WTEX_LARGEST_INLINE_WRITE, 4 * WTEX_KIB},
    // Fewer pixels are converted sooner by the CPU, and then merge with other small writes. A CPU
    // device runs the shader slower than wtex's own loops. Benchmark, on an H100 and on lavapipe.
    {{EVERY_GPU}, WTEX_LEAST_SHADER_CONVERT_PIXELS, 65536},
    {{CPU}, WTEX_LEAST_SHADER_CONVERT_PIXELS, WTEX_UNBOUNDED},
    // A specialised pipeline runs faster and compiles five times sooner, but each pairing of
    // formats needs its own, which only a large job repays. Benchmark, on an H100.
    {{EVERY_GPU}, WTEX_LEAST_SPECIALISED_TEXELS, 65536},
    // A dispatch that stores makes four mips between two barriers, where a blit makes one.
    // Benchmark, on an H100. A CPU device stores a texel at a time. Benchmark, on lavapipe.
    {{EVERY_GPU}, WTEX_STORES, true},
    {{CPU}, WTEX_STORES, false},
    // A blit or a draw writes each texel once, where a dispatch that cannot store needs a copy too.
    // Benchmark, on lavapipe. An H100 has so little hardware for drawing that it is the other way
    // round. Benchmark, on an H100.
    {{EVERY_GPU}, WTEX_BLITS, true},
    {{EVERY_GPU}, WTEX_DRAWS, true},
    {{HOPPER}, WTEX_BLITS, false},
    {{HOPPER}, WTEX_DRAWS, false},
    // Across a bus, bands let the GPU move one part while the CPU fills the next. With shared
    // memory they would only add a copy. Benchmark, on an H100 and on lavapipe.
    {{EVERY_GPU}, WTEX_LEAST_BANDED_BYTES, WTEX_UNBOUNDED},
    {{DISCRETE}, WTEX_LEAST_BANDED_BYTES, 2 * WTEX_MIB},
    {{EVERY_GPU}, WTEX_LEAST_BANDED_READ_BYTES, WTEX_UNBOUNDED},
    {{DISCRETE}, WTEX_LEAST_BANDED_READ_BYTES, WTEX_MIB},
    // Bytes that the CPU stores across the bus need no band, and the main queue then copies them
    // within the device. Above one block of staging, bands are faster. Benchmark, on an H100.
    {{DISCRETE}, WTEX_DIRECT_WRITES, true},
    // Only the device reads staging, so fetching its lines into the CPU's cache is wasted, unless
    // the device is that CPU. Benchmark, on an H100 and on lavapipe.
    {{EVERY_GPU}, WTEX_LEAST_UNCACHED_BYTES, WTEX_MIB},
    {{CPU}, WTEX_LEAST_UNCACHED_BYTES, WTEX_UNBOUNDED},
    // A write on the transfer queue is a submit of its own, which smaller ones do not repay: they
    // are batched on the main queue. Benchmark, on an H100.
    {{EVERY_GPU}, WTEX_LEAST_STREAMED_BYTES, 512 * WTEX_KIB},
    // Sleeping and waking can take longer than a small read does, but a CPU device may need the
    // core itself. Benchmark, on an H100 and on lavapipe.
    {{EVERY_GPU}, WTEX_WATCH_NS, 50000},
    {{CPU}, WTEX_WATCH_YIELDS, true},
    {{EVERY_GPU}, WTEX_MOST_WATCHED_BYTES, WTEX_MIB},
    // Unless its rows lie at multiples of 64 bytes, a copy from a buffer becomes one blit for each
    // row. Other drivers state an optimal alignment too, but none is known to need it. Source:
    // tu_copy_buffer_to_image in Mesa 22.3.
    {{EVERY_GPU}, WTEX_COPY_ALIGNMENT, 1},
    {{TURNIP}, WTEX_COPY_ALIGNMENT, 64},
    // Vulkan leaves the rounding of floats to the driver unless a shader asks for one. These round
    // to nearest anyway, so their shaders stay as they were measured. Tests: devices in
    // tests/convert compares every bit with the CPU's, on an H100, lavapipe and SwiftShader.
    {{NVIDIA}, WTEX_ROUNDS_TO_NEAREST, true},
    {{CPU}, WTEX_ROUNDS_TO_NEAREST, true},

    // ---- Faults of drivers

    // A resolve ignores its target's mip and layer, so wtex resolves into a spare image and copies
    // from that. Tests: attachments, on lavapipe 22.3.
    {{OLD_LAVAPIPE}, WTEX_RESOLVES_ONLY_TO_FIRST, true},
    // The same. Source: Dawn's toggle AlwaysResolveIntoZeroLevelAndLayer.
    {{ADRENO}, WTEX_RESOLVES_ONLY_TO_FIRST, true},
    // A render pass with no commands in it does not resolve, so wtex puts an occlusion query there.
    // Source: Dawn's toggle VulkanAddWorkToEmptyResolvePass.
    {{ADRENO}, WTEX_SKIPS_EMPTY_RESOLVES, true},
    // A dispatch often crashes if its command buffer has had a render pass, so wtex begins another.
    // Source: Dawn's toggle VulkanSplitCommandBufferOnComputePassAfterRenderPass.
    {{ADRENO}, WTEX_DISPATCH_AFTER_PASS_CRASHES, true},
    // packUnorm4x8 and packSnorm4x8 can give wrong bytes, so the shaders do that arithmetic
    // themselves. Source: Dawn's toggle PolyfillPackUnpack4x8Norm.
    {{MALI}, WTEX_FAULTY_PACKING, true},
    // Memory that was bound to a 2D image is not safe to use again, so such an image shares none.
    // Source: Dawn's toggle DisableSubAllocationFor2DTextureWithCopyDstOrRenderAttachment.
    GEN12_ROWS(0, WTEX_2D_IMAGES_APART),
    // Preparing one mip for compression can spoil another, so all are zeroed before any is written.
    // Source: Dawn's toggle VulkanClearGen12TextureWithCCSAmbiguateOnCreation.
    GEN12_ROWS(VK_MAKE_API_VERSION(0, 23, 1, 0), WTEX_MIPS_ZEROED_TOGETHER),
    // The mips of a depth or stencil image get wrong sizes unless its sides are powers of two. No
    // way round is known, so wtex refuses such a texture. Source: Dawn's toggle
    // VulkanDisallowNPOTDepthStencilMipmaps.
    {{POWERVR}, WTEX_WRONG_ODD_DEPTH_MIPS, true},
    // In a copy with a buffer, each layer or slice after a region's first is at the wrong offset.
    // Source: Dawn's toggle VulkanSplitBufferTextureCopyForArrayLayers.
    {{MALEOON}, WTEX_COPIES_ONE_LAYER, true},
    // Driver 580 writes depth and stencil by drawing, and loses the device if the queue's last
    // colour attachment was a slice of a 3D image. wtex runs a pass on a 2D image in between.
    // Tests: attachments, on an H100.
    {{NVIDIA}, WTEX_REMEMBERS_3D_TARGET, true},
    // A host copy can write a column past its box, so wtex copies only whole subresources on the
    // host. Tests: traps, on an H100 with driver 580.
    {{NVIDIA}, WTEX_HOST_COPY_OVERRUNS, true},
    // A barrier that changes a layout can fail to order two copies into a buffer, whatever its
    // scopes, so one that names no image follows it where it must order more than its own images.
    // Tests: traps, on an H100.
    {{NVIDIA}, WTEX_WEAK_TRANSITIONS, true},
    // vkCmdClearColorImage leaves the slices past 1,024 as they were, so wtex zeroes a deeper image
    // by copies. Tests: copies, on an H100 with driver 580.
    {{EVERY_GPU}, WTEX_DEEPEST_CLEAR, WTEX_UNBOUNDED},
    {{NVIDIA}, WTEX_DEEPEST_CLEAR, 1024},
    // Vulkan lets vkCmdFillBuffer start at any multiple of 4. NVIDIA has filled the wrong range
    // when a long fill began off a multiple of 16, so wtex splits it there. Source: wgpu's
    // workaround FORCE_FILL_BUFFER_WITH_SIZE_GREATER_4096_ALIGNED_OFFSET_16.
    {{EVERY_GPU}, WTEX_FILL_ALIGNMENT, 4},
    {{NVIDIA}, WTEX_FILL_ALIGNMENT, 16},
    // lavapipe keeps a scene for each render pass that was in flight at once, and every later copy
    // searches them all. A barrier between passes keeps them few. Benchmark, on lavapipe.
    {{CPU}, WTEX_PASSES_APART, true},
    // lavapipe takes an attachment to be in use long after its pass. A host write to it then
    // flushes the queue's context from the wrong thread, and both threads free the same memory. So
    // wtex writes such an image through the queue. Source: lvp_CopyMemoryToImageEXT and
    // llvmpipe_flush_resource in Mesa; tests/drivers/host_write_race.c crashes lavapipe 26.
    {{LAVAPIPE}, WTEX_HOST_WRITES_RACE, true},
    // Destroying a view waits for the submit that the queue is running, so wtex puts that off until
    // the queue is idle. Source: lvp_DestroyImageView and lvp_queue_submit in Mesa share a lock.
    {{LAVAPIPE}, WTEX_VIEWS_WAIT_FOR_QUEUE, true},
    // Each submit that ends wakes every thread that waits on its timeline, which takes longer than
    // a small submit does. So wtex naps while many are left. Source: Mesa's
    // vk_sync_timeline_point_install; Benchmark, on lavapipe 26.
    {{LAVAPIPE}, WTEX_EACH_SIGNAL_WAKES, true},
    // Compressed blocks are decoded only for draws and blits, so a dispatch would read stale
    // memory. wtex refuses a compressed source that it cannot draw. Tests: canvas, on SwiftShader.
    {{SWIFTSHADER}, WTEX_STALE_COMPRESSED_SAMPLING, true},
    // A blit from an sRGB format to a float one comes out 255 times too dark, so a shader does it.
    // Tests: blits, on SwiftShader.
    {{SWIFTSHADER}, WTEX_FAULTY_SRGB_BLITS, true},
};

static bool matches(const gpu_kind *kind, const VkPhysicalDeviceProperties *gpu,
                    VkDriverId driver) {
    return (!kind->vendor || kind->vendor == gpu->vendorID) &&
           (!kind->last_id ||
            (gpu->deviceID >= kind->first_id && gpu->deviceID <= kind->last_id)) &&
           (!kind->type || kind->type == (wtex_adapter_type)gpu->deviceType) &&
           (!kind->api_below || gpu->apiVersion < kind->api_below) &&
           (!kind->driver || !driver || kind->driver == driver) &&
           (!kind->version_below || gpu->driverVersion < kind->version_below);
}

void wtex_profile_find(const VkPhysicalDeviceProperties *gpu, VkDriverId driver,
                       wtex_profile profile) {
    memset(profile, 0, sizeof(wtex_profile));
    for (size_t i = 0; i < WTEX_LENGTH(rows); i++)
        if (matches(&rows[i].kind, gpu, driver))
            profile[rows[i].setting] = rows[i].value;
}

static void force(uint64_t *setting, wtex_path path, uint64_t never, uint64_t always) {
    if (path != WTEX_PATH_AUTO)
        *setting = path == WTEX_PATH_NEVER ? never : always;
}

void wtex_profile_tune(wtex_profile profile, const wtex_tuning *tuning) {
    force(&profile[WTEX_LARGEST_HOST_COPY_IMAGE], tuning->host_copy, 0, WTEX_UNBOUNDED);
    force(&profile[WTEX_HOST_COPY_READS], tuning->host_copy, false, true);
    force(&profile[WTEX_HOST_COPY_FORCED], tuning->host_copy, false, true);
    force(&profile[WTEX_COMPUTE_COPY], tuning->compute_copy, false, true);
    force(&profile[WTEX_LEAST_COMPUTE_COPY_BYTES], tuning->compute_copy, WTEX_UNBOUNDED, 0);
    force(&profile[WTEX_LEAST_MOVED_WRITES], tuning->compute_copy, WTEX_UNBOUNDED, 2);
    force(&profile[WTEX_LEAST_PATCHED_REGIONS], tuning->compute_copy, WTEX_UNBOUNDED, 2);
    force(&profile[WTEX_LEAST_DRAW_COPY_IMAGE], tuning->draw_copy, WTEX_UNBOUNDED, 0);
    force(&profile[WTEX_LEAST_DRAW_COPY_REGIONS], tuning->draw_copy, 0, 0);
    force(&profile[WTEX_LARGEST_DRAWN_REGION], tuning->draw_copy, 0, WTEX_UNBOUNDED);
    force(&profile[WTEX_LARGEST_INLINE_WRITE], tuning->inline_write, 0, 64 * WTEX_KIB);
    force(&profile[WTEX_LEAST_SHADER_CONVERT_PIXELS], tuning->shader_convert, WTEX_UNBOUNDED, 0);
    force(&profile[WTEX_STORES], tuning->compute_copy, false, true);
    force(&profile[WTEX_DRAWS], tuning->draw_copy, false, true);
    force(&profile[WTEX_BLITS], tuning->blit, false, true);
    force(&profile[WTEX_BLITS_FORCED], tuning->blit, false, true);
    force(&profile[WTEX_LEAST_BANDED_BYTES], tuning->bands, WTEX_UNBOUNDED, 256 * WTEX_KIB);
    force(&profile[WTEX_LEAST_BANDED_READ_BYTES], tuning->bands, WTEX_UNBOUNDED, 256 * WTEX_KIB);
    force(&profile[WTEX_LEAST_STREAMED_BYTES], tuning->transfer_queue, WTEX_UNBOUNDED, 0);
    force(&profile[WTEX_DIRECT_WRITES], tuning->bands, false, false);
    force(&profile[WTEX_SLOW_COPY_COMMANDS], tuning->bands, false, false);
}
