// Loads on several threads at once, some of which fail. Also run under ThreadSanitizer.
#include "load/loading.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum {
    THREADS = 4,
    ROUNDS = 6,
    TEXEL_BYTES = 32 * 32 * 4
};

typedef struct loader {
    pthread_t thread;
    wtex_device *device;
    blob file;
    const uint8_t *texels;
    char label[16];
    int good_loads, own_errors;
} loader;

static void *work(void *argument) {
    loader *self = argument;
    for (int i = 0; i < ROUNDS; i++) {
        wtex_load_desc desc = {NULL, self->file.data, self->file.size, .content = WTEX_CONTENT_DATA,
                               self->label};
        wtex_texture *texture;
        wtex_error error;
        uint8_t got[TEXEL_BYTES];
        self->good_loads +=
            wtex_texture_load(self->device, &desc, &texture, NULL, NULL) == WTEX_OK &&
            wtex_texture_read(texture, got, sizeof got) == WTEX_OK &&
            memcmp(got, self->texels, sizeof got) == 0;
        wtex_texture_release(texture);
        desc.usage = WTEX_USAGE_TRANSIENT_ATTACHMENT;
        self->own_errors += wtex_texture_load(self->device, &desc, &texture, NULL, &error) ==
                                WTEX_VALIDATION_ERROR &&
                            strstr(error.message, self->label);
    }
    return NULL;
}

TEST(each_thread_gets_its_own_textures_and_errors) {
    loader loaders[THREADS];
    for (int i = 0; i < THREADS; i++) {
        blob texels = random_blob(TEXEL_BYTES);
        blob file = i % 2 ? make_png((png_spec){32, 32, 4, .pixels = texels.data})
                          : make_ktx2((ktx2_spec){VK_FORMAT_R8G8B8A8_UNORM, 32, 32,
                                                  .levels = {texels}, true});
        loaders[i] = (loader){.device = test_device(), file, texels.data};
        snprintf(loaders[i].label, sizeof loaders[i].label, "loader %c", 'a' + i);
    }
    for (int i = 0; i < THREADS; i++)
        CHECK_EQ(pthread_create(&loaders[i].thread, NULL, work, &loaders[i]), 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(loaders[i].thread, NULL);
    for (int i = 0; i < THREADS; i++) {
        CHECK_EQ(loaders[i].good_loads, ROUNDS);
        CHECK_EQ(loaders[i].own_errors, ROUNDS);
    }
}
