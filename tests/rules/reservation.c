// wtex_reserve_write has writeTexture's rules for the box, and none for the memory.
#include "cases.h"

#define RESERVE(texture, extent) VALIDATE(reserve_write, &full, CORNER, texture, extent, &linear)

TEST(a_reservation_is_the_tight_rows_of_its_box) {
    INSIDE(RESERVE(RGBA, SIZE(5, 3, 1)));
    CHECK_EQ(linear.bytes, 60);
    INSIDE(RESERVE(TEXTURE(.size = {16, 16, 3}, .format = WTEX_FORMAT_BC1_RGBA_UNORM),
                   SIZE(8, 12, 3)));
    CHECK_EQ(linear.bytes, 2 * 3 * 3 * 8);
}

TEST(a_reservation_is_refused_as_a_write_is) {
    wtex_texture_info *texture = RGBA;
    BREAKS(COPY_BOUNDS, RESERVE(texture, SIZE(17, 1, 1)), "17");
    const wtex_texture_info *depth = TEXTURE(.format = WTEX_FORMAT_DEPTH16_UNORM, .size = {16, 8});
    INSIDE(RESERVE(depth, SIZE(16, 8, 1)));
    BREAKS(COPY_WHOLE_MIP, RESERVE(depth, SIZE(16, 7, 1)), "16x7");
    CHECK_EQ(RESERVE(TEXTURE(.usage = SRC), SIZE(1, 1, 1)), WTEX_VALIDATION_ERROR);
    CHECK_EQ(VALIDATE(reserve_write, NULL, CORNER, texture, SIZE(1, 1, 1), &linear),
             WTEX_TYPE_ERROR);
    CHECK_EQ(VALIDATE(reserve_write, &full, NULL, texture, SIZE(1, 1, 1), &linear),
             WTEX_TYPE_ERROR);
    CHECK_EQ(VALIDATE(commit, NULL, false), WTEX_TYPE_ERROR);
    texture->destroyed = true;
    CHECK_EQ(RESERVE(texture, SIZE(1, 1, 1)), WTEX_VALIDATION_ERROR);
    CHECK_EQ(VALIDATE(commit, texture, false), WTEX_VALIDATION_ERROR);
}

RULE(COMMIT_REPEATED) {
    INSIDE(VALIDATE(commit, RGBA, false));
    OUTSIDE(VALIDATE(commit, RGBA, true), "committed already");
}
