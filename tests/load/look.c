#include "load/loading.h"

#include <string.h>

static wtex_load_desc with_file(wtex_load_desc desc, blob file) {
    if (!desc.path && !desc.file_count) {
        desc.data = file.data;
        desc.size = file.size;
    }
    return desc;
}

loaded load_on(wtex_device *device, blob file, wtex_load_desc desc) {
    loaded result;
    desc = with_file(desc, file);
    EXPECT_OK(wtex_texture_load(device, &desc, &result.texture, &result.info, NULL));
    test_defer(test_release_texture, result.texture);
    result.desc = wtex_texture_describe(result.texture);
    return result;
}

loaded load(blob file, wtex_load_desc desc) {
    return load_on(test_device(), file, desc);
}

void expect_refusal_on(wtex_device *device, blob file, wtex_load_desc desc, wtex_status status,
                       const char *text) {
    wtex_texture *texture = (wtex_texture *)&desc;
    wtex_error error = {0};
    desc = with_file(desc, file);
    wtex_status got = wtex_texture_load(device, &desc, &texture, NULL, &error);
    CHECK_MSG(got == status && error.status == status && strstr(error.message, text),
              "wanted \"%s\", but got %s: %s", text, wtex_status_name(got), error.message);
    CHECK(strstr(error.message, "wtex_texture_load: ") == error.message);
    CHECK(!texture && !test_take_error(NULL));
}

void expect_refusal(blob file, wtex_load_desc desc, wtex_status status, const char *text) {
    expect_refusal_on(test_device(), file, desc, status, text);
}

wtex_device *plain_device(void) {
    test_setup setup = test_default_setup();
    setup.desc.optional_features = 0;
    setup.desc.best_limits = false;
    return test_private_device(&setup);
}

static blob read_mip(loaded result, uint32_t mip, wtex_read_as as) {
    wtex_block block = wtex_format_block(result.desc.format, WTEX_ASPECT_ALL);
    wtex_extent size = result.desc.size;
    uint32_t sides[3] = {size.width, size.height, size.depth_or_array_layers};
    for (int i = 0; i < (result.desc.dimension == WTEX_DIMENSION_3D ? 3 : 2); i++)
        sides[i] = sides[i] >> mip ? sides[i] >> mip : 1;
    uint32_t across = (sides[0] + block.width - 1) / block.width;
    uint32_t down = (sides[1] + block.height - 1) / block.height;
    size_t bytes = (size_t)across * down * sides[2] *
                   (as == WTEX_READ_FLOATS ? block.channels * sizeof(float) : block.bytes);
    blob texels = {test_alloc(bytes), bytes};
    EXPECT_OK(wtex_read_texture(test_device(), &(wtex_texture_copy){result.texture, mip},
                                (wtex_extent){across * block.width, down * block.height, sides[2]},
                                as, texels.data, bytes));
    return texels;
}

blob bytes_of(loaded result, uint32_t mip) {
    return read_mip(result, mip, WTEX_READ_BYTES);
}

float *floats_of(loaded result, uint32_t mip) {
    return (void *)read_mip(result, mip, WTEX_READ_FLOATS).data;
}

void expect_mip(loaded result, uint32_t mip, blob want) {
    blob got = bytes_of(result, mip);
    CHECK_EQ(got.size, want.size);
    CHECK_BYTES(got.data, want.data, want.size);
}
