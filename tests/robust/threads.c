// Many threads on one device.
#include "base/base.h"
#include "crew.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

#define WORKERS 8U
#define TILE 8U
#define TILE_BYTES ((size_t)TILE * TILE * 4)
#define MOST_BYTES ((size_t)LARGE_SIDE * LARGE_SIDE * 4)

typedef struct workshop {
    wtex_texture *atlas;     // a tile for each worker
    wtex_texture *contested; // all resize it and fill it with one value
    uint32_t rounds;
    atomic_uint working, progress;
} workshop;

// One round's objects, and what it wrote and read.
typedef struct job {
    wtex_device *device;
    test_rng *rng;
    wtex_extent size;
    size_t bytes;
    wtex_texture *textures[2];
    wtex_buffer *buffer;
    wtex_readback *readback;
    wtex_encoder *encoder;
    uint8_t *written, *read;
    const char *wrong; // what had wrong bytes
} job;

static void compare(job *j, bool right, const char *what) {
    j->wrong = j->wrong || right ? j->wrong : what;
}

static wtex_status copy_and_read(job *j) {
    wtex_texture **t = j->textures;
    WTEX_TRY(wtex_texture_create(j->device, RGBA8(j->size), &t[0]));
    WTEX_TRY(wtex_texture_create(j->device, RGBA8(j->size), &t[1]));
    WTEX_TRY(write_box(j->device, AT(t[0]), j->size, j->written));
    WTEX_TRY(wtex_encoder_create(j->device, NULL, &j->encoder));
    WTEX_TRY(wtex_copy_texture_to_texture(j->encoder, AT(t[0]), AT(t[1]), j->size));
    wtex_encoder *encoder = j->encoder;
    j->encoder = NULL;
    WTEX_TRY(wtex_encoder_submit(encoder));
    wtex_texture_destroy(t[0]);
    WTEX_TRY(wtex_texture_read(t[1], j->read, j->bytes));
    compare(j, !memcmp(j->read, j->written, j->bytes), "a copy");

    WTEX_TRY(wtex_texture_read_async(t[1], WTEX_READ_BYTES, &j->readback));
    WTEX_TRY(wtex_texture_resize(t[1], j->size.width + 1, 1));
    WTEX_TRY(wtex_texture_read(t[1], j->read, MOST_BYTES));
    compare(j, all_bytes_are(j->read, (size_t)(j->size.width + 1) * 4, 0), "a resized texture");
    WTEX_TRY(wtex_readback_wait(j->readback, j->read, j->bytes));
    compare(j, !memcmp(j->read, j->written, j->bytes), "a read from before a resize");

    WTEX_TRY(wtex_buffer_create(j->device, &(wtex_buffer_desc){NULL, j->bytes, BUFFER_READ_BACK},
                                &j->buffer));
    WTEX_TRY(wtex_write_buffer(j->device, j->buffer, 0, j->written, j->bytes));
    return wtex_buffer_map(j->buffer, WTEX_MAP_READ, 0, WTEX_WHOLE_SIZE);
}

static wtex_status share(job *j, const workshop *shop, uint32_t index) {
    const wtex_texture_copy tile = {shop->atlas, 0, {index * TILE}};
    const wtex_extent size = {TILE, TILE};
    WTEX_TRY(write_box(j->device, &tile, size, j->written));
    WTEX_TRY(wtex_read_texture(j->device, &tile, size, WTEX_READ_BYTES, j->read, TILE_BYTES));
    compare(j, !memcmp(j->read, j->written, TILE_BYTES), "a tile of the atlas");

    // Whichever write or resize comes last, a read sees all of it or none.
    const wtex_extent common = {LARGE_SIDE, LARGE_SIDE};
    memset(j->read, (int)index + 1, MOST_BYTES);
    if (test_rng_below(j->rng, 4))
        return WTEX_OK;
    WTEX_TRY(test_rng_below(j->rng, 3)
                 ? write_box(j->device, AT(shop->contested), common, j->read)
                 : wtex_texture_resize(shop->contested, LARGE_SIDE + index, LARGE_SIDE));
    WTEX_TRY(wtex_read_texture(j->device, AT(shop->contested), common, WTEX_READ_BYTES, j->read,
                               MOST_BYTES));
    compare(j, j->read[0] <= WORKERS && all_bytes_are(j->read, MOST_BYTES, j->read[0]),
            "the contested texture");
    return WTEX_OK;
}

