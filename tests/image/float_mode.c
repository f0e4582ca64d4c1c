// The caller's floating-point mode changes no pixel, and is as it was when the call returns.
#include "image/decode.h"

#include <fenv.h>

enum {
    FILES = 4
};

// One file for each way that colours are converted.
static blob converted_file(int index) {
    blob adobe = make_rgb_profile(&adobe_space, 0);
    switch (index) {
    case 0:
        return make_png((png_spec){.depth = 16, .chunks = make_iccp(adobe)});
    case 1:
        return make_png((png_spec){.channels = 4, .chunks = make_gama(55555)});
    case 2:
        return make_jpeg((jpeg_spec){.channels = 4, .profile = make_cmyk_profile(&adobe_space)});
    default:
        return make_webp((webp_spec){.profile = adobe});
    }
}

// A third, which rounds differently in the modes below.
static float third(void) {
    volatile float one = 1, three = 3, result = one / three;
    return result;
}

TEST_LOOP(rounding_changes_no_pixel, FILES) {
    blob file = converted_file(_i);
    const char *path = save_as("image", file);
    const wtex_pixels *want = decode(file);
    const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        CHECK_EQ(fesetround(modes[i]), 0);
        float before = third();
        const outcome *decoded = try_decode(file, NULL), *loaded = try_load(path);
        const outcome *refused = try_decode((blob){file.data, file.size - 20}, NULL);
        float after = third();
        fesetround(FE_TONEAREST);
        CHECK(before == after);
        expect_same(&decoded->pixels, want);
        expect_same(&loaded->pixels, want);
        expect_failure(refused, WTEX_OPERATION_ERROR, "truncated");
    }
}

#ifdef __x86_64__
#include <xmmintrin.h>

TEST_LOOP(flushing_to_zero_and_traps_change_no_pixel, FILES) {
    const unsigned flush_and_trap_all = 0x8040, raised = 0x3F;
    blob file = converted_file(_i);
    const wtex_pixels *want = decode(file);
    unsigned own = _mm_getcsr();
    _mm_setcsr(flush_and_trap_all);
    const outcome *got = try_decode(file, NULL);
    unsigned after = _mm_getcsr();
    _mm_setcsr(own);
    CHECK_EQ(after & ~raised, flush_and_trap_all);
    expect_same(&got->pixels, want);
}
#endif
