// Nothing stalls a frame: a loader is parked inside each of its slow steps in turn, and a render
// thread's calls must all return meanwhile.
#include "park.h"
#include "render.h"

#include <string.h>

#define SIDE 384U
#define BYTES ((size_t)SIDE * SIDE * 4)

static const wtex_extent whole = {SIDE, SIDE};

typedef struct job {
    const uint8_t *texels;
    uint8_t *out;
    wtex_texture *texture;
    wtex_buffer *buffer;
    wtex_status status;
} job;

static job *new_job(void) {
    job *made = test_alloc(sizeof *made);
    *made = (job){test_random_bytes(BYTES), test_alloc(BYTES)};
    return made;
}

static void load_textures(member *self) {
    wtex_device *device = self->crew->device;
    job *work = self->crew->shared;
    wtex_texture *plain, *srgb, *huge;
    wtex_texture_desc desc = *RGBA8(whole, .mip_level_count = 3);
    WORKS(self, wtex_texture_create(device, &desc, &plain));
    desc.format = WTEX_FORMAT_RGBA8_UNORM_SRGB; // its mips go through scratch memory
    WORKS(self, wtex_texture_create(device, &desc, &srgb));
    // Too large for the blocks that there are, and too small for memory of its own.
    WORKS(self, wtex_texture_create(device, RGBA8({2900, 2900}), &huge));

    WORKS(self, write_box(device, AT(plain), whole, work->texels));
    WORKS(self, wtex_texture_read(plain, work->out, BYTES));
    HOLDS(self, !memcmp(work->out, work->texels, BYTES));
    const wtex_pixels pixels = {work->texels, BYTES, SIDE, SIDE, .channels = WTEX_CHANNELS_BGRA};
    WORKS(self, wtex_copy_external_image_to_texture(device, &(wtex_external_source){&pixels},
                                                    &(wtex_external_dest){srgb}, whole));
    wtex_encoder *encoder;
    WORKS(self, wtex_encoder_create(device, NULL, &encoder));
    WORKS(self, wtex_copy_texture_to_texture(encoder, AT(plain), AT(srgb), whole));
    const wtex_mipmap_options by_shader = {.weight_by_alpha = true};
    WORKS(self, wtex_generate_mipmaps_with_options(encoder, srgb, &by_shader));
    WORKS(self, wtex_encoder_submit(encoder));
    VkImageView view;
    WORKS(self, wtex_texture_vk_view(srgb, &view));
    WORKS(self, wtex_texture_read(srgb, work->out, BYTES));
    HOLDS(self, !memcmp(work->out, work->texels, BYTES));
    wtex_texture_release(plain);
    wtex_texture_release(srgb);
    wtex_texture_release(huge);
}

static void load_buffers(member *self) {
    wtex_device *device = self->crew->device;
    job *work = self->crew->shared;
    wtex_buffer *hidden, *seen;
    void *bytes;
    WORKS(self, wtex_buffer_create(device, &(wtex_buffer_desc){NULL, BYTES, BUFFER_COPY_BOTH, true},
                                   &hidden));
    if (WORKS(self, wtex_buffer_mapped_range(hidden, 0, BYTES, &bytes)))
        memcpy(bytes, work->texels, BYTES);
    WORKS(self, wtex_buffer_unmap(hidden));
    WORKS(self,
          wtex_buffer_create(device, &(wtex_buffer_desc){NULL, BYTES, BUFFER_READ_BACK}, &seen));
    WORKS(self, wtex_buffer_map(seen, WTEX_MAP_READ, 0, BYTES));
    WORKS(self, wtex_buffer_unmap(seen));
    wtex_encoder *encoder;
    WORKS(self, wtex_encoder_create(device, NULL, &encoder));
    WORKS(self, wtex_copy_buffer_to_buffer(encoder, hidden, 0, seen, 0, BYTES));
    WORKS(self, wtex_encoder_submit(encoder));
    WORKS(self, wtex_buffer_map(seen, WTEX_MAP_READ, 0, BYTES));
    if (WORKS(self, wtex_buffer_mapped_range(seen, 0, BYTES, &bytes)))
        HOLDS(self, !memcmp(bytes, work->texels, BYTES));
    wtex_buffer_release(hidden);
    wtex_buffer_release(seen);
}

