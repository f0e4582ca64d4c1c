// A large transfer is stopped halfway, by a page of its memory that it may not touch, while another
// thread carries on. If the transfer held the device's lock, the other thread could not.
#include "crew.h"
#include "support/guard.h"

#include <sched.h>
#include <semaphore.h>
#include <string.h>
#include <time.h>

#define SIDE 1024U
#define BYTES ((size_t)SIDE * SIDE * 4)
// Only a failing case waits for this long, and then fails instead of hanging.
#define PATIENCE_SECONDS 120

typedef enum transfer {
    WRITE,
    CONVERT,
    WRITE_BUFFER,
    READ,
    TRANSFER_COUNT
} transfer;

static struct {
    uint8_t *memory;
    sem_t stopped, go_on;
    atomic_bool gave_up;
} stall;

typedef struct loader {
    transfer kind;
    wtex_texture *texture;
    wtex_buffer *buffer;
    wtex_status status;
} loader;

static bool await(sem_t *signal) {
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += PATIENCE_SECONDS;
    return sem_timedwait(signal, &deadline) == 0;
}

static void stop_here(void) {
    sem_post(&stall.stopped);
    stall.gave_up = !await(&stall.go_on);
}

static void remove_stall(void *unused) {
    (void)unused;
    sem_destroy(&stall.stopped);
    sem_destroy(&stall.go_on);
}

static void let_go(void *unused) {
    (void)unused;
    sem_post(&stall.go_on);
}

static void load(member *self) {
    loader *job = self->crew->shared;
    wtex_device *device = self->crew->device;
    const wtex_extent size = {SIDE, SIDE};
    const wtex_pixels pixels = {stall.memory, BYTES, SIDE, SIDE, .channels = WTEX_CHANNELS_BGRA};
    if (job->kind == WRITE)
        job->status = write_box(device, AT(job->texture), size, stall.memory);
    else if (job->kind == CONVERT)
        job->status = wtex_copy_external_image_to_texture(
            device, &(wtex_external_source){&pixels}, &(wtex_external_dest){job->texture}, size);
    else if (job->kind == WRITE_BUFFER)
        job->status = wtex_write_buffer(device, job->buffer, 0, stall.memory, BYTES);
    else
        job->status = wtex_texture_read(job->texture, stall.memory, BYTES);
}

// Starts the transfer of `texels`, which are grey, and returns once it has stopped halfway.
static crew *stop_halfway(test_setup setup, transfer kind, const uint8_t *texels) {
    setup.desc.tuning.staging_cap = 0;
    wtex_device *device = test_private_device(&setup);
    loader *job = test_alloc(sizeof *job);
    *job = (loader){kind, test_texture(device, RGBA8({SIDE, SIDE})),
                    test_buffer(device, BYTES, BUFFER_READ_BACK)};

    stall.memory = test_map_pages(BYTES);
    stall.gave_up = false;
    sem_init(&stall.stopped, 0, 0);
    sem_init(&stall.go_on, 0, 0);
    test_defer(remove_stall, NULL);
    if (kind == READ)
        EXPECT_OK(write_box(device, AT(job->texture), (wtex_extent){SIDE, SIDE}, texels));
    else
        memcpy(stall.memory, texels, BYTES);
    test_guard_pages(stall.memory + BYTES / 2, 1, stop_here);

    crew *all = crew_of(device, job);
    test_defer(let_go, NULL);
    crew_add(all, 1, load);
    CHECK(await(&stall.stopped));
    return all;
}

static wtex_status finish_transfer(crew *all) {
    let_go(NULL);
    crew_join(all);
    CHECK_MSG(!stall.gave_up, "the other thread was held up for as long as the transfer");
    return ((loader *)all->shared)->status;
}

// Grey, so that swapping red and blue changes nothing.
static uint8_t *grey_texels(void) {
    uint8_t *texels = test_random_bytes(BYTES);
    for (size_t i = 0; i < BYTES; i += 4)
        texels[i] = texels[i + 2];
    return texels;
}

