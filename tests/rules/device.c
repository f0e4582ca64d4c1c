// Requesting devices; scopes, tickets and submits.
#include "cases.h"

#define ASTC WTEX_FEATURE_TEXTURE_COMPRESSION_ASTC
#define BC WTEX_FEATURE_TEXTURE_COMPRESSION_BC
#define BC_3D WTEX_FEATURE_TEXTURE_COMPRESSION_BC_SLICED_3D
#define ETC2 WTEX_FEATURE_TEXTURE_COMPRESSION_ETC2
#define RG11 WTEX_FEATURE_RG11B10_UFLOAT_RENDERABLE
#define TIER1 WTEX_FEATURE_TEXTURE_FORMATS_TIER1
#define TIER2 WTEX_FEATURE_TEXTURE_FORMATS_TIER2

static const wtex_limits best = {16384, 16385, 4096, 2048, 1ULL << 33};
static wtex_device_info device;

// A request to an adapter with `features`, and those of `not_enabled` switched off.
#define REQUEST(features, not_enabled, ...)                                                        \
    request(features, not_enabled, &(wtex_device_desc){__VA_ARGS__})

static wtex_status request(wtex_features features, wtex_features not_enabled,
                           const wtex_device_desc *desc) {
    wtex_adapter_info adapter = {.name = "gpu", .features = features, .limits = best};
    return VALIDATE(device_request, desc, &adapter, not_enabled, &device);
}

RULE(DEVICE_FEATURE) {
    INSIDE(REQUEST(BC | ETC2, 0, .required_features = BC));
    CHECK_EQ(device.features, BC);
    OUTSIDE(REQUEST(ETC2, 0, .required_features = BC),
            "\"gpu\" lacks the required feature texture-compression-bc");
    OUTSIDE(REQUEST(TIER1 | TIER2, 0, .required_features = TIER2), "rg11b10ufloat-renderable");
    INSIDE(REQUEST(WTEX_FEATURES_ALL, 0, .required_features = WTEX_FEATURES_ALL));
    OUTSIDE(REQUEST(WTEX_FEATURES_ALL, 0, .required_features = WTEX_FEATURES_ALL + 1), "0x4000");
}

RULE(IMPORT_FEATURE) {
    INSIDE(REQUEST(0, BC, .optional_features = BC));
    OUTSIDE(REQUEST(0, BC | BC_3D, .required_features = BC_3D), "textureCompressionBC");
    OUTSIDE(REQUEST(0, ETC2, .required_features = ETC2), "textureCompressionETC2");
    OUTSIDE(REQUEST(0, ASTC, .required_features = ASTC), "textureCompressionASTC_LDR");
    const wtex_features swizzle = WTEX_FEATURE_TEXTURE_COMPONENT_SWIZZLE;
    OUTSIDE(REQUEST(0, swizzle, .required_features = swizzle), "imageViewFormatSwizzle");
    OUTSIDE(REQUEST(RG11, TIER1, .required_features = TIER1), "texture-formats-tier1");
}

TEST(features_bring_what_they_imply) {
    INSIDE(REQUEST(WTEX_FEATURES_ALL, 0, .required_features = TIER2));
    CHECK_EQ(device.features, TIER2 | TIER1 | RG11);
    INSIDE(REQUEST(WTEX_FEATURES_ALL, 0, .optional_features = TIER1));
    CHECK_EQ(device.features, TIER1 | RG11);
    INSIDE(REQUEST(WTEX_FEATURES_ALL, 0, .required_features = BC_3D));
    CHECK_EQ(device.features, BC_3D);
}

TEST(optional_features_are_those_that_the_adapter_has_whole) {
    INSIDE(REQUEST(ETC2 | TIER2 | RG11, 0, .optional_features = UINT32_MAX));
    CHECK_EQ(device.features, ETC2 | RG11);
}

