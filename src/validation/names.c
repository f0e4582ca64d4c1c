// The names of statuses, features, flags and objects.
#include "validation/names.h"

#include "base/base.h"
#include <inttypes.h>
#include <stdio.h>

// Longer labels are cut, so that a message that names two objects still has room for its numbers.
#define LABEL_LIMIT 96

const char *wtex_status_name(wtex_status status) {
    static const char *const names[] = {
        [WTEX_OK] = "ok",
        [WTEX_PENDING] = "pending",
        [WTEX_VALIDATION_ERROR] = "validation error",
        [WTEX_OUT_OF_MEMORY] = "out of memory",
        [WTEX_INTERNAL_ERROR] = "internal error",
        [WTEX_DEVICE_LOST] = "device lost",
        [WTEX_OPERATION_ERROR] = "operation error",
        [WTEX_TYPE_ERROR] = "type error",
        [WTEX_RANGE_ERROR] = "range error",
        [WTEX_UNAVAILABLE] = "unavailable",
    };
    return (uint32_t)status < WTEX_LENGTH(names) ? names[status] : "unknown status";
}

const char *wtex_feature_name(wtex_features feature) {
    // In the order of the bits.
    static const char *const names[] = {
        "depth32float-stencil8",
        "texture-compression-bc",
        "texture-compression-bc-sliced-3d",
        "texture-compression-etc2",
        "texture-compression-astc",
        "texture-compression-astc-sliced-3d",
        "texture-compression-unaligned",
        "rg11b10ufloat-renderable",
        "bgra8unorm-storage",
        "float32-filterable",
        "float32-blendable",
        "texture-formats-tier1",
        "texture-formats-tier2",
        "texture-component-swizzle",
    };
    _Static_assert((1U << WTEX_LENGTH(names)) - 1 == WTEX_FEATURES_ALL,
                   "one name for each feature");
    for (uint32_t bit = 0; bit < WTEX_LENGTH(names); bit++)
        if (feature == 1U << bit)
            return names[bit];
    return NULL;
}

size_t wtex_text_length(const char *text, size_t most) {
    size_t length = 0;
    while (length < most && text[length])
        length++;
    // A character has at most three bytes after its first.
    while (length + 3 > most && ((unsigned char)text[length] & 0xC0) == 0x80)
        length--;
    return length;
}

wtex_text wtex_limit_advice(uint64_t limit, uint64_t adapter_limit) {
    wtex_text out = {""};
    if (adapter_limit > limit)
        snprintf(out.text, sizeof out.text,
                 "; best_limits in wtex_device_desc raises that to %" PRIu64, adapter_limit);
    return out;
}

wtex_text wtex_subject(const char *kind, const char *label) {
    wtex_text out;
    if (!label || !*label) {
        snprintf(out.text, sizeof out.text, "the %s", kind);
        return out;
    }
    size_t length = wtex_text_length(label, LABEL_LIMIT);
    snprintf(out.text, sizeof out.text, "\"%.*s%s\"", (int)length, label,
             label[length] ? "..." : "");
    return out;
}

// `names` is in the order of the bits and ends in NULL. All of them together fit in a wtex_text.
static wtex_text flags_text(uint32_t flags, const char *const *names) {
    wtex_text out = {"0"};
    size_t length = 0;
    for (uint32_t bit = 1; *names; bit <<= 1, names++) {
        if (flags & bit) {
            flags &= ~bit;
            length += (size_t)snprintf(out.text + length, sizeof out.text - length, "%s%s", *names,
                                       flags ? "|" : "");
        }
    }
    if (flags)
        snprintf(out.text + length, sizeof out.text - length, "0x%X", flags);
    return out;
}

wtex_text wtex_usage_text(wtex_usage usage) {
    static const char *const names[] = {"COPY_SRC",
                                        "COPY_DST",
                                        "TEXTURE_BINDING",
                                        "STORAGE_BINDING",
                                        "RENDER_ATTACHMENT",
                                        "TRANSIENT_ATTACHMENT",
                                        NULL};
    return flags_text(usage, names);
}

wtex_text wtex_buffer_usage_text(wtex_buffer_usage usage) {
    static const char *const names[] = {"MAP_READ", "MAP_WRITE",     "COPY_SRC", "COPY_DST",
                                        "INDEX",    "VERTEX",        "UNIFORM",  "STORAGE",
                                        "INDIRECT", "QUERY_RESOLVE", NULL};
    return flags_text(usage, names);
}

wtex_text wtex_without_feature(const wtex_format_info *format_info, wtex_capability capability) {
    wtex_text out = {""};
    const char *feature = wtex_feature_name(format_info->needs[capability]);
    if (feature)
        snprintf(out.text, sizeof out.text, " without the feature %s", feature);
    return out;
}

const char *wtex_aspect_name(wtex_aspect aspect) {
    static const char *const names[] = {"all", "all", "stencil-only", "depth-only"};
    return names[aspect];
}

const char *wtex_view_dimension_name(wtex_view_dimension dimension) {
    static const char *const names[] = {"", "1d", "2d", "2d-array", "cube", "cube-array", "3d"};
    return names[dimension];
}
