// Cases for one rule each, and the infos that they are made of. Nothing here touches Vulkan.
#ifndef WTEX_TESTS_RULES_CASES_H
#define WTEX_TESTS_RULES_CASES_H

#include "support/harness.h"
#include <wtex/validation.h>

// Defines the case of WTEX_RULE_<id>, which fails unless it has both an INSIDE and an OUTSIDE.
#define RULE(id)                                                                                   \
    static void rule_##id(void);                                                                   \
    __attribute__((constructor)) static void rule_##id##_declare(void) {                           \
        rule_declare(WTEX_RULE_##id);                                                              \
    }                                                                                              \
    TEST(id) {                                                                                     \
        rule_run(WTEX_RULE_##id, rule_##id);                                                       \
    }                                                                                              \
    static void rule_##id(void)

// Calls wtex_validate_<name> as "call", with `last_error` as its error.
#define VALIDATE(name, ...) wtex_validate_##name("call", __VA_ARGS__, fresh_error())

// A VALIDATE passes and leaves the error alone.
#define INSIDE(status) expect_inside(__FILE__, __LINE__, status)

// A VALIDATE breaks the case's rule, with a message that contains `text`.
#define OUTSIDE(status, text) expect_outside(__FILE__, __LINE__, status, WTEX_RULE_NONE, text)

// The same for WTEX_RULE_<id>, outside a rule's case.
#define BREAKS(id, status, text) expect_outside(__FILE__, __LINE__, status, WTEX_RULE_##id, text)

extern wtex_error last_error;

// Devices with the default limits: one with no feature, and one with all but unaligned compression.
extern const wtex_device_info plain, full;

// Encoders of `full`.
extern const wtex_encoder_info encoder, frame_encoder;

// Stands for the caller's memory, which validation never reads.
extern const char memory[1];

enum {
    SRC = WTEX_USAGE_COPY_SRC,
    DST = WTEX_USAGE_COPY_DST,
    SAMPLED = WTEX_USAGE_TEXTURE_BINDING,
    STORAGE = WTEX_USAGE_STORAGE_BINDING,
    RENDER = WTEX_USAGE_RENDER_ATTACHMENT,
    TRANSIENT = WTEX_USAGE_TRANSIENT_ATTACHMENT,
    BUFFER_COPY = WTEX_BUFFER_USAGE_COPY_SRC | WTEX_BUFFER_USAGE_COPY_DST
};

// Valid objects of `full` that last until the case ends. The arguments are members of a desc. By
// default a texture is 16x16 rgba8unorm, with both copy usages, TEXTURE_BINDING and, if its format
// and dimension allow it, RENDER_ATTACHMENT.
#define TEXTURE(...) make_texture((wtex_texture_desc){__VA_ARGS__})
#define OF_FORMAT(id) TEXTURE(.format = WTEX_FORMAT_##id)
#define RGBA OF_FORMAT(RGBA8_UNORM)
#define VIEW(texture, ...) make_view(texture, (wtex_view_desc){__VA_ARGS__})
wtex_texture_info *make_texture(wtex_texture_desc desc);
wtex_view_info *make_view(const wtex_texture_info *texture, wtex_view_desc desc);
wtex_buffer_info *make_buffer(uint64_t size, wtex_buffer_usage usage);

// Arguments, from their members.
#define AT(...) (&(wtex_texture_copy){.texture = NULL, __VA_ARGS__})
#define CORNER AT(.mip_level = 0)
#define SIZE(width, height, depth) wtex_extent_of(width, height, depth)
#define LAYOUT(offset, row, image) ((wtex_data_layout){offset, row, image})
#define ROOMY LAYOUT(0, 256, 16)
#define ON(...) (&(wtex_attachment_info){__VA_ARGS__})

// The validators of calls on `full` and `encoder`. What they resolve is left in these.
extern wtex_linear_info linear;
extern wtex_read_info read_info;
extern wtex_range range;
extern wtex_target_info targets[2];

// A write from `size` bytes; and one with ROOMY strides from plenty.
wtex_status write_data(const wtex_texture_info *texture, const wtex_texture_copy *at, size_t size,
                       wtex_data_layout layout, wtex_extent extent);
wtex_status write_box(const wtex_texture_info *texture, const wtex_texture_copy *at,
                      wtex_extent extent);

// Copies from and to a buffer, and between textures.
wtex_status upload(const wtex_buffer_info *buffer, wtex_data_layout layout,
                   const wtex_texture_info *texture, const wtex_texture_copy *at,
                   wtex_extent extent);
wtex_status download(const wtex_buffer_info *buffer, wtex_data_layout layout,
                     const wtex_texture_info *texture, const wtex_texture_copy *at,
                     wtex_extent extent);
wtex_status copy(const wtex_texture_info *from, const wtex_texture_copy *from_at,
                 const wtex_texture_info *to, const wtex_texture_copy *to_at, wtex_extent extent);

// ---- What the macros call

void rule_declare(wtex_rule rule);
void rule_run(wtex_rule rule, void (*body)(void));
wtex_error *fresh_error(void);
void expect_inside(const char *file, int line, wtex_status status);
void expect_outside(const char *file, int line, wtex_status status, wtex_rule rule,
                    const char *text);

#endif