static void load_everything(member *self) {
    load_textures(self);
    load_buffers(self);
    WORKS(self, wtex_wait_idle(self->crew->device));
    wtex_device_trim(self->crew->device);
    // Freeing may be put off while the render thread keeps the queue busy, but not past this.
    wtex_texture *last;
    WORKS(self, wtex_texture_create(self->crew->device, RGBA8({1, 1}), &last));
    wtex_texture_release(last);
}

TEST_LOOP(no_slow_step_holds_up_a_render_thread, MODE_COUNT) {
    wtex_device *device = parking_device(setup_for((mode)_i));
    renderer *r = renderer_new(device);
    const unsigned waits = unparked_waits();
    crew *loader = parked_start(device, SLOW_STEPS, load_everything, new_job());
    uint32_t seen = 0;
    for (uint32_t step = parked_next(); step; step = parked_next()) {
        test_context("parked in step 0x%X", step);
        seen |= step;
        // Vulkan lets one thread at a time submit to a queue.
        (step == SUBMITTING ? render_without_submits : render_frame)(r);
    }
    parked_finish(loader);
    CHECK_EQ(unparked_waits(), waits);
    renderer_check(r);

    uint32_t expected = SLOW_STEPS & ~(uint32_t)(FLUSHING_CACHES | COPYING_ON_HOST);
    expected |= _i == PLAIN ? FLUSHING_CACHES : 0;
    expected |= wtex_device_stats(device).host_copies ? COPYING_ON_HOST : 0;
    CHECK_EQ(seen & expected, expected);
}

static void create_encoder(member *self) {
    wtex_encoder *encoder;
    WORKS(self, wtex_encoder_create(self->crew->device, NULL, &encoder));
    wtex_encoder_release(encoder);
}

TEST(getters_take_no_lock) {
    wtex_device *device = parking_device(test_default_setup());
    renderer *r = renderer_new(device);
    crew *holder = parked_start(device, HOLDING_LOCK, create_encoder, NULL);
    CHECK_EQ(parked_next(), HOLDING_LOCK);
    render_getters(r);
    parked_finish(holder);
}

static void fill_the_cap(member *self) {
    job *work = self->crew->shared;
    for (int i = 0; i < 12; i++)
        WORKS(self, write_box(self->crew->device, AT(work->texture), whole, work->texels));
}

// There are more frames than any limit on submits in flight that wtex could reasonably have.
TEST_LOOP(a_render_thread_never_waits_behind_a_held_queue, MODE_COUNT) {
    wtex_device *device = parking_device(setup_for((mode)_i));
    renderer *r = renderer_new(device);
    job *work = new_job();
    work->texture = test_texture(device, RGBA8(whole));
    image_of(work->texture);
    const unsigned waits = unparked_waits();
    test_queue_pause(device);
    crew *loader = parked_start(device, WAITING, fill_the_cap, work);
    CHECK_EQ(parked_next(), WAITING);
    for (int i = 0; i < 100; i++)
        render_frame(r);
    CHECK_EQ(unparked_waits(), waits);
    test_queue_resume();
    parked_finish(loader);
    renderer_check(r);
}

// ---- Two threads on one texture

static void write_texture(member *self) {
    job *work = self->crew->shared;
    WORKS(self, write_box(self->crew->device, AT(work->texture), whole, work->texels));
}

TEST(a_small_write_does_not_wait_for_a_host_copy_of_its_texture) {
    wtex_device *device = parking_device(setup_for(HOST_COPY));
    job *work = new_job();
    work->texture = test_texture(device, RGBA8(whole));
    crew *loader = parked_start(device, COPYING_ON_HOST, write_texture, work);
    if (!parked_next())
        test_skip("the driver has no host image copy");
    const uint32_t last = 0x12345678;
    EXPECT_OK(
        write_box(device, AT(work->texture, 0, {SIDE - 1, SIDE - 1}), (wtex_extent){1, 1}, &last));
    EXPECT_OK(wtex_wait_idle(device));
    parked_finish(loader);
    EXPECT_OK(wtex_texture_read(work->texture, work->out, BYTES));
    CHECK_BYTES(work->out, work->texels, BYTES - 4);
    CHECK_BYTES(work->out + BYTES - 4, &last, 4);
}

