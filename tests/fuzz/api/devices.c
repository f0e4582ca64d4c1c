// The devices, and the moves that concern a device as a whole.
#include "world.h"

#include <stdlib.h>
#include <string.h>

// Larger allocations are refused, which keeps an input quick and tests running out of memory.
#define MOST_BYTES (16U << 20)
// A trimmed device keeps itself, two planners, its lists of pipelines and render passes, six
// arrays of the queue and three of the transfers.
#define MOST_KEPT_BLOCKS 14

static wtex_vulkan_handles hosts[LASTING_DEVICES];
static int64_t live_blocks[LASTING_DEVICES + 1];
static bool mortal_alive;

static void *allocate(void *user, size_t size) {
    void *memory = size <= MOST_BYTES ? malloc(size) : NULL;
    *(int64_t *)user += memory != NULL;
    return memory;
}

static void deallocate(void *user, void *memory) {
    REQUIRE(memory);
    --*(int64_t *)user;
    free(memory);
}

static VKAPI_ATTR VkResult VKAPI_CALL allocate_memory(VkDevice device,
                                                      const VkMemoryAllocateInfo *info,
                                                      const VkAllocationCallbacks *callbacks,
                                                      VkDeviceMemory *memory) {
    return info->allocationSize > MOST_BYTES
               ? VK_ERROR_OUT_OF_DEVICE_MEMORY
               : TEST_NEXT(vkAllocateMemory)(device, info, callbacks, memory);
}

static void check_error(const wtex_error *error) {
    size_t length = strnlen(error->message, sizeof error->message);
    REQUIRE(error->status > WTEX_PENDING && length && length < sizeof error->message);
    if (error->status == WTEX_INTERNAL_ERROR && !strstr(error->message, "the driver has no such"))
        crash("%s", error->message);
}

static void on_error(void *user, const wtex_error *error) {
    (void)user;
    check_error(error);
}

static void on_lost(void *user, wtex_lost_reason reason, const char *message) {
    (void)user;
    if (reason != WTEX_LOST_DESTROYED)
        crash("A device was lost: %s", message);
}

static wtex_device_desc plain_desc(uint32_t device) {
    return (wtex_device_desc){.optional_features = WTEX_FEATURES_ALL,
                              .on_error = on_error,
                              .on_lost = on_lost,
                              .user = &live_blocks[device],
                              .allocator = {allocate, deallocate, &live_blocks[device]},
                              .tuning.staging_cap = 1U << 20};
}

void devices_close(void) {
    for (uint32_t i = 0; i < LASTING_DEVICES; i++) {
        test_device_close(world.devices[i]);
        world.devices[i] = NULL;
        REQUIRE(live_blocks[i] == 0);
    }
}

void devices_open(void) {
    TEST_INTERCEPT(vkAllocateMemory, allocate_memory);
    test_setup setups[LASTING_DEVICES] = {
        {plain_desc(0), TEST_CREATED, 0},
        {plain_desc(1), TEST_IMPORTED,
         TEST_NON_COHERENT | TEST_DISCRETE | TEST_NO_S8 | TEST_COARSE_QUEUE},
        {plain_desc(2), TEST_BASELINE, TEST_ALIGNED | TEST_NO_D24},
        {plain_desc(3), TEST_CREATED, TEST_DISCRETE | TEST_HOPPER}};
    setups[0].desc.best_limits = true;
    setups[1].desc.tuning = (wtex_tuning){.staging_cap = 1,
                                          .host_copy = WTEX_PATH_NEVER,
                                          .compute_copy = WTEX_PATH_ALWAYS,
                                          .draw_copy = WTEX_PATH_ALWAYS,
                                          .inline_write = WTEX_PATH_ALWAYS,
                                          .shader_convert = WTEX_PATH_ALWAYS,
                                          .transfer_queue = WTEX_PATH_ALWAYS,
                                          .bands = WTEX_PATH_ALWAYS};
    setups[2].desc.tuning.shader_convert = WTEX_PATH_ALWAYS;
    for (uint32_t i = 0; i < LASTING_DEVICES; i++) {
        wtex_error error;
        if (test_device_open(&setups[i], &world.devices[i], &error) != WTEX_OK)
            crash("No device: %s", error.message);
        hosts[i] = wtex_device_vulkan(world.devices[i]);
    }
}

bool device_alive(uint32_t device) {
    return device != MORTAL || mortal_alive;
}

