// Many threads decode at once.
#include "image/decode.h"

#include <pthread.h>
#include <string.h>

enum {
    THREADS = 8,
    ROUNDS = 5
};

typedef struct worker {
    pthread_t thread;
    const blob *files;
    const wtex_pixels *const *wanted;
    unsigned right;
} worker;

static void *work(void *argument) {
    worker *w = argument;
    for (size_t i = 0; i < (size_t)ROUNDS * SAMPLE_COUNT; i++) {
        blob file = w->files[i % SAMPLE_COUNT];
        const wtex_pixels *want = w->wanted[i % SAMPLE_COUNT];
        wtex_pixels got;
        wtex_error error;
        wtex_image_decode(file.data, file.size - 20, NULL, &got, &error);
        if (strstr(error.message, "truncated") &&
            wtex_image_decode(file.data, file.size, NULL, &got, &error) == WTEX_OK)
            w->right += got.size == want->size && !memcmp(got.data, want->data, want->size);
        wtex_image_free(&got);
    }
    return NULL;
}

TEST(each_gets_its_own_pixels_and_errors) {
    blob files[SAMPLE_COUNT];
    const wtex_pixels *wanted[SAMPLE_COUNT];
    for (int i = 0; i < SAMPLE_COUNT; i++)
        wanted[i] = decode(files[i] = make_sample(i));
    worker workers[THREADS];
    int started = 0;
    for (; started < THREADS; started++) {
        workers[started] = (worker){.files = files, .wanted = wanted};
        if (pthread_create(&workers[started].thread, NULL, work, &workers[started]))
            break;
    }
    unsigned right = 0;
    for (int i = 0; i < started; i++) {
        pthread_join(workers[i].thread, NULL);
        right += workers[i].right;
    }
    CHECK_EQ(right, THREADS * ROUNDS * SAMPLE_COUNT);
}
