// Work and memory follow the pixels that come out and the file's size, whatever else the file holds
// or claims. refusals.c has the limits on a claimed size and on JPEG's scans.
#include "image/meter.h"

#include <string.h>
#include <zlib.h>

enum {
    SURPLUS = 8 << 20
};

static blob zeros(size_t count) {
    return (blob){test_alloc(count), count};
}

// A PNG whose IDAT inflates to `surplus` zeros after its rows, cut into chunks of `chunk_bytes`.
static blob with_surplus(blob file, size_t surplus, size_t chunk_bytes) {
    size_t start = blob_find(file, TEXT("IDAT")) + 4;
    uLongf size = 1 << 16;
    uint8_t *rows = test_alloc(size);
    CHECK_EQ(uncompress(rows, &size, file.data + start, (uLong)(file.size - start)), Z_OK);
    return with_image_data(file, deflated(blob_join((blob){rows, size}, zeros(surplus))),
                           chunk_bytes);
}

TEST_LOOP(surplus_image_data_is_not_inflated, 4) {
    need_inflate_count();
    blob file = make_png((png_spec){.interlaced = _i & 1});
    cost spent = measure(with_surplus(file, SURPLUS, _i & 2 ? 100 : SURPLUS));
    CHECK_EQ(spent.status, WTEX_OK);
    CHECK(spent.inflated > (uint64_t)TEST_PIXELS * 3 && spent.inflated < SMALL_COST);
    CHECK(spent.allocated < SMALL_COST);
}

// Small sides leave some of an interlaced image's passes empty, so that its last row comes early.
TEST_LOOP(surplus_image_data_changes_no_pixel, 2) {
    const size_t surpluses[] = {0, 1, 400000}, chunk_sizes[] = {1, 7, SURPLUS};
    for (uint32_t i = 0; i < 81; i++) {
        png_spec spec = {1 + i % 9, 1 + i / 9, .interlaced = _i};
        spec.pixels = test_random_bytes((size_t)spec.width * spec.height * 3);
        test_context("%ux%u", spec.width, spec.height);
        blob file =
            with_surplus(make_png(spec), surpluses[(i + i / 9) % 3], chunk_sizes[i / 3 % 3]);
        CHECK_BYTES(decode(file)->data, spec.pixels, (size_t)spec.width * spec.height * 3);
    }
}

TEST(surplus_image_data_hides_no_damage) {
    blob file = with_surplus(make_png((png_spec){4, 4}), SURPLUS, SURPLUS);
    expect_refused((blob){file.data, file.size - 100}, "is a truncated PNG");
    file.data[file.size - 100] ^= 1;
    expect_refused(file, "corrupt PNG: IDAT: CRC error");
}

TEST(each_chunk_of_image_data_has_its_crc_checked) {
    blob file = with_surplus(make_png((png_spec){0}), 0, 100);
    file.data[blob_find(file, TEXT("IDAT")) + 4 + 100] ^= 1;
    expect_refused(file, "corrupt PNG: IDAT: CRC error");
}

// An Adobe RGB profile that is padded to `size` bytes, and says so.
static blob profile_of_size(size_t size) {
    blob profile = make_rgb_profile(&adobe_space, 0);
    profile = blob_join(profile, zeros(size - profile.size));
    put_big(profile.data, (uint32_t)size, 4);
    return profile;
}

static blob bloated_chunk(int index) {
    switch (index) {
    case 0:
        return make_chunk("zTXt", blob_join(TEXT("Comment\0\0"), deflated(zeros(SURPLUS))));
    case 1:
        return make_chunk("iTXt", blob_join(TEXT("Comment\0\1\0\0\0"), deflated(zeros(SURPLUS))));
    case 2:
        return make_iccp(profile_of_size(SURPLUS));
    default: // its header gives its true size
        return make_iccp(blob_join(make_rgb_profile(&srgb_space, 0), zeros(SURPLUS)));
    }
}

