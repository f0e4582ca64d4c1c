// Presents the suite's CPU driver as a GPU that wtex treats in its own way. A case runs once as the
// GPU that has a fault and once as one that has not, and looks at the Vulkan calls of each.
#ifndef WTEX_TESTS_PRESENT_H
#define WTEX_TESTS_PRESENT_H

#include <harness.h>

// The members of VkPhysicalDevicePortabilitySubsetFeaturesKHR that concern wtex, by position.
enum {
    SUBSET_REINTERPRETATION = 1 << 2,
    SUBSET_SWIZZLE = 1 << 3,
    SUBSET_SLICE_VIEWS = 1 << 4
};

typedef struct gpu {
    uint32_t vendor, id;
    VkDriverId driver;
    uint32_t driver_version;
    uint32_t api_version;      // default: the driver's
    VkPhysicalDeviceType type; // default: integrated
    uint64_t max_buffer_size;  // default: the driver's
    bool cannot_round;         // it lacks shaderRoundingModeRTEFloat32
    uint32_t subset_lacks;     // if not 0, it has a portability subset without these
    uint32_t hardware;         // the harness's TEST_ bits
    test_origin origin;
    wtex_tuning tuning; // host copies are off unless `host_copies` is set
    bool host_copies;
} gpu;

#define VERSION(major, minor) VK_MAKE_API_VERSION(0, major, minor, 0)
#define AMD .vendor = 0x1002, .id = 0x73FF, .driver = VK_DRIVER_ID_MESA_RADV // has no row at all
#define NVIDIA .vendor = 0x10DE, .id = 0x2786, .driver = VK_DRIVER_ID_NVIDIA_PROPRIETARY
#define H100 .vendor = 0x10DE, .id = 0x2330, .driver = VK_DRIVER_ID_NVIDIA_PROPRIETARY
#define ADRENO .vendor = 0x5143, .id = 0x44050001, .driver = VK_DRIVER_ID_QUALCOMM_PROPRIETARY
#define TURNIP .vendor = 0x5143, .id = 0x6030001, .driver = VK_DRIVER_ID_MESA_TURNIP
#define MALI .vendor = 0x13B5, .id = 0x90800011, .driver = VK_DRIVER_ID_ARM_PROPRIETARY
#define POWERVR .vendor = 0x1010, .id = 0x35010101, .driver = VK_DRIVER_ID_IMAGINATION_PROPRIETARY
#define MALEOON .vendor = 0x19E5, .id = 0x20000000
#define INTEL_MESA .vendor = 0x8086, .driver = VK_DRIVER_ID_INTEL_OPEN_SOURCE_MESA
#define LAVAPIPE                                                                                   \
    .vendor = VK_VENDOR_ID_MESA, .driver = VK_DRIVER_ID_MESA_LLVMPIPE,                             \
    .type = VK_PHYSICAL_DEVICE_TYPE_CPU
#define SWIFTSHADER                                                                                \
    .vendor = 0x1AE0, .driver = VK_DRIVER_ID_GOOGLE_SWIFTSHADER, .type = VK_PHYSICAL_DEVICE_TYPE_CPU

// A device of the case's own that is this GPU, and whose calls are traced (trace.h). Skips the case
// on a real GPU, which would run without the workarounds that it needs.
wtex_device *present(gpu shown);

// Runs one command, which uses the name `encoder`, in a command buffer of its own.
#define RUN(device, command)                                                                       \
    do {                                                                                           \
        wtex_encoder *encoder = test_encoder(device);                                              \
        EXPECT_OK(command);                                                                        \
        test_submit(device, encoder);                                                              \
    } while (0)

// A texture from a description's fields. Without a format it is RGBA8, and without a usage it has
// the default one.
#define TEXTURE(device, ...) usual_texture(device, (wtex_texture_desc){__VA_ARGS__})
wtex_texture *usual_texture(wtex_device *device, wtex_texture_desc desc);

// The bytes of a box, which last until the case ends.
uint8_t *read_box(wtex_device *device, wtex_texture_copy from, wtex_extent extent, size_t size);

#endif
