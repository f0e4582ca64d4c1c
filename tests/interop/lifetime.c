// Destroying, releasing and resizing while the application's frames still use a texture.
#include "expect.h"

static uint64_t images(app *a) {
    return wtex_device_stats(a->device).images;
}

static uint64_t images_when_idle(app *a) {
    EXPECT_OK(wtex_wait_idle(a->device));
    return images(a);
}

typedef enum ending {
    DESTROY,
    RELEASE,
    RESIZE,
    ENDING_COUNT
} ending;

// A texture and a view that the case lets go of itself.
typedef struct victim {
    wtex_texture *texture;
    wtex_view *view;
    surface painted, sampled; // through the default view, and through `view`
} victim;

static void release_victim(void *object) {
    victim *v = object;
    wtex_view_release(v->view);
    wtex_texture_release(v->texture);
    v->view = NULL;
    v->texture = NULL;
}

static victim *new_victim(app *a) {
    victim *v = test_alloc(sizeof *v);
    test_defer(release_victim, v);
    wtex_texture_desc desc = small_desc();
    EXPECT_OK(wtex_texture_create(a->device, &desc, &v->texture));
    EXPECT_OK(wtex_view_create(v->texture, &(wtex_view_desc){.usage = WTEX_USAGE_TEXTURE_BINDING},
                               &v->view));
    v->painted = v->sampled = surface_of(v->texture, NULL);
    EXPECT_OK(wtex_view_vk_view(v->view, &v->sampled.view));
    return v;
}

// Gives the number of images that take its place.
static uint64_t end(victim *v, ending how) {
    if (how == DESTROY)
        wtex_texture_destroy(v->texture);
    else if (how == RELEASE)
        release_victim(v);
    else
        EXPECT_OK(wtex_texture_resize(v->texture, 3, 3));
    return how == RESIZE;
}

static texels use(app *a, VkCommandBuffer commands, const victim *v, uint32_t seed) {
    paint(a, commands, &v->painted, seed);
    return probe(a, commands, &v->sampled, PROBE_2D);
}

// Each of these is a chance for wtex to free something.
static void tempt(app *a) {
    uint64_t ticket = 0;
    EXPECT_OK(wtex_flush(a->device, &ticket));
    wtex_wait(a->device, ticket, 0);
    frame_end(frame_begin(a));
    wtex_device_trim(a->device);
}

// wtex has nothing unfinished of its own: the frames wait for a semaphore that it cannot see.
TEST_LOOP(frames_in_flight_keep_it, ENDING_COUNT *ROUTE_COUNT) {
    app *a = app_start(test_device());
    uint64_t baseline = images_when_idle(a);
    victim *v = new_victim(a);
    EXPECT_OK(wtex_wait_idle(a->device));
    app_hold_queue(a);
    texels seen[2];
    for (uint32_t i = 0; i < 2; i++) {
        VkCommandBuffer commands = app_begin(a);
        seen[i] = use(a, commands, v, i);
        app_submit(a, commands, (route)(_i % ROUTE_COUNT));
    }
    uint64_t successors = end(v, (ending)(_i / ROUTE_COUNT));
    tempt(a);
    CHECK_EQ(images(a), baseline + 1 + successors);

    app_let_queue_go(a);
    CHECK_EQ(images_when_idle(a), baseline + successors);
    CHECK_TEXELS(seen[0], pattern(0));
    CHECK_TEXELS(seen[1], pattern(1));
}

// The queue is idle. Of two frames that were open, the later one ends first; a third that opens
// afterwards has no say.
TEST_LOOP(open_frames_keep_it, ENDING_COUNT) {
    app *a = app_start(test_device());
    uint64_t baseline = images_when_idle(a);
    victim *v = new_victim(a);
    open_frame *earlier = frame_begin(a);
    open_frame *later = frame_begin(a);
    VkCommandBuffer commands = app_begin(a);
    texels seen = use(a, commands, v, 5);
    uint64_t successors = end(v, (ending)_i);
    frame_begin(a);
    frame_end(later);
    tempt(a);
    CHECK_EQ(images_when_idle(a), baseline + 1 + successors);

    app_hold_queue(a);
    app_submit(a, commands, UNANNOUNCED);
    frame_end(earlier);
    tempt(a);
    CHECK_EQ(images(a), baseline + 1 + successors);
    app_let_queue_go(a);
    CHECK_EQ(images_when_idle(a), baseline + successors);
    CHECK_TEXELS(seen, pattern(5));
}

TEST(a_released_view_outlives_the_frame_that_samples_it) {
    app *a = app_start(test_device());
    victim *v = new_victim(a);
    open_frame *frame = frame_begin(a);
    VkCommandBuffer commands = app_begin(a);
    texels seen = use(a, commands, v, 6);
    wtex_view_release(v->view);
    v->view = NULL;
    EXPECT_OK(wtex_wait_idle(a->device));
    tempt(a);
    app_run(a, commands, THROUGH_WTEX);
    frame_end(frame);
    CHECK_TEXELS(seen, pattern(6));
}

static int live_images;

static VKAPI_ATTR VkResult VKAPI_CALL create_image(VkDevice device, const VkImageCreateInfo *info,
                                                   const VkAllocationCallbacks *allocator,
                                                   VkImage *image) {
    live_images++;
    return TEST_NEXT(vkCreateImage)(device, info, allocator, image);
}

static VKAPI_ATTR void VKAPI_CALL destroy_image(VkDevice device, VkImage image,
                                                const VkAllocationCallbacks *allocator) {
    live_images -= image != VK_NULL_HANDLE;
    TEST_NEXT(vkDestroyImage)(device, image, allocator);
}

// A window being dragged, with two frames in flight. The application waits on its own fences and
// never on wtex.
TEST(resizing_in_every_frame_frees_as_it_goes) {
    TEST_INTERCEPT(vkCreateImage, create_image);
    TEST_INTERCEPT(vkDestroyImage, destroy_image);
    test_setup setup = test_default_setup();
    app *a = app_start(test_private_device(&setup));
    live_images = 0;
    wtex_texture *texture = small_texture(a);
    VkFence fences[2] = {VK_NULL_HANDLE, VK_NULL_HANDLE};
    texels seen[2];
    for (uint32_t i = 0; i < 16; i++) {
        if (fences[i % 2]) {
            app_wait(a, fences[i % 2]);
            CHECK_PAINTED(seen[i % 2], i - 2, 4);
        }
        open_frame *frame = frame_begin(a);
        EXPECT_OK(wtex_texture_resize(texture, 20 + i, 30 - i));
        surface target = surface_of(texture, NULL);
        VkCommandBuffer commands = app_begin(a);
        paint(a, commands, &target, i);
        seen[i % 2] = probe(a, commands, &target, PROBE_2D);
        fences[i % 2] = app_submit(a, commands, (route)(i / 2 % ROUTE_COUNT));
        frame_end(frame);
        CHECK_EQ(images(a), live_images);
        CHECK(live_images <= 4);
    }
    CHECK_EQ(images_when_idle(a), 1);
    CHECK_EQ(live_images, 1);
}
