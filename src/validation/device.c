// Requesting a device, its error scopes and its tickets.
#include "validation/check.h"

// Asking for some features turns on others. A sliced-3d feature is not among them: as in the CTS
// and Dawn, its compression feature must be asked for too.
wtex_features wtex_implied_features(wtex_features features) {
    if (features & WTEX_FEATURE_TEXTURE_FORMATS_TIER2)
        features |= WTEX_FEATURE_TEXTURE_FORMATS_TIER1;
    if (features & WTEX_FEATURE_TEXTURE_FORMATS_TIER1)
        features |= WTEX_FEATURE_RG11B10_UFLOAT_RENDERABLE;
    return features;
}

wtex_status wtex_validate_device_desc(const char *call, const wtex_device_desc *desc,
                                      wtex_error *error) {
    wtex_check check = {call, error};
    if (!desc)
        return WTEX_OK;
    if (!desc->allocator.allocate != !desc->allocator.free)
        return REFUSE(DEVICE_ALLOCATOR, NO_SUBJECT,
                      "allocator.%s is NULL, but an allocator needs both of its functions",
                      desc->allocator.free ? "allocate" : "free");
    const wtex_tuning *tuning = &desc->tuning;
    WTEX_TRY(check_enum(check, "tuning.host_copy", tuning->host_copy, WTEX_PATH_ALWAYS));
    WTEX_TRY(check_enum(check, "tuning.compute_copy", tuning->compute_copy, WTEX_PATH_ALWAYS));
    WTEX_TRY(check_enum(check, "tuning.shader_convert", tuning->shader_convert, WTEX_PATH_ALWAYS));
    WTEX_TRY(check_enum(check, "tuning.bands", tuning->bands, WTEX_PATH_ALWAYS));
    WTEX_TRY(check_enum(check, "tuning.draw_copy", tuning->draw_copy, WTEX_PATH_ALWAYS));
    WTEX_TRY(check_enum(check, "tuning.inline_write", tuning->inline_write, WTEX_PATH_ALWAYS));
    WTEX_TRY(check_enum(check, "tuning.transfer_queue", tuning->transfer_queue, WTEX_PATH_ALWAYS));
    WTEX_TRY(check_enum(check, "tuning.blit", tuning->blit, WTEX_PATH_ALWAYS));
    wtex_features unknown = desc->required_features & ~(wtex_features)WTEX_FEATURES_ALL;
    if (unknown)
        return REFUSE(DEVICE_FEATURE, NO_SUBJECT, "required_features has the unknown bits 0x%X",
                      unknown);
    return WTEX_OK;
}

// What an application enables in its VkDevice to get a feature.
static const char *vulkan_feature_name(wtex_features feature) {
    if (feature &
        (WTEX_FEATURE_TEXTURE_COMPRESSION_BC | WTEX_FEATURE_TEXTURE_COMPRESSION_BC_SLICED_3D))
        return "textureCompressionBC";
    if (feature & WTEX_FEATURE_TEXTURE_COMPRESSION_ETC2)
        return "textureCompressionETC2";
    if (feature &
        (WTEX_FEATURE_TEXTURE_COMPRESSION_ASTC | WTEX_FEATURE_TEXTURE_COMPRESSION_ASTC_SLICED_3D))
        return "textureCompressionASTC_LDR";
    if (feature & WTEX_FEATURE_TEXTURE_COMPONENT_SWIZZLE)
        return "imageViewFormatSwizzle";
    return "what it needs";
}

static wtex_status check_features(wtex_check check, const wtex_device_desc *desc,
                                  const wtex_adapter_info *adapter, wtex_features not_enabled,
                                  wtex_features *resolved) {
    *resolved = wtex_implied_features(desc->required_features);
    for (wtex_features feature = 1; feature & WTEX_FEATURES_ALL; feature <<= 1) {
        if (*resolved & feature & ~adapter->features) {
            if (feature & not_enabled)
                return REFUSE(IMPORT_FEATURE, NO_SUBJECT,
                              "the required feature %s is supported, but %s is not enabled in the "
                              "VkDevice; see wtex_vulkan_get_wishes",
                              wtex_feature_name(feature), vulkan_feature_name(feature));
            return REFUSE(DEVICE_FEATURE, "adapter", adapter->name, "lacks the required feature %s",
                          wtex_feature_name(feature));
        }
        wtex_features wished = wtex_implied_features(desc->optional_features & feature);
        if (!(wished & ~adapter->features))
            *resolved |= wished;
    }
    return WTEX_OK;
}

