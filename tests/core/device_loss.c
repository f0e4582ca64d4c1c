// The end of a device: destroyed, lost or released.
#include "calls.h"

typedef struct mourner {
    int calls;
    wtex_lost_reason reason;
    bool had_message;
} mourner;

static void on_lost(void *user, wtex_lost_reason reason, const char *message) {
    mourner *self = user;
    *self = (mourner){self->calls + 1, reason, message && *message};
}

// A device with one of each kind of object, in use.
typedef struct scene {
    mourner lost;
    wtex_device *device;
    twin *texture;
    twin_buffer *mapped, *mapping;
    wtex_view *view;
    wtex_encoder *encoder;
    wtex_commands *commands;
    twin_read *read;
} scene;

static void fill_scene(scene *all) {
    all->texture =
        twin_new(all->device, (wtex_texture_desc){.size = {8, 8}, .usage = TARGET_USAGE});
    expose(all->texture);
    all->mapped = twin_buffer_new(all->device, 64, BUFFER_WRITE_USAGE);
    all->mapping = twin_buffer_new(all->device, 64, BUFFER_READ_USAGE);
    all->view = test_view(all->texture->handle, NULL);
    all->encoder = test_encoder(all->device);
    twin_encode(all->encoder, &(command){DISCARD, .to = {all->texture}});
    all->commands = recorded(&(command){DISCARD, .to = {all->texture}});
    EXPECT_OK(wtex_buffer_map(all->mapped->handle, WTEX_MAP_WRITE, 0, 64));
    EXPECT_OK(wtex_buffer_map_async(all->mapping->handle, WTEX_MAP_READ, 0, 64));
    all->read = twin_read_start(AT(all->texture), EXTENT(8, 8));
    twin_fill(all->texture);
}

static scene *new_scene(void) {
    scene *all = test_alloc(sizeof *all);
    test_setup setup = test_default_setup();
    setup.desc.on_lost = on_lost;
    setup.desc.user = &all->lost;
    all->device = test_private_device(&setup);
    fill_scene(all);
    return all;
}

// No call raises an error, even one that breaks a rule.
static void check_lost(scene *all, wtex_lost_reason reason) {
    wtex_device *device = all->device;
    uint8_t data[256];
    wtex_error error;
    EXPECT_OK(wtex_push_error_scope(device, WTEX_VALIDATION_ERROR));
    CHECK_EQ(try_write(AT(all->texture), 4, LAYOUT(0), EXTENT(1, 1)), WTEX_DEVICE_LOST);
    CHECK_EQ(try_write(AT(all->texture), 4, LAYOUT(0), EXTENT(9, 1)), WTEX_DEVICE_LOST);
    CHECK_EQ(wtex_texture_read(all->texture->handle, data, sizeof data), WTEX_DEVICE_LOST);
    CHECK_EQ(wtex_readback_wait(all->read->readback, data, sizeof data), WTEX_DEVICE_LOST);
    CHECK_EQ(wtex_readback_poll(all->read->readback, data, sizeof data), WTEX_DEVICE_LOST);
    CHECK_EQ(wtex_buffer_map_wait(all->mapping->handle, WTEX_FOREVER), WTEX_DEVICE_LOST);
    CHECK_EQ(wtex_texture_resize(all->texture->handle, 2, 2), WTEX_DEVICE_LOST);
    CHECK_EQ(wtex_submit(device, 1, &all->commands), WTEX_DEVICE_LOST);
    CHECK_EQ(wtex_flush(device, NULL), WTEX_DEVICE_LOST);
    CHECK_EQ(wtex_wait_idle(device), WTEX_DEVICE_LOST);
    VkImageView view = VK_NULL_HANDLE;
    CHECK(wtex_view_vk_view(all->view, &view) == WTEX_DEVICE_LOST && !view);
    wtex_commands *commands = NULL;
    CHECK_EQ(wtex_encoder_finish(all->encoder, &commands), WTEX_DEVICE_LOST);
    wtex_commands_release(commands);
    wtex_texture *texture = NULL;
    CHECK(wtex_texture_create(device, &all->texture->desc, &texture) == WTEX_DEVICE_LOST &&
          texture);
    wtex_texture_release(texture);
    wtex_device_trim(device);
    EXPECT_OK(wtex_pop_error_scope(device, &error));
    CHECK_EQ(error.status, WTEX_OK);

    CHECK_EQ(wtex_texture_width(all->texture->handle), 8);
    wtex_device_destroy(device);
    CHECK(all->lost.calls == 1 && all->lost.reason == reason && all->lost.had_message);
    CHECK_EQ(wtex_buffer_map_state(all->mapped->handle), WTEX_MAP_STATE_UNMAPPED);
    CHECK(!wtex_device_vulkan(device).device);
    const wtex_stats stats = wtex_device_stats(device);
    CHECK(stats.images == 0 && stats.staging_bytes == 0 && stats.scratch_bytes == 0);
}

TEST(a_destroyed_device_is_lost_and_its_handles_stay_valid) {
    scene *all = new_scene();
    wtex_device_destroy(all->device);
    check_lost(all, WTEX_LOST_DESTROYED);
}

static bool losing;
static VkQueue real_queue; // a transfer queue may be a simulated one

// The work is finished first, since the driver itself has lost nothing.
static VKAPI_ATTR VkResult VKAPI_CALL submit_or_lose(VkQueue queue, uint32_t count,
                                                     const VkSubmitInfo *submits, VkFence fence) {
    if (!losing)
        return TEST_NEXT(vkQueueSubmit)(queue, count, submits, fence);
    vkQueueWaitIdle(real_queue);
    return VK_ERROR_DEVICE_LOST;
}

TEST(a_device_that_the_driver_loses_says_so_once) {
    losing = false;
    TEST_INTERCEPT(vkQueueSubmit, submit_or_lose);
    scene *all = new_scene();
    real_queue = wtex_device_vulkan(all->device).queue;
    losing = true;
    CHECK_EQ(wtex_flush(all->device, NULL), WTEX_DEVICE_LOST);
    CHECK_EQ(all->lost.calls, 1);
    check_lost(all, WTEX_LOST_UNKNOWN);
}

TEST(objects_may_be_released_after_their_device) {
    const test_setup setup = test_default_setup();
    scene all = {0};
    EXPECT_OK(test_device_open(&setup, &all.device, NULL));
    fill_scene(&all);
    test_device_close(all.device);
    uint8_t data[256];
    CHECK_EQ(wtex_texture_read(all.texture->handle, data, sizeof data), WTEX_DEVICE_LOST);
    capture_stderr();
    CHECK(wtex_texture_read(all.texture->handle, NULL, 1) != WTEX_OK);
    CHECK(!test_take_error(NULL)); // no callback runs any more
}