TEST_LOOP(small_writes_pass_a_large_transfer, (MODE_COUNT * TRANSFER_COUNT)) {
    const uint8_t *texels = grey_texels();
    crew *all = stop_halfway(setup_for((mode)(_i / TRANSFER_COUNT)),
                             (transfer)(_i % TRANSFER_COUNT), texels);
    const loader *job = all->shared;
    const wtex_extent size = {16, 16};
    wtex_texture *small = test_texture(all->device, RGBA8(size));
    image_of(small);
    uint8_t got[16 * 16 * 4];
    for (size_t i = 0; i < 8; i++) {
        EXPECT_OK(write_box(all->device, AT(small), size, texels + i));
        EXPECT_OK(wtex_texture_read(small, got, sizeof got));
        CHECK_BYTES(got, texels + i, sizeof got);
    }
    EXPECT_OK(finish_transfer(all));

    void *landed = stall.memory;
    if (job->kind == WRITE_BUFFER) {
        EXPECT_OK(wtex_buffer_map(job->buffer, WTEX_MAP_READ, 0, BYTES));
        EXPECT_OK(wtex_buffer_mapped_range(job->buffer, 0, BYTES, &landed));
    } else if (job->kind != READ) {
        landed = test_alloc(BYTES);
        EXPECT_OK(wtex_texture_read(job->texture, landed, BYTES));
    }
    CHECK_BYTES(landed, texels, BYTES);
}

TEST_LOOP(a_transfer_outlives_its_resource, (MODE_COUNT * TRANSFER_COUNT)) {
    const uint8_t *texels = grey_texels();
    crew *all = stop_halfway(setup_for((mode)(_i / TRANSFER_COUNT)),
                             (transfer)(_i % TRANSFER_COUNT), texels);
    const loader *job = all->shared;
    wtex_buffer_destroy(job->buffer);
    EXPECT_OK(wtex_texture_resize(job->texture, SIDE, SIDE - 1));
    EXPECT_OK(wtex_wait_idle(all->device));
    wtex_device_trim(all->device);
    EXPECT_OK(finish_transfer(all));
    CHECK_BYTES(stall.memory, texels, BYTES);
    EXPECT_OK(wtex_texture_read(job->texture, stall.memory, BYTES));
    CHECK(all_bytes_are(stall.memory, BYTES - (size_t)SIDE * 4, 0));
    EXPECT_OK(wtex_wait_idle(all->device));
    CHECK_EQ(wtex_device_stats(all->device).images, 1);
}

// Half of the write may be in the texture already, where it came by the transfer queue.
TEST_LOOP(a_fresh_texture_that_is_used_during_its_load_is_zero_until_the_end, 2) {
    const uint8_t *texels = grey_texels();
    test_setup setup = setup_for(LIKE_GPU);
    setup.desc.tuning.worker_threads = WTEX_ZERO; // so that the bands before the stop are sent
    crew *all = stop_halfway(setup, WRITE, texels);
    wtex_texture *texture = ((const loader *)all->shared)->texture;
    CHECK(wtex_device_stats(all->device).streamed_bytes > 0);
    uint8_t *got = test_alloc(BYTES);
    if (_i)
        image_of(texture);
    EXPECT_OK(wtex_texture_read(texture, got, BYTES));
    CHECK(all_bytes_are(got, BYTES, 0));
    EXPECT_OK(finish_transfer(all));
    EXPECT_OK(wtex_texture_read(texture, got, BYTES));
    CHECK_BYTES(got, texels, BYTES);
}

static void destroy_device(member *self) {
    wtex_device_destroy(self->crew->device);
}

TEST_LOOP(destroying_the_device_waits_for_a_transfer, MODE_COUNT * 2) {
    crew *all = stop_halfway(setup_for((mode)(_i / 2)), _i % 2 ? READ : WRITE, grey_texels());
    crew_add(all, 1, destroy_device);
    while (wtex_wait(all->device, 0, 0) == WTEX_OK)
        sched_yield();
    CHECK(wtex_device_timeline(all->device)); // it is lost, but nothing is freed yet
    wtex_status status = finish_transfer(all);
    CHECK(status == WTEX_OK || status == WTEX_DEVICE_LOST);
    CHECK(!wtex_device_timeline(all->device));
}