const wtex_vulkan_handles *device_host(uint32_t device) {
    return &hosts[device == MORTAL ? 0 : device];
}

static void release_mortal(void) {
    wtex_device_release(world.devices[MORTAL]);
    world.devices[MORTAL] = NULL;
    mortal_alive = false;
}

void devices_settle(void) {
    release_mortal();
    REQUIRE(live_blocks[MORTAL] == 0);
    for (uint32_t i = 0; i < LASTING_DEVICES; i++) {
        wtex_device *device = world.devices[i];
        wtex_push_error_scope(device, WTEX_VALIDATION_ERROR);
        while (wtex_pop_error_scope(device, NULL) == WTEX_OK)
            continue;
        REQUIRE(wtex_wait_idle(device) == WTEX_OK);
        REQUIRE(vkQueueWaitIdle(hosts[i].queue) == VK_SUCCESS); // the application's own work
        wtex_device_trim(device);
        wtex_stats stats = wtex_device_stats(device);
        REQUIRE(!stats.images && !stats.staging_bytes && !stats.scratch_bytes);
        REQUIRE(!stats.used_bytes && wtex_wait_idle(device) == WTEX_OK); // frees a spare image
        REQUIRE(!wtex_device_stats(device).reserved_bytes);
        REQUIRE(live_blocks[i] <= MOST_KEPT_BLOCKS);
    }
}

static wtex_device_desc any_device_desc(void) {
    wtex_device_desc desc = plain_desc(MORTAL);
    desc.label = any_label();
    desc.adapter = hostile() ? any_label() : NULL;
    desc.adapter_index = near(0);
    desc.required_features = near(0);
    desc.optional_features = near(coin() ? below(WTEX_FEATURES_ALL) : WTEX_FEATURES_ALL);
    desc.required_limits = (wtex_limits){near(0), near(0), near(0), near(0), near64(0)};
    desc.best_limits = coin();
    desc.tuning = (wtex_tuning){near64(1U << 20), near(WTEX_ZERO), choice(3),
                                choice(3),        choice(3),       choice(3)};
    if (hostile())
        desc.allocator.free = NULL;
    return desc;
}

static void no_lock(void *user) {
    (void)user;
}

// It shares the first device's VkDevice, and may claim less than that enabled.
static wtex_status import_mortal(const wtex_device_desc *desc, wtex_error *error) {
    wtex_vulkan_import import = {.handles = hosts[0], .debug_utils = coin()};
    wtex_vulkan_handles *handles = &import.handles;
    handles->get_instance_proc_addr = OR_NULL(handles->get_instance_proc_addr);
    handles->instance = OR_NULL(handles->instance);
    handles->physical_device = OR_NULL(handles->physical_device);
    handles->device = OR_NULL(handles->device);
    handles->queue = OR_NULL(handles->queue);
    if (hostile())
        handles->queue_family = UINT32_MAX - below(1U << 20);

    wtex_vulkan_wishes wishes = {0};
    if (coin())
        accepted(wtex_vulkan_get_wishes(handles->get_instance_proc_addr, handles->instance,
                                        handles->physical_device, OR_NULL(&wishes), error));
    const VkPhysicalDeviceVulkan12Features features = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
        .pNext = wishes.next,
        .timelineSemaphore = !hostile()};
    const VkDeviceCreateInfo enabled = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                        .pNext = OR_NULL(&features),
                                        .enabledExtensionCount = wishes.extension_count,
                                        .ppEnabledExtensionNames = wishes.extensions,
                                        .pEnabledFeatures = OR_NULL(&wishes.features)};
    VkPhysicalDeviceFeatures2 merged = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
    wtex_vulkan_wishes copy = wishes;
    wtex_vulkan_merge_wishes(OR_NULL(&copy), OR_NULL(&merged));
    import.enabled = coin() ? OR_NULL(&enabled) : NULL;
    import.features = OR_NULL(&merged);
    import.extension_count = wishes.extension_count;
    import.extensions = OR_NULL(copy.extensions);
    import.single_threaded = coin();
    import.lock_queue = import.single_threaded || hostile() ? NULL : no_lock;
    import.unlock_queue = import.single_threaded || hostile() ? NULL : no_lock;
    return wtex_device_import(desc, OR_NULL(&import), OR_NULL(&world.devices[MORTAL]), error);
}