// With `mapped`, it also looks into a mapping, which a destroyed device would take away.
static wtex_status play_round(member *self, bool mapped) {
    job j = {self->crew->device, &self->rng, {LARGE_SIDE, LARGE_SIDE}};
    if (test_rng_below(j.rng, 4))
        j.size = (wtex_extent){TILE + test_rng_below(j.rng, 40), TILE + test_rng_below(j.rng, 40)};
    j.bytes = (size_t)j.size.width * j.size.height * 4;
    j.written = malloc(j.bytes);
    j.read = malloc(MOST_BYTES);
    test_rng_fill(j.rng, j.written, j.bytes);
    wtex_status status = copy_and_read(&j);
    void *data;
    if (status == WTEX_OK && mapped &&
        WORKS(self, wtex_buffer_mapped_range(j.buffer, 0, j.bytes, &data)))
        compare(&j, !memcmp(data, j.written, j.bytes), "a buffer");
    if (status == WTEX_OK)
        status = share(&j, self->crew->shared, self->index);
    if (!test_rng_below(j.rng, 16))
        wtex_device_trim(j.device);
    member_holds(self, !j.wrong, __LINE__, j.wrong);
    wtex_texture_release(j.textures[0]);
    wtex_texture_release(j.textures[1]);
    wtex_buffer_release(j.buffer);
    wtex_readback_release(j.readback);
    wtex_encoder_release(j.encoder);
    free(j.written);
    free(j.read);
    return status;
}

static void work(member *self) {
    workshop *shop = self->crew->shared;
    for (uint32_t i = 0; i < shop->rounds && !self->crew->failed; i++)
        WORKS(self, play_round(self, true));
    shop->working--;
}

static workshop *workshop_on(wtex_device *device) {
    workshop *shop = test_alloc(sizeof *shop);
    shop->atlas = test_texture(device, RGBA8({TILE * WORKERS, TILE}));
    shop->contested = test_texture(device, RGBA8({LARGE_SIDE, LARGE_SIDE}));
    shop->working = WORKERS;
    return shop;
}

