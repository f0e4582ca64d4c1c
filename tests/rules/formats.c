// The format table, against its own names and against an outside reference.
#include "cases.h"

#include "format/format.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const vk_names[] = {
#define WTEX_FORMAT_DEF(id, vk, ...) [WTEX_FORMAT_##id] = "VK_FORMAT_" #vk,
#include "format/formats.def"
#undef WTEX_FORMAT_DEF
};

TEST(names_lead_back_to_their_formats) {
    for (wtex_format format = 1; format <= WTEX_FORMAT_LAST; format++)
        CHECK_EQ(wtex_format_from_name(wtex_format_name(format)), format);
    CHECK(!wtex_format_name(WTEX_FORMAT_UNDEFINED) && !wtex_format_name(WTEX_FORMAT_LAST + 1));
    CHECK(!wtex_format_from_name(NULL) && !wtex_format_from_name("rgba8"));
}

TEST(rows_agree_with_their_names) {
    static const char *const numerics[] = {"unorm", "snorm", "uint", "sint", "float"};
    for (wtex_format format = 1; format <= WTEX_FORMAT_LAST; format++) {
        const wtex_format_info *format_info = &wtex_formats[format];
        test_context("%s", format_info->name);
        CHECK_EQ(format_info->srgb, strstr(format_info->name, "-srgb") != NULL);
        if (format_info->srgb) {
            char name[64];
            snprintf(name, sizeof name, "%s-srgb", wtex_formats[format_info->sibling].name);
            CHECK(strcmp(name, format_info->name) == 0 &&
                  wtex_formats[format_info->sibling].sibling == format);
        }
        if (format_info->planes != WTEX_PLANE_COLOR)
            continue;
        CHECK(strstr(format_info->name, numerics[format_info->numeric]));
        // Each channel is a letter before the name of the numbers, as in rg11b10ufloat.
        const char *end = strstr(format_info->name, numerics[format_info->numeric]);
        unsigned letters = 0;
        for (const char *c = format_info->name; c < end; c++)
            letters += strchr("rgba", *c) != NULL;
        if (!wtex_format_is_compressed(format_info))
            CHECK_EQ(format_info->channels, letters);
    }
}

#define CHECK_BLOCK(format, aspect, ...)                                                           \
    CHECK_BYTES((wtex_block[]){wtex_format_block(format, aspect)}, (&(wtex_block){__VA_ARGS__}),   \
                sizeof(wtex_block))

TEST(blocks_describe_one_plane) {
    CHECK_BLOCK(WTEX_FORMAT_RGB9E5_UFLOAT, 0, 1, 1, 4, 3);
    CHECK_BLOCK(WTEX_FORMAT_RG16_UINT, WTEX_ASPECT_ALL, 1, 1, 4, 0);
    CHECK_BLOCK(WTEX_FORMAT_ASTC_10X6_UNORM, 0, 10, 6, 16, 0);
    CHECK_BLOCK(WTEX_FORMAT_DEPTH32_FLOAT_STENCIL8, WTEX_ASPECT_ALL, 1, 1, 0, 0);
    CHECK_BLOCK(WTEX_FORMAT_DEPTH32_FLOAT_STENCIL8, WTEX_ASPECT_DEPTH_ONLY, 1, 1, 4, 1);
    CHECK_BLOCK(WTEX_FORMAT_DEPTH32_FLOAT_STENCIL8, WTEX_ASPECT_STENCIL_ONLY, 1, 1, 1, 0);
    CHECK_BLOCK(WTEX_FORMAT_DEPTH24_PLUS, 0, 1, 1, 0, 0);
    CHECK_BLOCK(WTEX_FORMAT_R8_UNORM, WTEX_ASPECT_DEPTH_ONLY, 1, 1, 0, 0);
    CHECK_BLOCK(WTEX_FORMAT_R8_UNORM, WTEX_ASPECT_DEPTH_ONLY + 1, 1, 1, 0, 0);
    CHECK_BLOCK(WTEX_FORMAT_LAST + 1, 0, 0, 0, 0, 0);
}

TEST(a_full_chain_follows_the_longest_side) {
    CHECK_EQ(wtex_full_mip_count(WTEX_DIMENSION_1D, SIZE(64, 1, 1)), 1);
    CHECK_EQ(wtex_full_mip_count(0, SIZE(3, 63, 999)), 6);
    CHECK_EQ(wtex_full_mip_count(WTEX_DIMENSION_2D, SIZE(64, 63, 1)), 7);
    CHECK_EQ(wtex_full_mip_count(WTEX_DIMENSION_3D, SIZE(3, 63, 999)), 10);
    CHECK_EQ(wtex_full_mip_count(WTEX_DIMENSION_3D, SIZE(0, 0, 0)), 1);
    CHECK_EQ(wtex_full_mip_count(WTEX_DIMENSION_2D, SIZE(UINT32_MAX, 1, 1)), 32);
}

