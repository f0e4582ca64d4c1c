// Depth and stencil that no copy can read, checked by sampling them. Each case runs for every
// format, with one sample and with four.
#include "expect.h"

static const struct {
    wtex_format format;
    bool depth, stencil;
} formats[] = {{WTEX_FORMAT_DEPTH16_UNORM, true, false},
               {WTEX_FORMAT_DEPTH24_PLUS, true, false},
               {WTEX_FORMAT_DEPTH32_FLOAT, true, false},
               {WTEX_FORMAT_STENCIL8, false, true},
               {WTEX_FORMAT_DEPTH24_PLUS_STENCIL8, true, true},
               {WTEX_FORMAT_DEPTH32_FLOAT_STENCIL8, true, true}};
#define VARIANTS (2 * COUNT_OF(formats))

typedef struct subject {
    app *a;
    wtex_texture_desc desc;
    bool depth, stencil, multisampled;
} subject;

static subject variant(int index) {
    subject s = {.a = app_start(test_device()),
                 .desc = {.size = WHOLE,
                          .format = formats[index / 2].format,
                          .usage = COPIES | DRAWN,
                          .sample_count = index % 2 ? 4 : 1},
                 .depth = formats[index / 2].depth,
                 .stencil = formats[index / 2].stencil,
                 .multisampled = index % 2};
    test_context("%s x%u", wtex_format_name(s.desc.format), s.desc.sample_count);
    test_require_format(s.a->device, s.desc.format);
    return s;
}

static texels depth_of(const subject *s, wtex_texture *texture) {
    return probe_now(s->a, texture, &(wtex_view_desc){.aspect = WTEX_ASPECT_DEPTH_ONLY},
                     s->multisampled ? PROBE_SAMPLES : PROBE_2D);
}

static texels stencil_of(const subject *s, wtex_texture *texture) {
    return probe_now(s->a, texture, &(wtex_view_desc){.aspect = WTEX_ASPECT_STENCIL_ONLY},
                     s->multisampled ? PROBE_SAMPLES_UINT : PROBE_2D_UINT);
}

static void check_flat(const subject *s, wtex_texture *texture, double depth, uint32_t stencil) {
    if (s->depth)
        CHECK_CHANNEL(depth_of(s, texture), 0, depth, depth / 30000);
    if (s->stencil)
        CHECK_CHANNEL(stencil_of(s, texture), 0, stencil, 0);
}

static void check_painted_stencil(texels found, uint32_t seed) {
    for (size_t i = 0; i < texel_count(found); i++)
        CHECK_EQ(found.values[i * 4], seed + i / (BYTES / 4));
}

static void clear(const subject *s, bool in_frame, wtex_attachment attachment, float depth,
                  uint32_t stencil) {
    recording r = record_begin(s->a, in_frame);
    EXPECT_OK(wtex_clear_attachment(r.encoder, &attachment,
                                    &(wtex_clear_value){.depth = depth, .stencil = stencil}));
    record_submit(s->a, &r);
}

TEST_LOOP(zero_then_cleared_then_discarded, VARIANTS) {
    subject s = variant(_i);
    check_flat(&s, test_texture(s.a->device, &s.desc), 0, 0);

    wtex_attachment attachment = {.texture = test_texture(s.a->device, &s.desc)};
    clear(&s, false, attachment, 0.625F, 0x1A7); // stencil keeps the low bits
    check_flat(&s, attachment.texture, 0.625, 0xA7);
    clear(&s, true, attachment, 1, 3);
    check_flat(&s, attachment.texture, 1, 3);

    recording r = record_begin(s.a, false);
    EXPECT_OK(wtex_discard_attachment(r.encoder, &attachment));
    record_submit(s.a, &r);
    check_flat(&s, attachment.texture, 0, 0);
}

TEST_LOOP(a_copy_keeps_every_sample, VARIANTS) {
    subject s = variant(_i);
    wtex_texture *source = test_texture(s.a->device, &s.desc);
    for (uint32_t in_frame = 0; in_frame < 2; in_frame++) {
        wtex_texture *copy = test_texture(s.a->device, &s.desc);
        paint_frame(s.a, source, 20 + in_frame, UNANNOUNCED);
        recording r = record_begin(s.a, in_frame);
        EXPECT_OK(wtex_copy_texture_to_texture(r.encoder, CORNER(source), CORNER(copy), WHOLE));
        record_submit(s.a, &r);
        if (s.depth)
            CHECK_PAINTED(depth_of(&s, copy), 20 + in_frame, 1);
        if (s.stencil)
            check_painted_stencil(stencil_of(&s, copy), 20 + in_frame);
    }

    wtex_texture *blank = test_texture(s.a->device, &s.desc);
    recording r = record_begin(s.a, false);
    EXPECT_OK(wtex_copy_texture_to_texture(r.encoder, CORNER(blank), CORNER(source), WHOLE));
    record_submit(s.a, &r);
    check_flat(&s, source, 0, 0);
}

// The last four variants have both aspects.
TEST_LOOP(clearing_one_aspect_leaves_the_other, 4) {
    subject s = variant((int)VARIANTS - 4 + _i);
    wtex_texture *texture = test_texture(s.a->device, &s.desc);
    wtex_attachment depth = {.texture = texture, .aspect = WTEX_ASPECT_DEPTH_ONLY};
    wtex_attachment stencil = {.texture = texture, .aspect = WTEX_ASPECT_STENCIL_ONLY};
    clear(&s, false, stencil, 1, 9); // depth is still blank
    check_flat(&s, texture, 0, 9);

    paint_frame(s.a, texture, 30, UNANNOUNCED);
    clear(&s, false, depth, 0.5F, 1);
    CHECK_CHANNEL(depth_of(&s, texture), 0, 0.5, 1e-6);
    check_painted_stencil(stencil_of(&s, texture), 30);

    paint_frame(s.a, texture, 31, UNANNOUNCED);
    clear(&s, true, stencil, 1, 200);
    CHECK_PAINTED(depth_of(&s, texture), 31, 1);
    CHECK_CHANNEL(stencil_of(&s, texture), 0, 200, 0);
}

TEST(a_copy_reaches_one_mip_of_one_layer) {
    app *a = app_start(test_device());
    wtex_texture_desc desc = {
        .size = WHOLE, .format = WTEX_FORMAT_DEPTH24_PLUS, .usage = COPIES | DRAWN};
    wtex_texture *source = test_texture(a->device, &desc);
    desc.size = (wtex_extent){2 * WIDTH, 2 * HEIGHT, 3};
    desc.mip_level_count = 2;
    wtex_texture *array = test_texture(a->device, &desc);
    paint_frame(a, source, 40, THROUGH_WTEX);
    recording r = record_begin(a, false);
    EXPECT_OK(wtex_copy_texture_to_texture(r.encoder, CORNER(source),
                                           &(wtex_texture_copy){array, 1, {.z = 2}}, WHOLE));
    record_submit(a, &r);

    wtex_view_desc view = {.base_mip_level = 1, .base_array_layer = 2};
    CHECK_PAINTED(probe_now(a, array, &view, PROBE_ARRAY), 40, 1);
    view = (wtex_view_desc){.base_mip_level = 1, .array_layer_count = 2};
    CHECK_CHANNEL(probe_now(a, array, &view, PROBE_ARRAY), 0, 0, 0);
    CHECK_CHANNEL(probe_now(a, array, &(wtex_view_desc){0}, PROBE_ARRAY), 0, 0, 0);
}
