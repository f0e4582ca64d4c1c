// EXIF orientation, and the imageOrientation option.
#include "image/decode.h"

static const wtex_image_options as_stored = {.image_orientation = WTEX_IMAGE_ORIENTATION_NONE};

// EXIF defines an orientation by the sides of the picture where stored row 0 and column 0 lie.
static const char *const sides[] = {"TL", "TR", "BR", "BL", "LT", "RT", "RB", "LB"};

static void expect_oriented(const wtex_pixels *got, const wtex_pixels *stored, unsigned orientation,
                            bool flipped) {
    const char *side = sides[orientation - 1];
    bool rows_upright = side[0] == 'L' || side[0] == 'R';
    CHECK_EQ(got->width, rows_upright ? stored->height : stored->width);
    CHECK_EQ(got->height, rows_upright ? stored->width : stored->height);
    for (size_t i = 0; i < (size_t)stored->width * stored->height; i++) {
        size_t distances[] = {i / stored->width, i % stored->width}, x = 0, y = 0;
        for (int k = 0; k < 2; k++)
            if (side[k] == 'L' || side[k] == 'R')
                x = side[k] == 'L' ? distances[k] : got->width - 1 - distances[k];
            else
                y = (side[k] == 'T') != flipped ? distances[k] : got->height - 1 - distances[k];
        expect_near(model_pixel(got, y * got->width + x), model_pixel(stored, i), 0, i);
    }
}

// Each size of pixel, with and without conversion, in bands and whole.
enum {
    KINDS = 8
};
static blob make_kind(int kind, blob exif) {
    blob chunk = make_chunk("eXIf", exif), profile = make_rgb_profile(&adobe_space, 0);
    switch (kind) {
    case 0:
        return make_jpeg((jpeg_spec){.exif = exif});
    case 1:
        return make_jpeg((jpeg_spec){.channels = 1, .exif = exif});
    case 2:
        return make_jpeg((jpeg_spec){.channels = 4, .exif = exif});
    case 3:
        return make_jpeg((jpeg_spec){.profile = profile, .exif = exif});
    case 4:
        return make_png((png_spec){.channels = 4, .chunks = chunk});
    case 5:
        return make_png((png_spec){.channels = 2, .interlaced = true, .chunks = chunk});
    case 6:
        return make_png((png_spec){1, 1, .chunks = chunk});
    default:
        chunk = blob_join(chunk, make_iccp(profile));
        return make_png((png_spec){.channels = 4, 16, .interlaced = true, .chunks = chunk});
    }
}

TEST_LOOP(all_eight_are_applied, 8) {
    unsigned orientation = (unsigned)_i + 1;
    for (int kind = 0; kind < KINDS; kind++) {
        test_context("orientation %u, kind %d", orientation, kind);
        blob file = make_kind(kind, make_exif(orientation, kind & 1));
        const wtex_pixels *stored = decode_with(file, as_stored);
        CHECK_EQ(stored->width, kind == 6 ? 1 : TEST_WIDTH);
        expect_oriented(decode(file), stored, orientation, false);
        const wtex_image_options flip = {.image_orientation = WTEX_IMAGE_ORIENTATION_FLIP_Y};
        expect_oriented(decode_with(file, flip), stored, orientation, true);
    }
}

static void expect_unmoved(blob file) {
    expect_same(decode(file), decode_with(file, as_stored));
}

TEST(bad_exif_is_ignored) {
    expect_unmoved(make_jpeg((jpeg_spec){.exif = make_exif(0, true)}));
    expect_unmoved(make_jpeg((jpeg_spec){.exif = make_exif(9, false)}));
    expect_unmoved(make_jpeg((jpeg_spec){.exif = TEXT("not a TIFF header")}));
    blob exif = make_exif(6, false);
    for (size_t size = 1; size < 22; size++) // its one entry ends there
        expect_unmoved(make_png((png_spec){.chunks = make_chunk("eXIf", (blob){exif.data, size})}));
    blob astray = make_exif(6, true);
    put_big(astray.data + 4, UINT32_MAX, 4); // the directory's offset
    expect_unmoved(make_jpeg((jpeg_spec){.exif = astray}));
    exif.data[12] = 4; // a long, not a short
    expect_unmoved(make_jpeg((jpeg_spec){.exif = exif}));
}

TEST(exif_is_found_after_xmp) {
    blob file = make_jpeg((jpeg_spec){.exif = make_exif(8, true)});
    file = blob_insert(file, 2, TEXT("\xFF\xE1\0\x0Fnot EXIF: XMP"));
    expect_oriented(decode(file), decode_with(file, as_stored), 8, false);
}

TEST(as_in_chromium_exif_is_ignored_in_webp_and_after_a_pngs_pixels) {
    expect_unmoved(make_webp((webp_spec){.exif = make_exif(6, false)}));
    blob file = make_png((png_spec){0});
    expect_unmoved(blob_insert(file, file.size - 12, make_chunk("eXIf", make_exif(6, false))));
}