static void resize_texture(member *self) {
    WORKS(self, wtex_texture_resize(((job *)self->crew->shared)->texture, 8, 8));
}

TEST(of_two_resizes_to_one_size_the_second_keeps_the_contents) {
    wtex_device *device = parking_device(test_default_setup());
    job *work = new_job();
    work->texture = test_texture(device, RGBA8({4, 4}));
    crew *other = parked_start(device, CREATING_IMAGE, resize_texture, work);
    CHECK_EQ(parked_next(), CREATING_IMAGE);
    EXPECT_OK(wtex_texture_resize(work->texture, 8, 8));
    EXPECT_OK(write_box(device, AT(work->texture), (wtex_extent){8, 8}, work->texels));
    parked_finish(other);
    CHECK_EQ(wtex_texture_generation(work->texture), 1);
    EXPECT_OK(wtex_texture_read(work->texture, work->out, 256));
    CHECK_BYTES(work->out, work->texels, 256);
}

TEST(a_ticket_follows_the_destroy_of_an_exposed_texture_that_a_loader_is_writing) {
    wtex_device *device = parking_device(setup_for(PLAIN));
    job *work = new_job();
    work->texture = test_texture(device, RGBA8(whole));
    image_of(work->texture);
    uint64_t before, after;
    EXPECT_OK(wtex_flush(device, &before));
    crew *loader = parked_start(device, ALLOCATING, write_texture, work);
    CHECK_EQ(parked_next(), ALLOCATING);
    wtex_texture_destroy(work->texture);
    EXPECT_OK(wtex_flush(device, &after));
    CHECK(after > before); // and so it covers what the application has submitted by itself
    parked_finish(loader);
}

static void flush(member *self) {
    WORKS(self, wtex_flush(self->crew->device, NULL));
}

// Its owner may destroy a wrapped image once a later flush is done, whatever other threads are at.
TEST(no_other_thread_is_left_to_create_the_view_of_a_canvas) {
    wtex_device *device = parking_device(setup_for(PLAIN));
    wtex_texture *from = test_texture(device, RGBA8({4, 4}));
    wtex_texture *to = test_texture(device, RGBA8({4, 4}));
    EXPECT_OK(wtex_copy_external_image_to_texture(
        device, &(wtex_external_source){.canvas = &(wtex_canvas){from}}, &(wtex_external_dest){to},
        (wtex_extent){4, 4}));
    crew *other = parked_start(device, CREATING_VIEW, flush, NULL);
    CHECK_EQ(parked_next(), 0);
    parked_finish(other);
}

// ---- Two threads on one buffer

static void unmap_buffer(member *self) {
    WORKS(self, wtex_buffer_unmap(((job *)self->crew->shared)->buffer));
}

static const void *contents_of(wtex_device *device, wtex_buffer *buffer) {
    wtex_buffer *copy = test_buffer(device, BYTES, BUFFER_READ_BACK);
    wtex_encoder *encoder = test_encoder(device);
    EXPECT_OK(wtex_copy_buffer_to_buffer(encoder, buffer, 0, copy, 0, BYTES));
    test_submit(device, encoder);
    void *bytes;
    EXPECT_OK(wtex_buffer_map(copy, WTEX_MAP_READ, 0, BYTES));
    EXPECT_OK(wtex_buffer_mapped_range(copy, 0, BYTES, &bytes));
    return bytes;
}

