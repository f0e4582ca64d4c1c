// A loader thread beside a render thread that submits its own frames.
#include "expect.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <string.h>

enum {
    SIDE = 512,
    UPLOADS = 24
};

typedef struct loader {
    wtex_device *device;
    wtex_texture *texture;
    uint8_t *pixels;
    pthread_t thread;
    atomic_uint frames; // it lets one pass between uploads, so that the two threads overlap
    atomic_bool stop, finished;
} loader;

// Errors go to the harness through the device's callback.
static void *load(void *argument) {
    loader *job = argument;
    const size_t size = (size_t)SIDE * SIDE * 4;
    for (int i = 1; i <= UPLOADS && !job->stop; i++) {
        unsigned frames = job->frames;
        wtex_write_texture(job->device, CORNER(job->texture), memset(job->pixels, i, size), size,
                           &(wtex_data_layout){.bytes_per_row = SIDE * 4},
                           (wtex_extent){SIDE, SIDE});
        wtex_flush(job->device, NULL);
        while (job->frames == frames && !job->stop)
            sched_yield();
    }
    job->finished = true;
    return NULL;
}

static void stop_loader(void *object) {
    loader *job = object;
    job->stop = true;
    pthread_join(job->thread, NULL);
}

static loader *start_loader(app *a) {
    loader *job = test_alloc(sizeof *job);
    job->device = a->device;
    job->texture = test_texture(a->device, &(wtex_texture_desc){.size = {SIDE, SIDE},
                                                                .format = WTEX_FORMAT_R32_UINT,
                                                                .usage = COPIES});
    image_of(job->texture);
    job->pixels = test_alloc((size_t)SIDE * SIDE * 4);
    CHECK_EQ(pthread_create(&job->thread, NULL, load, job), 0);
    test_defer(stop_loader, job);
    return job;
}

static atomic_bool application_holds_lock;
static atomic_uint trespasses;

static VKAPI_ATTR VkResult VKAPI_CALL watch_submit(VkQueue queue, uint32_t count,
                                                   const VkSubmitInfo *submits, VkFence fence) {
    trespasses += application_holds_lock;
    return TEST_NEXT(vkQueueSubmit)(queue, count, submits, fence);
}

// The same command buffer serves every frame. It is submitted, and waited for, under the lock,
// which gives the loader time to run into it.
TEST_LOOP(frames_see_whole_uploads_in_order, 2) {
    TEST_INTERCEPT(vkQueueSubmit, watch_submit);
    test_setup setup = test_default_setup();
    setup.origin = _i ? TEST_IMPORTED : TEST_CREATED;
    setup.desc.tuning.bands = WTEX_PATH_ALWAYS;
    app *a = app_start(test_private_device(&setup));
    trespasses = 0;
    loader *job = start_loader(a);

    VkCommandBuffer commands = app_begin(a);
    const uint32_t *column = download(a, commands, image_of(job->texture), VK_IMAGE_LAYOUT_GENERAL,
                                      0, 0, (VkExtent2D){1, SIDE});
    VK(vkEndCommandBuffer(commands));
    VkSubmitInfo submit = app_submit_info(&commands);
    uint32_t latest = 0;
    for (bool last = false; !last; job->frames++) {
        last = job->finished;
        wtex_lock_queue(a->device);
        application_holds_lock = true;
        VkResult submitted = vkQueueSubmit(a->vk.queue, 1, &submit, VK_NULL_HANDLE);
        VkResult waited = vkQueueWaitIdle(a->vk.queue);
        application_holds_lock = false;
        wtex_unlock_queue(a->device);
        CHECK(submitted == VK_SUCCESS && waited == VK_SUCCESS);

        CHECK(column[0] >= latest);
        latest = column[0];
        for (uint32_t y = 0; y < SIDE; y++)
            CHECK_EQ(column[y], latest);
        EXPECT_OK(wtex_flush(a->device, NULL)); // also lets a waiting loader have its turn
    }
    CHECK_EQ(latest, UPLOADS * 0x01010101U);
    CHECK_EQ(trespasses, 0);
}
