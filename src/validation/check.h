// What every validator is made of: refusing with a message, and the checks on objects.
#ifndef WTEX_CHECK_H
#define WTEX_CHECK_H

#include "format/format.h"
#include "validation/names.h"
#include <inttypes.h>
#include <wtex/validation.h>

// The checks on the path of small writes and copies, where a call would cost more than the check.
#ifdef __OPTIMIZE__
#define WTEX_HOT static inline __attribute__((always_inline))
#else
#define WTEX_HOT static inline
#endif

// Where a refusal is reported.
typedef struct wtex_check {
    const char *call;
    wtex_error *error;
} wtex_check;

// Each rule's status as a constant, so that the compiler sees that a refusal is never WTEX_OK.
enum {
#define WTEX_STATUS_OF(id, kind, text) WTEX_STATUS_OF_##id = WTEX_##kind##_ERROR,
    WTEX_RULES(WTEX_STATUS_OF)
#undef WTEX_STATUS_OF
};

// Fills the error. Its message is the call, the subject (see wtex_subject) unless `kind` is NULL,
// and then `format`.
__attribute__((cold, noinline, format(printf, 5, 6))) void
wtex_refuse(wtex_check check, wtex_rule rule, const char *kind, const char *label,
            const char *format, ...);

// Reports WTEX_RULE_<id> through the `check` in scope, and is its status. One of the subjects below
// follows the id, and then a format and its arguments.
#define REFUSE(id, ...)                                                                            \
    (wtex_refuse(check, WTEX_RULE_##id, __VA_ARGS__), (wtex_status)WTEX_STATUS_OF_##id)
#define NO_SUBJECT NULL, NULL
#define THE(kind, info) kind, (info)->label
#define TEXTURE(info) THE("texture", info)
#define VIEW(info) THE("view", info)
#define BUFFER(info) THE("buffer", info)
#define ENCODER(info) THE("encoder", info)

// Returns the status of a check that fails.
#define TRY(call)                                                                                  \
    do {                                                                                           \
        wtex_status tried = (call);                                                                \
        if (tried != WTEX_OK)                                                                      \
            return tried;                                                                          \
    } while (0)

// Sums and products that stop at UINT64_MAX, which no size is taken to reach.
WTEX_HOT uint64_t saturating_add(uint64_t a, uint64_t b) {
    uint64_t sum;
    return __builtin_add_overflow(a, b, &sum) ? UINT64_MAX : sum;
}

WTEX_HOT uint64_t saturating_multiply(uint64_t a, uint64_t b) {
    uint64_t product;
    return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

// Whether `available` bytes hold `needed`, which may have saturated.
WTEX_HOT bool holds(uint64_t available, uint64_t needed) {
    return needed <= available && needed != UINT64_MAX;
}

// Whether a count field that also takes webgpu.h's "undefined" is given.
WTEX_HOT bool is_given(uint32_t count) {
    return count != 0 && count != UINT32_MAX;
}

// The number that such a field stands for.
WTEX_HOT uint32_t given_or(uint32_t count, uint32_t omitted) {
    return is_given(count) ? wtex_count_or(count, omitted) : omitted;
}

WTEX_HOT wtex_status check_pointer(wtex_check check, const char *name, const void *pointer) {
    if (!pointer)
        return REFUSE(NULL_ARGUMENT, NO_SUBJECT, "%s is NULL", name);
    return WTEX_OK;
}

// The caller's memory, which need not exist if it is empty.
WTEX_HOT wtex_status check_data(wtex_check check, const void *data, size_t size) {
    return size ? check_pointer(check, "data", data) : WTEX_OK;
}

// An enum whose values run from 0 to `last`.
WTEX_HOT wtex_status check_enum(wtex_check check, const char *name, uint32_t value, uint32_t last) {
    if (value > last)
        return REFUSE(UNKNOWN_ENUM, NO_SUBJECT, "%s is %u, but its last value is %u", name, value,
                      last);
    return WTEX_OK;
}

WTEX_HOT wtex_status check_valid(wtex_check check, const char *kind, const char *label,
                                 bool invalid) {
    if (invalid)
        return REFUSE(OBJECT_INVALID, kind, label, "is invalid, because creating it failed");
    return WTEX_OK;
}

// WebGPU's "valid to use with", for an object that belongs to `owner`.
WTEX_HOT wtex_status check_object(wtex_check check, const char *kind, const char *label,
                                  bool invalid, const wtex_device_info *owner,
                                  const wtex_device_info *device) {
    TRY(check_valid(check, kind, label, invalid));
    if (owner != device)
        return REFUSE(OBJECT_DEVICE, kind, label, "belongs to another device");
    return WTEX_OK;
}

// An encoder that still takes commands.
WTEX_HOT wtex_status check_encoder(wtex_check check, const wtex_encoder_info *encoder) {
    TRY(check_pointer(check, "encoder", encoder));
    if (encoder->finished)
        return REFUSE(ENCODER_FINISHED, ENCODER(encoder), "is already finished");
    return WTEX_OK;
}

// The same, for the calls that only a frame's encoder has.
static inline wtex_status check_frame_encoder(wtex_check check, const wtex_encoder_info *encoder) {
    TRY(check_encoder(check, encoder));
    if (!encoder->in_frame)
        return REFUSE(FRAME_ONLY, ENCODER(encoder), "is not one of wtex_frame_encoder");
    return WTEX_OK;
}

WTEX_HOT wtex_status check_usage(wtex_check check, const char *kind, const char *label,
                                 wtex_usage usage, wtex_usage needed) {
    if (needed & ~usage)
        return REFUSE(TEXTURE_USAGE, kind, label, "has usage %s, but needs %s",
                      wtex_usage_text(usage).text, wtex_usage_text(needed & ~usage).text);
    return WTEX_OK;
}

// A texture as an operand on `device`, inside a frame's encoder or not.
WTEX_HOT wtex_status check_texture(wtex_check check, const char *kind,
                                   const wtex_texture_info *texture, const wtex_device_info *device,
                                   bool in_frame, wtex_usage needed) {
    TRY(check_object(check, THE(kind, texture), texture->invalid, texture->device, device));
    if (texture->swapchain && !in_frame)
        return REFUSE(SWAPCHAIN_OUTSIDE_FRAME, THE(kind, texture),
                      "is a swapchain image, which only an encoder of wtex_frame_encoder can use");
    return check_usage(check, THE(kind, texture), texture->usage, needed);
}

WTEX_HOT wtex_status check_texture_alive(wtex_check check, const wtex_texture_info *texture) {
    if (texture->destroyed)
        return REFUSE(TEXTURE_DESTROYED, TEXTURE(texture),
                      "is destroyed, or a resize has replaced this image of it");
    return WTEX_OK;
}

// The planes that a known aspect selects in a texture, of which there is at least one.
WTEX_HOT wtex_status check_aspect(wtex_check check, const char *kind,
                                  const wtex_texture_info *texture, wtex_aspect aspect,
                                  uint32_t *planes) {
    const wtex_format_info *row = &wtex_formats[texture->format];
    *planes = wtex_format_planes(row, aspect);
    if (!*planes)
        return REFUSE(ASPECT_ABSENT, THE(kind, texture), "has format %s, which lacks aspect %s",
                      row->name, wtex_aspect_name(aspect));
    return WTEX_OK;
}

static inline wtex_status check_buffer_usage(wtex_check check, const char *kind,
                                             const wtex_buffer_info *buffer,
                                             wtex_buffer_usage needed) {
    if (needed & ~buffer->usage)
        return REFUSE(BUFFER_USAGE, THE(kind, buffer), "has usage %s, but needs %s",
                      wtex_buffer_usage_text(buffer->usage).text,
                      wtex_buffer_usage_text(needed).text);
    return WTEX_OK;
}

// A buffer as an operand on `device`.
static inline wtex_status check_buffer(wtex_check check, const char *kind,
                                       const wtex_buffer_info *buffer,
                                       const wtex_device_info *device, wtex_buffer_usage needed) {
    TRY(check_object(check, THE(kind, buffer), buffer->invalid, buffer->device, device));
    return check_buffer_usage(check, kind, buffer, needed);
}

static inline wtex_status check_buffer_alive(wtex_check check, const wtex_buffer_info *buffer) {
    if (buffer->destroyed)
        return REFUSE(BUFFER_DESTROYED, BUFFER(buffer), "is destroyed");
    return WTEX_OK;
}

// A known format of a new texture or view, whose feature must be on.
wtex_status wtex_check_format_feature(wtex_check check, const char *kind, const char *label,
                                      wtex_format format, wtex_features features);

// The usage of a new texture or view against its format.
wtex_status wtex_check_format_usage(wtex_check check, const char *kind, const char *label,
                                    wtex_format format, wtex_usage usage, wtex_features features);

#endif
