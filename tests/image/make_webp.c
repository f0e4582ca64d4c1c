// WebP files.
#include "image/files.h"

#include <webp/encode.h>
#include <webp/mux.h>

static WebPData encode(int width, int height, const uint8_t *rgba, bool lossy) {
    WebPConfig config;
    WebPPicture picture;
    CHECK(WebPConfigInit(&config) && WebPPictureInit(&picture));
    config.lossless = !lossy;
    config.exact = 1; // keep the colour under alpha 0
    config.method = 0;
    WebPMemoryWriter writer;
    WebPMemoryWriterInit(&writer);
    picture.width = width;
    picture.height = height;
    picture.use_argb = 1;
    picture.writer = WebPMemoryWrite;
    picture.custom_ptr = &writer;
    if (!rgba)
        rgba = test_random_bytes((size_t)width * (size_t)height * 4);
    CHECK(WebPPictureImportRGBA(&picture, rgba, width * 4) && WebPEncode(&config, &picture));
    blob file = blob_of(writer.mem, writer.size);
    WebPPictureFree(&picture);
    WebPMemoryWriterClear(&writer);
    return (WebPData){file.data, file.size};
}

static void add_chunk(WebPMux *mux, const char *type, blob body) {
    if (body.size)
        CHECK_EQ(WebPMuxSetChunk(mux, type, &(WebPData){body.data, body.size}, 0), WEBP_MUX_OK);
}

blob make_webp(webp_spec spec) {
    int width = spec.width ? (int)spec.width : TEST_WIDTH;
    int height = spec.height ? (int)spec.height : TEST_HEIGHT;
    int margin = (int)spec.margin;
    WebPData image = encode(width, height, spec.rgba, spec.lossy);
    WebPMux *mux = WebPMuxNew();
    if (margin) {
        WebPMuxFrameInfo frames[] = {
            {image, margin, margin, 100, WEBP_CHUNK_ANMF},
            {encode(width, height, NULL, false), 0, 0, 100, WEBP_CHUNK_ANMF},
        };
        for (size_t i = 0; i < COUNT_OF(frames); i++)
            CHECK_EQ(WebPMuxPushFrame(mux, &frames[i], 0), WEBP_MUX_OK);
        const WebPMuxAnimParams white_background = {0xFFFFFFFF};
        CHECK_EQ(WebPMuxSetAnimationParams(mux, &white_background), WEBP_MUX_OK);
        CHECK_EQ(WebPMuxSetCanvasSize(mux, width + 2 * margin, height + 2 * margin), WEBP_MUX_OK);
    } else {
        CHECK_EQ(WebPMuxSetImage(mux, &image, 0), WEBP_MUX_OK);
    }
    add_chunk(mux, "ICCP", spec.profile);
    add_chunk(mux, "EXIF", spec.exif);

    WebPData assembled;
    CHECK_EQ(WebPMuxAssemble(mux, &assembled), WEBP_MUX_OK);
    blob file = blob_of(assembled.bytes, assembled.size);
    WebPDataClear(&assembled);
    WebPMuxDelete(mux);
    return file;
}