// The application clears the target with its own command, and picks from it inside the frame.
static void render_frame(app *a, wtex_texture *target, uint8_t value) {
    size_t mark = test_mark();
    EXPECT_OK(wtex_texture_resize(target, TILE + value % 3, TILE));
    recording frame = record_begin(a, true);
    VkImage image = image_of(target);
    VkImageLayout resting = wtex_texture_vk_layout(target);
    const float level = (float)value / 255;
    transition(frame.commands, image, resting, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vkCmdClearColorImage(frame.commands, image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                         &(VkClearColorValue){{level, level, level, level}}, 1,
                         &(VkImageSubresourceRange){VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1});
    transition(frame.commands, image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, resting);
    wtex_readback *pick;
    EXPECT_OK(wtex_encoder_read(frame.encoder, AT(target), (wtex_extent){TILE, TILE},
                                WTEX_READ_BYTES, &pick));
    test_defer(release_readback, pick);
    EXPECT_OK(wtex_encoder_finish(frame.encoder, NULL));
    app_submit(a, frame.commands, value % 2 ? THROUGH_WTEX : AFTER_FLUSH);
    frame_end(frame.frame);
    uint8_t texels[TILE_BYTES];
    EXPECT_OK(wtex_readback_wait(pick, texels, sizeof texels));
    CHECK(all_bytes_are(texels, sizeof texels, value));
    test_unwind(mark);
}

TEST_LOOP(eight_threads_work_while_another_submits_frames, MODE_COUNT) {
    test_setup setup = setup_for((mode)_i);
    setup.origin = _i == LIKE_GPU ? TEST_IMPORTED : TEST_CREATED;
    wtex_device *device = test_private_device(&setup);
    app *a = app_start(device);
    wtex_texture *target = test_texture(device, RGBA8({TILE, TILE}));
    workshop *shop = workshop_on(device);
    shop->rounds = test_scaled(12);
    crew *all = crew_of(device, shop);
    crew_add(all, WORKERS, work);
    uint8_t value = 0;
    do // `a` has room for the fences of this many
        render_frame(a, target, ++value);
    while (shop->working && a->owned_count < COUNT_OF(a->owned));
    crew_join(all);
}

// ---- Destroying the device

static void work_until_lost(member *self) {
    workshop *shop = self->crew->shared;
    wtex_status status;
    do {
        status = play_round(self, false);
        shop->progress++;
    } while (status == WTEX_OK);
    HOLDS(self, status == WTEX_DEVICE_LOST);
    wtex_device_destroy(self->crew->device);
    HOLDS(self, !wtex_device_timeline(self->crew->device));
}

static void count_loss(void *user, wtex_lost_reason reason, const char *message) {
    (void)reason, (void)message;
    ++*(atomic_uint *)user;
}

TEST_LOOP(a_device_may_be_destroyed_under_running_calls, MODE_COUNT) {
    for (uint32_t round = test_scaled(2); round--;) {
        counted_heap *heap = test_alloc(sizeof *heap);
        atomic_uint *losses = test_alloc(sizeof *losses);
        size_t mark = test_mark();
        test_setup setup = setup_for((mode)_i);
        setup.desc.allocator = allocator_of(heap);
        setup.desc.on_lost = count_loss;
        setup.desc.user = losses;
        wtex_device *device = test_private_device(&setup);
        workshop *shop = workshop_on(device);
        crew *all = crew_of(device, shop);
        crew_add(all, WORKERS, work_until_lost);
        for (uint32_t enough = 1 + test_rng_below(test_random(), 12); shop->progress < enough;)
            sched_yield();
        wtex_device_destroy(device);
        crew_join(all);
        test_unwind(mark);
        CHECK_EQ(*losses, 1);
        CHECK_EQ(heap->blocks, 0);
    }
}

// ---- Callbacks

static _Thread_local member *current;
static _Thread_local unsigned depth, answers;

// The first error's callback causes a second, whose callback does a whole round of work.
static void work_in_callback(void *user, const wtex_error *error) {
    (void)user, (void)error;
    if (depth++)
        answers += WORKS(current, play_round(current, true));
    else
        HOLDS(current, wtex_wait(current->crew->device, UINT64_MAX, 0) > WTEX_PENDING);
    depth--;
}

static void cause_errors(member *self) {
    const workshop *shop = self->crew->shared;
    wtex_device *device = self->crew->device;
    const wtex_texture_copy outside = {shop->atlas, 0, {0, TILE}};
    const uint8_t texel[4] = {0};
    current = self;
    for (uint32_t i = 0; i < shop->rounds; i++) {
        // No other thread's error may land in this thread's scope, nor its own in a callback.
        wtex_error caught = {0};
        WORKS(self, wtex_push_error_scope(device, WTEX_VALIDATION_ERROR));
        if (i % 2)
            write_box(device, &outside, (wtex_extent){1, 1}, texel);
        WORKS(self, wtex_pop_error_scope(device, &caught));
        HOLDS(self, caught.status == (i % 2 ? WTEX_VALIDATION_ERROR : WTEX_OK));
        HOLDS(self,
              write_box(device, &outside, (wtex_extent){1, 1}, texel) == WTEX_VALIDATION_ERROR);
        HOLDS(self, answers == i + 1);
    }
}

TEST(error_callbacks_on_many_threads_call_back_into_wtex) {
    test_setup setup = test_default_setup();
    setup.desc.on_error = work_in_callback;
    wtex_device *device = test_private_device(&setup);
    workshop *shop = workshop_on(device);
    shop->rounds = test_scaled(4);
    crew *all = crew_of(device, shop);
    crew_add(all, WORKERS, cause_errors);
    crew_join(all);
}

typedef struct last_words {
    wtex_device *device;
    wtex_texture *texture;
    wtex_status write_status;
    unsigned losses;
} last_words;

static void destroy_in_callback(void *user, const wtex_error *error) {
    (void)error;
    wtex_device_destroy(((last_words *)user)->device);
}

static void release_in_callback(void *user, wtex_lost_reason reason, const char *message) {
    (void)reason, (void)message;
    last_words *words = user;
    words->losses++;
    words->write_status = write_box(words->device, AT(words->texture), (wtex_extent){1, 1}, words);
    wtex_texture_release(words->texture);
    wtex_device_release(words->device);
}

TEST(callbacks_may_destroy_and_free_the_device_of_the_call_that_ran_them) {
    counted_heap *heap = test_alloc(sizeof *heap);
    last_words *words = test_alloc(sizeof *words);
    test_setup setup = test_default_setup();
    setup.origin = TEST_CREATED;
    setup.desc.allocator = allocator_of(heap);
    setup.desc.on_error = destroy_in_callback;
    setup.desc.on_lost = release_in_callback;
    setup.desc.user = words;
    EXPECT_OK(test_device_open(&setup, &words->device, NULL));
    EXPECT_OK(wtex_texture_create(words->device, RGBA8({1, 1}), &words->texture));
    CHECK_EQ(wtex_texture_resize(words->texture, 0, 0), WTEX_VALIDATION_ERROR);
    CHECK_EQ(words->losses, 1);
    CHECK_EQ(words->write_status, WTEX_DEVICE_LOST);
    CHECK_EQ(heap->blocks, 0);
}