static wtex_status check_limits(wtex_check check, const wtex_device_desc *desc,
                                const wtex_adapter_info *adapter, wtex_limits *resolved) {
#define LIMIT(name, standard)                                                                      \
    { #name, standard, desc->required_limits.name, adapter->limits.name }
    struct {
        const char *name;
        uint64_t value, required, best;
    } limits[] = {
        LIMIT(max_texture_dimension_1d, 8192), LIMIT(max_texture_dimension_2d, 8192),
        LIMIT(max_texture_dimension_3d, 2048), LIMIT(max_texture_array_layers, 256),
        LIMIT(max_buffer_size, 256U << 20),
    };
#undef LIMIT
    for (size_t i = 0; i < WTEX_LENGTH(limits); i++) {
        uint64_t required = limits[i].required, best = limits[i].best;
        if (required > best)
            return REFUSE(DEVICE_LIMIT, "adapter", adapter->name,
                          "has %s %" PRIu64 ", but %" PRIu64 " is required", limits[i].name, best,
                          required);
        // Vulkan allows adapters that fall short of WebGPU's defaults.
        if (desc->best_limits || limits[i].value > best)
            limits[i].value = best;
        else if (required > limits[i].value)
            limits[i].value = required;
    }
    *resolved =
        (wtex_limits){(uint32_t)limits[0].value, (uint32_t)limits[1].value,
                      (uint32_t)limits[2].value, (uint32_t)limits[3].value, limits[4].value};
    return WTEX_OK;
}

wtex_status wtex_validate_device_request(const char *call, const wtex_device_desc *desc,
                                         const wtex_adapter_info *adapter,
                                         wtex_features not_enabled, wtex_device_info *resolved,
                                         wtex_error *error) {
    static const wtex_device_desc defaults = {0};
    wtex_check check = {call, error};
    WTEX_TRY(check_pointer(check, "adapter", adapter));
    WTEX_TRY(wtex_validate_device_desc(call, desc, error));
    if (!desc)
        desc = &defaults;
    *resolved = (wtex_device_info){.adapter_limits = adapter->limits};
    WTEX_TRY(check_features(check, desc, adapter, not_enabled, &resolved->features));
    return check_limits(check, desc, adapter, &resolved->limits);
}

wtex_status wtex_validate_push_error_scope(const char *call, wtex_status filter,
                                           wtex_error *error) {
    wtex_check check = {call, error};
    if (filter != WTEX_VALIDATION_ERROR && filter != WTEX_OUT_OF_MEMORY &&
        filter != WTEX_INTERNAL_ERROR)
        return REFUSE(SCOPE_FILTER, NO_SUBJECT,
                      "filter is %u (%s), but must be WTEX_VALIDATION_ERROR, WTEX_OUT_OF_MEMORY or "
                      "WTEX_INTERNAL_ERROR",
                      (uint32_t)filter, wtex_status_name(filter));
    return WTEX_OK;
}

wtex_status wtex_validate_pop_error_scope(const char *call, size_t depth, wtex_error *error) {
    wtex_check check = {call, error};
    if (depth == 0)
        return REFUSE(SCOPE_EMPTY, NO_SUBJECT, "this thread has no error scope open");
    return WTEX_OK;
}

wtex_status wtex_validate_ticket(const char *call, uint64_t ticket, uint64_t newest,
                                 wtex_error *error) {
    wtex_check check = {call, error};
    if (ticket > newest)
        return REFUSE(TICKET, NO_SUBJECT,
                      "ticket %" PRIu64 " was never issued; the newest is %" PRIu64, ticket,
                      newest);
    return WTEX_OK;
}
