// The set of samples. It is apart from the other makers, which tests/load links too.
#include "image/files.h"

static blob (*const optional_samples[])(void) = {
#if WTEX_HAS_GIF
    make_gif_sample,
#endif
#if WTEX_HAS_BMP
    make_bmp_sample,
#endif
#if WTEX_HAS_AVIF
    make_avif_sample,
#endif
#if WTEX_HAS_JXL
    make_jxl_sample,
#endif
#if WTEX_HAS_EXR
    make_exr_sample,
#endif
#if WTEX_HAS_STB
    make_tga_sample,
    make_hdr_sample,
#endif
    NULL};

blob make_sample(int index) {
    const uint32_t w = 17, h = 9;
    blob profile = make_rgb_profile(&adobe_space, 0), exif = make_exif(6, false);
    switch (index) {
    case 0:
        return make_png((png_spec){w, h});
    case 1:
        return make_png(
            (png_spec){w, h, 4, 16, .interlaced = true,
                       .chunks = blob_join(make_iccp(profile), make_chunk("eXIf", exif))});
    case 2:
        return make_jpeg((jpeg_spec){w, h, .subsampled = true, .profile = profile, .exif = exif});
    case 3:
        return make_jpeg((jpeg_spec){w, h, .progressive = true});
    case 4:
        return make_jpeg((jpeg_spec){w, h, 4, .restarts = true});
    case 5:
        return make_jpeg((jpeg_spec){w, h, .scan_per_channel = true});
    case 6:
        return make_webp((webp_spec){w, h});
    case 7:
        return make_webp((webp_spec){w, h, .lossy = true, .profile = profile});
    case 8:
        return make_webp((webp_spec){w, h, .margin = 2});
    case 9:
        return make_png((png_spec){w, h, 2, .chunks = make_gama(100000)});
    default:
        return optional_samples[index - 10]();
    }
}