// A VkDevice of its own is slow to make, and no object is made on it.
static void create_and_release(const wtex_device_desc *desc) {
    wtex_device *device = NULL;
    wtex_error error;
    wtex_status status =
        coin() ? wtex_device_create(OR_NULL(desc), OR_NULL(&device), OR_NULL(&error))
               : wtex_device_create_with_loader(
                     OR_NULL(desc), hostile() ? NULL : vkGetInstanceProcAddr, &device, &error);
    REQUIRE((status == WTEX_OK) == (device != NULL));
    wtex_device_release(device);

    uint32_t capacity = below(3), count;
    caller_memory list = caller_memory_of(capacity * sizeof(wtex_adapter_info), 0);
    if (list.size >= capacity * sizeof(wtex_adapter_info))
        accepted(wtex_list_adapters(list.data, capacity, OR_NULL(&count), OR_NULL(&error)));
}

void move_change_device(void) {
    switch (below(4)) {
    case 0:
        world.home = below(LASTING_DEVICES);
        furnish_home();
        break;
    case 1:
        release_mortal();
        break;
    case 2:
        wtex_device_destroy(world.devices[MORTAL]);
        mortal_alive = false;
        break;
    default:
        // Once for each input: the objects of an earlier one would pass for the new device's.
        if (world.devices[MORTAL] || live_blocks[MORTAL])
            break;
        wtex_device_desc desc = any_device_desc();
        wtex_error error = {0};
        if (hostile()) {
            create_and_release(&desc);
        } else if (import_mortal(&desc, OR_NULL(&error)) == WTEX_OK) {
            world.home = MORTAL;
            mortal_alive = true;
            furnish_home();
        }
        if (error.status != WTEX_OK)
            check_error(&error);
    }
}

void move_use_scopes(void) {
    wtex_error error = {0};
    if (coin())
        accepted(wtex_push_error_scope(any_device(), WTEX_VALIDATION_ERROR + choice(3)));
    else if (accepted(wtex_pop_error_scope(any_device(), OR_NULL(&error))) && error.status)
        check_error(&error);
}

void move_use_queue(void) {
    wtex_device *device = any_device();
    const VkSubmitInfo empty[2] = {{VK_STRUCTURE_TYPE_SUBMIT_INFO},
                                   {VK_STRUCTURE_TYPE_SUBMIT_INFO}};
    uint64_t ticket = 0;
    accepted(coin() ? wtex_flush(device, OR_NULL(&ticket))
                    : wtex_submit_vulkan(device, below(3), OR_NULL(empty), VK_NULL_HANDLE,
                                         OR_NULL(&ticket)));
    if (coin())
        accepted(wtex_submit_vulkan2(device, below(2),
                                     OR_NULL(&(VkSubmitInfo2){VK_STRUCTURE_TYPE_SUBMIT_INFO_2}),
                                     VK_NULL_HANDLE, OR_NULL(&ticket)));
    accepted(wtex_wait(device, near64(ticket), near64(coin() ? 0 : WTEX_FOREVER)));
    if (coin())
        accepted(wtex_wait_idle(device));
    if (coin())
        wtex_device_trim(device);
    wtex_lock_queue(device);
    wtex_unlock_queue(device);
}

// The calls that only answer a question.
void move_ask(void) {
    wtex_device *device = any_device();
    wtex_format format = choice(WTEX_FORMAT_LAST + 1);
    wtex_device_adapter(device);
    wtex_device_features(device);
    wtex_device_limits(device);
    wtex_device_stats(device);
    wtex_device_vulkan(device);
    wtex_device_timeline(device);
    wtex_device_vk_format(device, format);
    wtex_format_block(format, choice(4));
    wtex_format_from_name(coin() ? wtex_format_name(format) : any_label());
    wtex_feature_name(near(1U << below(16)));
    REQUIRE(wtex_status_name(choice(WTEX_UNAVAILABLE + 1)));
    REQUIRE(wtex_full_mip_count(choice(4), (wtex_extent){near(8), near(8), near(8)}) <= 32);

    wtex_texture *texture = ANY(textures);
    wtex_texture_desc desc = wtex_texture_describe(texture);
    REQUIRE(wtex_texture_width(texture) == desc.size.width);
    REQUIRE(wtex_texture_height(texture) == desc.size.height);
    REQUIRE(wtex_texture_format(texture) == desc.format);
    wtex_default_usage(device, OR_NULL(&desc));
    wtex_texture_generation(texture);
    wtex_texture_vk_layout(texture);
    wtex_texture_vk_format(texture);
    wtex_buffer_map_state(ANY(buffers));
    wtex_readback_extent(ANY(readbacks));
}