// One line of the reference table, split at its tabs.
typedef struct line {
    char text[1024];
    const char *cells[32];
} line;

static bool read_line(FILE *file, line *out) {
    if (!fgets(out->text, sizeof out->text, file))
        return false;
    char *rest = out->text;
    for (size_t i = 0; i < COUNT_OF(out->cells); i++) {
        out->cells[i] = rest;
        rest = rest ? strpbrk(rest, "\t\n") : NULL;
        if (rest)
            *rest++ = '\0';
    }
    return true;
}

static line heading, entry;

static const char *cell(const char *column) {
    for (size_t i = 0; heading.cells[i]; i++)
        if (strcmp(heading.cells[i], column) == 0)
            return entry.cells[i];
    FAIL("no column %s", column);
}

static unsigned long number(const char *column) {
    return strtoul(cell(column), NULL, 0);
}

// What a cell says that a capability needs, at the core feature level.
static uint32_t needs(const char *column) {
    for (wtex_features feature = 1; feature & WTEX_FEATURES_ALL; feature <<= 1)
        if (strcmp(cell(column), wtex_feature_name(feature)) == 0)
            return feature;
    if (strcmp(cell(column), "no") == 0)
        return WTEX_NEVER;
    CHECK_MSG(strstr("yes - core-features-and-limits", cell(column)), "%s", cell(column));
    return 0;
}

static void check_plane(wtex_format format, const char *name, uint32_t plane, wtex_aspect aspect) {
    char bytes[32], source[32], destination[32];
    snprintf(bytes, sizeof bytes, "bytes_%s", name);
    snprintf(source, sizeof source, "copy_src_%s", name);
    snprintf(destination, sizeof destination, "copy_dst_%s", name);
    bool present = strcmp(cell(bytes), "-") != 0;
    CHECK_EQ((wtex_formats[format].planes & plane) != 0, present);
    if (!present)
        return;
    wtex_block block = wtex_format_block(format, aspect);
    CHECK_EQ(block.bytes, number(bytes));
    wtex_extent size = SIZE(block.width, block.height, 1);
    const wtex_texture_info *texture = TEXTURE(.format = format, .size = size);
    const wtex_buffer_info *buffer = make_buffer(16, BUFFER_COPY);
    CHECK_EQ(download(buffer, ROOMY, texture, AT(.aspect = aspect), size) == WTEX_OK,
             !needs(source));
    CHECK_EQ(upload(buffer, ROOMY, texture, AT(.aspect = aspect), size) == WTEX_OK,
             !needs(destination));
}

static void check_entry(void) {
    static const char *const columns[WTEX_CAPABILITY_COUNT] = {
        "required_feature", "renderable", "multisample",  "resolve",
        "blendable",        "storage",    "dimension_3d", "external_image_dst"};
    wtex_format format = wtex_format_from_name(cell("name"));
    const wtex_format_info *format_info = &wtex_formats[format];
    test_context("%s", cell("name"));
    CHECK_EQ(format, number("webgpu_h_value"));
    CHECK_EQ(format_info->block_width, number("block_width"));
    CHECK_EQ(format_info->block_height, number("block_height"));
    CHECK_EQ(format_info->sibling, wtex_format_from_name(cell("srgb_sibling")));
    CHECK(strcmp(vk_names[format], cell("vk_format")) == 0);
    for (int i = 0; i < WTEX_CAPABILITY_COUNT; i++)
        CHECK_MSG(format_info->needs[i] == needs(columns[i]), "%s is not %s", columns[i],
                  cell(columns[i]));
    check_plane(format, "color", WTEX_PLANE_COLOR, WTEX_ASPECT_ALL);
    check_plane(format, "depth", WTEX_PLANE_DEPTH, WTEX_ASPECT_DEPTH_ONLY);
    check_plane(format, "stencil", WTEX_PLANE_STENCIL, WTEX_ASPECT_STENCIL_ONLY);
}

static void close_file(void *file) {
    fclose(file);
}

TEST(the_table_matches_the_reference) {
    const char *folder = getenv("WTEX_SHARED");
    if (!folder)
        test_skip("WTEX_SHARED names no folder with reference/formats.tsv");
    char path[4096];
    snprintf(path, sizeof path, "%s/reference/formats.tsv", folder);
    FILE *file = fopen(path, "r");
    CHECK_MSG(file, "cannot open %s", path);
    test_defer(close_file, file);
    CHECK(read_line(file, &heading));
    unsigned count = 0;
    for (; read_line(file, &entry); count++)
        check_entry();
    CHECK_EQ(count, WTEX_FORMAT_LAST);
}