#define AT_AND_OVER(name)                                                                          \
    do {                                                                                           \
        INSIDE(REQUEST(0, 0, .required_limits.name = best.name));                                  \
        CHECK_EQ(device.limits.name, best.name);                                                   \
        OUTSIDE(REQUEST(0, 0, .required_limits.name = best.name + 1), #name);                      \
    } while (0)

RULE(DEVICE_LIMIT) {
    AT_AND_OVER(max_texture_dimension_1d);
    AT_AND_OVER(max_texture_dimension_2d);
    AT_AND_OVER(max_texture_dimension_3d);
    AT_AND_OVER(max_texture_array_layers);
    AT_AND_OVER(max_buffer_size);
    OUTSIDE(REQUEST(0, 0, .required_limits.max_buffer_size = UINT64_MAX, .best_limits = true),
            "max_buffer_size 8589934592, but 18446744073709551615 is required");
}

TEST(limits_lie_between_the_defaults_and_the_adapter) {
    INSIDE(request(WTEX_FEATURES_ALL, 0, NULL));
    CHECK_EQ(device.features, 0);
    CHECK_BYTES(&device.limits, &plain.limits, sizeof best);
    INSIDE(REQUEST(0, 0, .required_limits = {1, 1, 1, 1, 1}));
    CHECK_BYTES(&device.limits, &plain.limits, sizeof best);
    INSIDE(REQUEST(0, 0, .best_limits = true));
    CHECK_BYTES(&device.limits, &best, sizeof best);
    const wtex_adapter_info small = {.limits = {4096, 4096, 256, 256, 1 << 27}};
    INSIDE(VALIDATE(device_request, NULL, &small, 0, &device));
    CHECK_BYTES(&device.limits, &small.limits, sizeof best);
}

static void *allocate(void *user, size_t size) {
    (void)size;
    return user;
}

static void release(void *user, void *block) {
    (void)user;
    (void)block;
}

RULE(DEVICE_ALLOCATOR) {
    INSIDE(REQUEST(0, 0, .allocator = {allocate, release, NULL}));
    OUTSIDE(REQUEST(0, 0, .allocator.allocate = allocate), "allocator.free is NULL");
    OUTSIDE(REQUEST(0, 0, .allocator.free = release), "allocator.allocate is NULL");
}

RULE(SCOPE_FILTER) {
    INSIDE(VALIDATE(push_error_scope, WTEX_VALIDATION_ERROR));
    INSIDE(VALIDATE(push_error_scope, WTEX_OUT_OF_MEMORY));
    INSIDE(VALIDATE(push_error_scope, WTEX_INTERNAL_ERROR));
    OUTSIDE(VALIDATE(push_error_scope, WTEX_PENDING), "pending");
    OUTSIDE(VALIDATE(push_error_scope, WTEX_DEVICE_LOST), "device lost");
    OUTSIDE(VALIDATE(push_error_scope, WTEX_UNAVAILABLE + 1), "10 (unknown status)");
}

RULE(SCOPE_EMPTY) {
    INSIDE(VALIDATE(pop_error_scope, 1));
    OUTSIDE(VALIDATE(pop_error_scope, 0), "no error scope");
}

RULE(TICKET) {
    INSIDE(VALIDATE(ticket, 0, 0));
    INSIDE(VALIDATE(ticket, 7, 7));
    OUTSIDE(VALIDATE(ticket, 8, 7), "ticket 8 was never issued; the newest is 7");
}

RULE(SUBMIT_USED) {
    wtex_commands_info commands = {.label = "c", .device = &full};
    INSIDE(VALIDATE(submit, &full, &commands, false));
    commands.used = true;
    OUTSIDE(VALIDATE(submit, &full, &commands, false), "\"c\" was used up");
}

RULE(SUBMIT_REPEATED) {
    const wtex_commands_info commands = {.label = "c", .device = &full};
    INSIDE(VALIDATE(submit, &full, &commands, false));
    OUTSIDE(VALIDATE(submit, &full, &commands, true), "\"c\" is listed more than once");
}