// If it seemed unmapped sooner, another thread's write could be accepted and then overwritten.
TEST_LOOP(a_buffer_is_mapped_until_its_unmap_is_done, 2) {
    wtex_device *device = parking_device(setup_for(PLAIN));
    job *work = new_job();
    EXPECT_OK(wtex_buffer_create(device, &(wtex_buffer_desc){NULL, BYTES, BUFFER_COPY_BOTH, true},
                                 &work->buffer));
    test_defer(test_release_buffer, work->buffer);
    void *bytes;
    EXPECT_OK(wtex_buffer_mapped_range(work->buffer, 0, BYTES, &bytes));
    memcpy(bytes, work->texels, BYTES);
    crew *other = parked_start(device, ALLOCATING, unmap_buffer, work);
    CHECK_EQ(parked_next(), ALLOCATING); // its staging
    CHECK_EQ(wtex_buffer_map_state(work->buffer), WTEX_MAP_STATE_MAPPED);
    EXPECT_ERROR(wtex_write_buffer(device, work->buffer, 0, work->out, 4), WTEX_VALIDATION_ERROR);
    if (_i)
        wtex_buffer_destroy(work->buffer);
    parked_finish(other);
    CHECK_EQ(wtex_buffer_map_state(work->buffer), WTEX_MAP_STATE_UNMAPPED);
    if (!_i)
        CHECK_BYTES(contents_of(device, work->buffer), work->texels, BYTES);
}

static void write_buffer(member *self) {
    job *work = self->crew->shared;
    WORKS(self, wtex_push_error_scope(self->crew->device, WTEX_VALIDATION_ERROR));
    work->status = wtex_write_buffer(self->crew->device, work->buffer, 0, work->texels, BYTES);
    WORKS(self, wtex_pop_error_scope(self->crew->device, NULL));
}

TEST(a_write_that_a_map_overtakes_is_refused) {
    wtex_device *device = parking_device(setup_for(LIKE_GPU));
    job *work = new_job();
    work->buffer = test_buffer(device, BYTES, BUFFER_READ_BACK);
    crew *other = parked_start(device, ALLOCATING, write_buffer, work);
    CHECK_EQ(parked_next(), ALLOCATING);
    EXPECT_OK(wtex_buffer_map(work->buffer, WTEX_MAP_READ, 0, BYTES));
    void *bytes;
    EXPECT_OK(wtex_buffer_mapped_range(work->buffer, 0, BYTES, &bytes));
    parked_finish(other);
    CHECK_EQ(work->status, WTEX_VALIDATION_ERROR);
    EXPECT_OK(wtex_wait_idle(device));
    CHECK(all_bytes_are(bytes, BYTES, 0));
}

// Whatever a mapping shows must be one whole write, and must not change while it is mapped. A
// reader takes the mutex, since a mapping that another thread ends may not be used.
static pthread_mutex_t reading = PTHREAD_MUTEX_INITIALIZER;

static void share_buffer(member *self) {
    wtex_device *device = self->crew->device;
    job *work = self->crew->shared;
    uint8_t *mine = work->out + self->index * (BYTES / 4);
    WORKS(self, wtex_push_error_scope(device, WTEX_VALIDATION_ERROR));
    for (uint32_t round = test_scaled(100); round--;) {
        if (test_rng_below(&self->rng, 3)) {
            memset(mine, (int)test_rng_below(&self->rng, 256), BYTES / 4);
            wtex_status status = wtex_write_buffer(device, work->buffer, 0, mine, BYTES / 4);
            HOLDS(self, status == WTEX_OK || status == WTEX_VALIDATION_ERROR);
            continue;
        }
        pthread_mutex_lock(&reading);
        void *bytes;
        if (WORKS(self, wtex_buffer_map(work->buffer, WTEX_MAP_READ, 0, WTEX_WHOLE_SIZE)) &&
            WORKS(self, wtex_buffer_mapped_range(work->buffer, 0, WTEX_WHOLE_SIZE, &bytes))) {
            uint8_t first = *(uint8_t *)bytes;
            WORKS(self, wtex_wait_idle(device));
            HOLDS(self, all_bytes_are(bytes, BYTES / 4, first));
        }
        WORKS(self, wtex_buffer_unmap(work->buffer));
        pthread_mutex_unlock(&reading);
    }
    WORKS(self, wtex_pop_error_scope(device, NULL));
}

TEST_LOOP(threads_write_and_map_one_buffer, MODE_COUNT) {
    test_setup setup = setup_for((mode)_i);
    wtex_device *device = test_private_device(&setup);
    job *work = new_job();
    work->buffer = test_buffer(device, BYTES / 4, BUFFER_READ_BACK);
    crew *all = crew_of(device, work);
    crew_add(all, 4, share_buffer);
    crew_join(all);
}