TEST_LOOP(compressed_metadata_is_not_inflated_without_limit, 4) {
    cost spent = measure(make_png((png_spec){4, 4, .chunks = bloated_chunk(_i)}));
    CHECK_EQ(spent.status, WTEX_OK);
    CHECK(spent.allocated > 0 && spent.allocated < SMALL_COST && spent.inflated < SMALL_COST);
}

static bool is_applied(blob profile) {
    blob file = make_png((png_spec){4, 4, .chunks = make_iccp(profile)});
    return decode(file)->type == WTEX_CHANNEL_FLOAT16;
}

TEST(a_profile_counts_if_it_is_small_or_the_file_pays_for_it) {
    CHECK(is_applied(profile_of_size(256 << 10)));
    CHECK(!is_applied(profile_of_size((256 << 10) + 1)));
    blob large = profile_of_size(2 << 20);
    memcpy(large.data + (1 << 20), test_random_bytes(16 << 10), 16 << 10);
    CHECK(is_applied(large));
}

TEST(a_chunks_claimed_length_is_not_allocated) {
    blob file = make_png((png_spec){4, 4, .chunks = make_chunk("tEXt", TEXT("a\0b"))});
    put_big(file.data + blob_find(file, TEXT("tEXt")) - 4, 200 << 20, 4);
    expect_cheap_refusal(file, "is a truncated PNG");
}

TEST_LOOP(a_profiles_claimed_table_is_not_allocated, 3) {
    blob profile = make_rgb_table_profile(&adobe_space);
    uint8_t *table = profile.data + blob_find(profile, TEXT("mAB "));
    memset(table + (table[26] << 8 | table[27]), 100, 3); // the grid's nodes along each channel
    cost spent = measure(_i == 0   ? make_png((png_spec){4, 4, .chunks = make_iccp(profile)})
                         : _i == 1 ? make_jpeg((jpeg_spec){4, 4, .profile = profile})
                                   : make_webp((webp_spec){4, 4, .profile = profile}));
    CHECK_EQ(spent.status, WTEX_OK);
    CHECK(spent.allocated < SMALL_COST);
}

TEST(only_the_first_frame_of_a_webp_is_decoded) {
    blob file = make_webp((webp_spec){.margin = 2});
    const wtex_pixels *want = decode(file);
    memset(file.data + blob_find_last(file, TEXT("VP8L")) + 13, 0xFF, 40);
    expect_same(decode(file), want);
}

// Three directories. Each entry of one links to the next, which makes 1,700 cubed paths. The first
// ends with the orientation.
static blob tangled_exif(void) {
    enum {
        ENTRIES = 1700,
        DIRECTORY_BYTES = 2 + 12 * ENTRIES + 4
    };
    const uint16_t tags[] = {0x8769, 0x8825, 0xEEEE}; // the EXIF and GPS links, and an unknown tag
    blob exif = blob_join(TEXT("MM\0*\0\0\0\x08"), zeros((size_t)3 * DIRECTORY_BYTES));
    for (uint32_t d = 0; d < 3; d++) {
        uint8_t *directory = exif.data + 8 + (size_t)d * DIRECTORY_BYTES;
        put_big(directory, ENTRIES, 2);
        for (size_t i = 0; i < ENTRIES; i++) {
            put_big(directory + 2 + 12 * i, tags[d], 2);
            put_big(directory + 2 + 12 * i + 8, 8 + (d + 1) * DIRECTORY_BYTES, 4);
        }
    }
    memcpy(exif.data + 8 + DIRECTORY_BYTES - 16, make_exif(6, true).data + 10, 12);
    return exif;
}

// A reader that follows the links does not return for minutes.
TEST(links_between_exif_directories_are_not_followed) {
    blob exif = tangled_exif();
    CHECK_EQ(decode(make_jpeg((jpeg_spec){4, 2, .exif = exif}))->width, 2);
    CHECK_EQ(decode(make_png((png_spec){4, 2, .chunks = make_chunk("eXIf", exif)}))->width, 2);
}
