// src/validation decides whether a call is allowed, and says why if it is not. Each function of
// <wtex/validation.h> takes plain descriptions of the call's objects, such as a wtex_texture_info,
// and runs a list of small checks. The first check that fails names one rule of <wtex/rules.h> and
// writes the message. If none fails, the function fills `resolved` with the call's arguments, their
// defaults worked out. Nothing here allocates, locks, keeps state or knows Vulkan, so the folder
// also builds by itself, as wtex::validation.
//
// There is a file for each family of calls. This header has what they all use: REFUSE, and the
// checks on objects. box.h has the checks on a box of texels, and names.h puts values into words.
// Checks that every small write or copy runs are WTEX_INLINE.
//
// The order of checks matters. JavaScript's WebGPU throws an exception for a malformed argument
// before it validates anything, so the checks whose rules are type, range or operation errors come
// first here too.
#ifndef WTEX_CHECK_H
#define WTEX_CHECK_H

#include "base/base.h"
#include "format/format.h"
#include "validation/names.h"
#include <inttypes.h>
#include <wtex/validation.h>

// Where a refusal is reported. Every check takes one, named `check`.
typedef struct wtex_check {
    const char *call;  // the name of the public function, which starts the message
    wtex_error *error; // NULL if the caller wants only the status
} wtex_check;

// Each rule's status as a constant, so that the compiler sees that a refusal is never WTEX_OK.
enum {
#define WTEX_STATUS_OF(id, kind, text) WTEX_STATUS_OF_##id = WTEX_##kind##_ERROR,
    WTEX_RULES(WTEX_STATUS_OF)
#undef WTEX_STATUS_OF
};

// Fills the error. Its message is the call's name, then the subject, then the printf `format`. The
// subject is the object at fault, as wtex_subject words it; there is none if `kind` is NULL.
WTEX_COLD WTEX_NOINLINE void wtex_refuse(wtex_check check, wtex_rule rule, const char *kind,
                                         const char *label, const char *format, ...) WTEX_PRINTF(5);

// Reports WTEX_RULE_<id> through the `check` in scope, and evaluates to the rule's status:
//
//     return REFUSE(BUFFER_DESTROYED, BUFFER(buffer), "is destroyed");
//
// gives a message such as `wtex_submit: "vertices" is destroyed`.
#define REFUSE(id, ...)                                                                            \
    (wtex_refuse(check, WTEX_RULE_##id, __VA_ARGS__), (wtex_status)WTEX_STATUS_OF_##id)

// The subjects that REFUSE takes. Each expands to two arguments: what to call the object if it has
// no label, and its label.
#define NO_SUBJECT NULL, NULL
#define THE(kind, info) kind, (info)->label
#define TEXTURE(info) THE("texture", info)
#define VIEW(info) THE("view", info)
#define BUFFER(info) THE("buffer", info)
#define ENCODER(info) THE("encoder", info)

// Whether `available` bytes hold `needed`. A need of UINT64_MAX is one that overflowed (see
// wtex_saturating_add), so nothing holds it.
WTEX_INLINE bool holds(uint64_t available, uint64_t needed) {
    return needed <= available && needed != UINT64_MAX;
}

// Whether the caller set an optional count. wtex leaves one out with 0, and webgpu.h with
// UINT32_MAX; both are accepted.
WTEX_INLINE bool is_given(uint32_t count) {
    return count != 0 && count != UINT32_MAX;
}

// The value of an optional count, or `omitted` if the caller left it out.
WTEX_INLINE uint32_t given_or(uint32_t count, uint32_t omitted) {
    return is_given(count) ? wtex_count_or(count, omitted) : omitted;
}

WTEX_INLINE wtex_status check_pointer(wtex_check check, const char *name, const void *pointer) {
    if (!pointer)
        return REFUSE(NULL_ARGUMENT, NO_SUBJECT, "%s is NULL", name);
    return WTEX_OK;
}

// The caller's memory, which need not exist if it is empty.
WTEX_INLINE wtex_status check_data(wtex_check check, const void *data, size_t size) {
    return size ? check_pointer(check, "data", data) : WTEX_OK;
}

// An enum whose values run from 0 to `last`.
WTEX_INLINE wtex_status check_enum(wtex_check check, const char *name, uint32_t value,
                                   uint32_t last) {
    if (value > last)
        return REFUSE(UNKNOWN_ENUM, NO_SUBJECT, "%s is %u, but its last value is %u", name, value,
                      last);
    return WTEX_OK;
}

WTEX_INLINE wtex_status check_valid(wtex_check check, const char *kind, const char *label,
                                    bool invalid, const char *cause) {
    if (invalid)
        return REFUSE(OBJECT_INVALID, kind, label, "is invalid, because creating it failed%s%s",
                      cause ? ": " : "", cause ? cause : "");
    return WTEX_OK;
}

// An object, made on `owner`, must be valid and be used only on that device. The specification
// calls this "valid to use with".
WTEX_INLINE wtex_status check_object(wtex_check check, const char *kind, const char *label,
                                     bool invalid, const char *cause, const wtex_device_info *owner,
                                     const wtex_device_info *device) {
    WTEX_TRY(check_valid(check, kind, label, invalid, cause));
    if (owner != device)
        return REFUSE(OBJECT_DEVICE, kind, label, "belongs to another device");
    return WTEX_OK;
}

// An encoder that still takes commands.
WTEX_INLINE wtex_status check_encoder(wtex_check check, const wtex_encoder_info *encoder) {
    WTEX_TRY(check_pointer(check, "encoder", encoder));
    if (encoder->finished)
        return REFUSE(ENCODER_FINISHED, ENCODER(encoder), "is already finished");
    return WTEX_OK;
}

// The same, for the calls that only a frame's encoder has.
static inline wtex_status check_frame_encoder(wtex_check check, const wtex_encoder_info *encoder) {
    WTEX_TRY(check_encoder(check, encoder));
    if (!encoder->in_frame)
        return REFUSE(FRAME_ONLY, ENCODER(encoder), "is not one of wtex_frame_encoder");
    return WTEX_OK;
}

WTEX_INLINE wtex_status check_usage(wtex_check check, const char *kind, const char *label,
                                    wtex_usage usage, wtex_usage needed) {
    if (needed & ~usage)
        return REFUSE(TEXTURE_USAGE, kind, label, "has usage %s, but needs %s",
                      wtex_usage_text(usage).text, wtex_usage_text(needed & ~usage).text);
    return WTEX_OK;
}

// A texture that a call on `device` uses as `needed`. `in_frame` says that the call is on a frame's
// encoder, which records into the application's own command buffer.
WTEX_INLINE wtex_status check_texture(wtex_check check, const char *kind,
                                      const wtex_texture_info *texture,
                                      const wtex_device_info *device, bool in_frame,
                                      wtex_usage needed) {
    WTEX_TRY(check_object(check, THE(kind, texture), texture->invalid, texture->cause,
                          texture->device, device));
    if (texture->swapchain && !in_frame)
        return REFUSE(SWAPCHAIN_OUTSIDE_FRAME, THE(kind, texture),
                      "is a swapchain image, which only an encoder of wtex_frame_encoder can use");
    return check_usage(check, THE(kind, texture), texture->usage, needed);
}

// A texture whose bytes a call moves as they are.
WTEX_INLINE wtex_status check_channels(wtex_check check, const char *kind,
                                       const wtex_texture_info *texture) {
    if (texture->swapped_channels)
        return REFUSE(WRAP_CHANNELS, THE(kind, texture),
                      "wraps an image whose red and blue are swapped, so it lacks the bytes of %s; "
                      "use wtex_blit_texture",
                      wtex_formats[texture->format].name);
    return WTEX_OK;
}

WTEX_INLINE wtex_status check_texture_alive(wtex_check check, const wtex_texture_info *texture) {
    if (texture->destroyed)
        return REFUSE(TEXTURE_DESTROYED, TEXTURE(texture),
                      "is destroyed, or a resize has replaced this image of it");
    return WTEX_OK;
}

// The texture must have the aspect, whose value check_enum has passed. Gives the aspect's planes.
WTEX_INLINE wtex_status check_aspect(wtex_check check, const char *kind,
                                     const wtex_texture_info *texture, wtex_aspect aspect,
                                     uint32_t *planes) {
    const wtex_format_info *format_info = &wtex_formats[texture->format];
    *planes = wtex_format_planes(format_info, aspect);
    if (!*planes)
        return REFUSE(ASPECT_ABSENT, THE(kind, texture), "has format %s, which lacks aspect %s",
                      format_info->name, wtex_aspect_name(aspect));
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

// A buffer that a call on `device` uses as `needed`.
static inline wtex_status check_buffer(wtex_check check, const char *kind,
                                       const wtex_buffer_info *buffer,
                                       const wtex_device_info *device, wtex_buffer_usage needed) {
    WTEX_TRY(check_object(check, THE(kind, buffer), buffer->invalid, buffer->cause, buffer->device,
                          device));
    return check_buffer_usage(check, kind, buffer, needed);
}

static inline wtex_status check_buffer_alive(wtex_check check, const wtex_buffer_info *buffer) {
    if (buffer->destroyed)
        return REFUSE(BUFFER_DESTROYED, BUFFER(buffer), "is destroyed");
    return WTEX_OK;
}

// The format of a new texture or view must not need a feature that the device lacks.
wtex_status wtex_check_format_feature(wtex_check check, const char *kind, const char *label,
                                      wtex_format format, wtex_features features);

// The format of a new texture or view must allow its usage.
wtex_status wtex_check_format_usage(wtex_check check, const char *kind, const char *label,
                                    wtex_format format, wtex_usage usage, wtex_features features);

#endif
