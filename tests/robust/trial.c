#include "trial.h"

#include <string.h>

#define WITNESS_SIDE 8U
#define WITNESS_BYTES ((size_t)WITNESS_SIDE * WITNESS_SIDE * 4)

static struct {
    series *all;
    stage stage;
    counted_heap heap;
    bool learning; // the contents before each step
    uint32_t step;
    const char *step_text;
    bool may_absorb, fired_before, reported, lost;
    uint64_t observed;
    unsigned losses;
} trial;

static uint64_t digest(uint64_t sum, const void *data, size_t size) {
    for (size_t at = 0; at < size; at += 8) {
        uint64_t word = 0;
        memcpy(&word, (const uint8_t *)data + at, size - at < 8 ? size - at : 8);
        sum = (sum ^ word) * 0x9E3779B97F4A7C15U;
        sum ^= sum >> 29;
    }
    return sum + size;
}

void observe(const void *data, size_t size) {
    trial.observed = digest(trial.observed, data, size);
}

static uint64_t digest_texture(uint64_t sum, wtex_texture *texture) {
    const stage *s = &trial.stage;
    wtex_texture_desc desc = wtex_texture_describe(texture);
    if (desc.format != WTEX_FORMAT_RGBA8_UNORM || desc.sample_count > 1 ||
        !wtex_texture_vk_format(texture))
        return sum;
    size_t size = (size_t)desc.size.width * desc.size.height * desc.size.depth_or_array_layers * 4;
    uint8_t *texels = test_alloc(size);
    EXPECT_OK(wtex_read_texture(s->device, AT(texture), desc.size, WTEX_READ_BYTES, texels, size));
    return digest(sum, texels, size);
}

static uint64_t digest_buffer(uint64_t sum, wtex_buffer *buffer) {
    const stage *s = &trial.stage;
    wtex_buffer_desc desc = wtex_buffer_describe(buffer);
    if (!(desc.usage & WTEX_BUFFER_USAGE_COPY_SRC) ||
        wtex_buffer_map_state(buffer) != WTEX_MAP_STATE_UNMAPPED)
        return sum;
    wtex_buffer *copy = test_buffer(s->device, desc.size, BUFFER_READ_BACK);
    wtex_encoder *encoder = test_encoder(s->device);
    if (wtex_copy_buffer_to_buffer(encoder, buffer, 0, copy, 0, desc.size) != WTEX_OK)
        return sum; // it is the invalid one that a failed create gave
    test_submit(s->device, encoder);
    EXPECT_OK(wtex_buffer_map(copy, WTEX_MAP_READ, 0, WTEX_WHOLE_SIZE));
    void *data;
    EXPECT_OK(wtex_buffer_mapped_range(copy, 0, WTEX_WHOLE_SIZE, &data));
    return digest(sum, data, (size_t)desc.size);
}

// Of the RGBA8 textures, and of the buffers that can be copied from.
static uint64_t digest_contents(void) {
    size_t mark = test_mark();
    uint64_t sum = 0;
    for (size_t i = 0; i < COUNT_OF(trial.stage.textures); i++)
        sum = digest_texture(sum, trial.stage.textures[i]);
    for (size_t i = 0; i < COUNT_OF(trial.stage.buffers); i++)
        sum = digest_buffer(sum, trial.stage.buffers[i]);
    test_unwind(mark);
    return sum;
}

void step_begin(const char *text, bool may_absorb) {
    CHECK(trial.step < COUNT_OF(trial.all->contents));
    if (trial.learning)
        trial.all->contents[trial.step] = digest_contents();
    trial.step_text = text;
    trial.may_absorb = may_absorb;
    trial.fired_before = faults.fired;
    faults.armed = true;
}

// Failures that wtex or VMA may get round in any call.
static bool always_absorbable(point_name name) {
    switch (name) {
    case POINT_vkSetDebugUtilsObjectNameEXT:              // the object works unnamed
    case POINT_vkGetPhysicalDeviceImageFormatProperties2: // the image does without a fast path
    case POINT_vkGetSemaphoreCounterValue:                // the work counts as unfinished
    case POINT_vkFlushMappedMemoryRanges:                 // the submit does it again
    case POINT_vkCopyMemoryToImageEXT:                    // the queue does it instead
    case POINT_vkCopyImageToMemoryEXT:
    case POINT_vkTransitionImageLayoutEXT:
        return true;
    case POINT_vkAllocateMemory: // a smaller block, another type, or again after freeing some
    case POINT_vkMapMemory:
    case POINT_vkCreateBuffer:
    case POINT_vkCreateImage:
    case POINT_vkBindBufferMemory:
    case POINT_vkBindImageMemory:
        return faults.kind == ONE_REFUSAL;
    default:
        return false;
    }
}

wtex_status step_end(wtex_status status) {
    bool hit = faults.fired && !trial.fired_before;
    uint32_t step = trial.step++;
    faults.armed = false;
    faults.failing &= faults.kind == LOSS;
    if (status == WTEX_OK) {
        CHECK_MSG(!hit || trial.may_absorb || always_absorbable(faults.names[faults.target]),
                  "%s hid the failure", trial.step_text);
        return status;
    }
    trial.reported = true;
    if (faults.kind == LOSS) {
        CHECK_MSG(faults.fired && status == WTEX_DEVICE_LOST, "%s gave %s", trial.step_text,
                  wtex_status_name(status));
        return status;
    }
    wtex_error error = {0};
    test_take_error(&error);
    CHECK_MSG(hit && status == WTEX_OUT_OF_MEMORY && error.status == status, "%s gave %s: %s",
              trial.step_text, wtex_status_name(status), error.message);
    // After one refusal the retry comes at once, with nothing between to put things right.
    if (faults.kind == EXHAUSTION)
        CHECK_MSG(digest_contents() == trial.all->contents[step],
                  "%s failed, but changed or lost contents", trial.step_text);
    return status;
}

// What the device held before the scene began.
typedef struct witnesses {
    wtex_texture *submitted, *batched;
    wtex_buffer *mapping;
    wtex_readback *reading;
} witnesses;

static witnesses make_witnesses(const stage *s) {
    const wtex_extent size = {WITNESS_SIDE, WITNESS_SIDE};
    // No shader copies into sRGB, which leaves the building of pipelines to the scene.
    const wtex_texture_desc desc = {NULL, size, WTEX_FORMAT_RGBA8_UNORM_SRGB, COPY_BOTH};
    witnesses made = {test_texture(s->device, &desc), test_texture(s->device, &desc),
                      test_buffer(s->device, WITNESS_BYTES, BUFFER_READ_BACK)};
    EXPECT_OK(write_box(s->device, AT(made.submitted), size, s->bytes));
    EXPECT_OK(wtex_write_buffer(s->device, made.mapping, 0, s->bytes, WITNESS_BYTES));
    image_of(made.batched); // so that no host copy can spare its write the batch
    EXPECT_OK(wtex_texture_read_async(made.submitted, WTEX_READ_BYTES, &made.reading));
    test_defer(release_readback, made.reading);
    EXPECT_OK(wtex_buffer_map_async(made.mapping, WTEX_MAP_READ, 0, WTEX_WHOLE_SIZE));
    EXPECT_OK(write_box(s->device, AT(made.batched), size, s->bytes));
    return made;
}

static void check_intact(const stage *s, const witnesses *before) {
    uint8_t got[3][WITNESS_BYTES];
    EXPECT_OK(wtex_readback_wait(before->reading, got[0], WITNESS_BYTES));
    EXPECT_OK(wtex_texture_read(before->submitted, got[1], WITNESS_BYTES));
    EXPECT_OK(wtex_texture_read(before->batched, got[2], WITNESS_BYTES));
    for (size_t i = 0; i < COUNT_OF(got); i++)
        CHECK_BYTES(got[i], s->bytes, WITNESS_BYTES);
    void *mapped;
    EXPECT_OK(wtex_buffer_map_wait(before->mapping, WTEX_FOREVER));
    EXPECT_OK(wtex_buffer_mapped_range(before->mapping, 0, WTEX_WHOLE_SIZE, &mapped));
    CHECK_BYTES(mapped, s->bytes, WITNESS_BYTES);
}

static void check_lost(const stage *s, const witnesses *before) {
    CHECK_EQ(trial.losses, 1);
    memset(s->out, 0x55, WITNESS_BYTES);
    CHECK_EQ(wtex_readback_poll(before->reading, s->out, WITNESS_BYTES), WTEX_DEVICE_LOST);
    CHECK_EQ(wtex_readback_wait(before->reading, s->out, WITNESS_BYTES), WTEX_DEVICE_LOST);
    CHECK_EQ(wtex_texture_read(before->submitted, s->out, WITNESS_BYTES), WTEX_DEVICE_LOST);
    CHECK(all_bytes_are(s->out, WITNESS_BYTES, 0x55));
    CHECK_EQ(wtex_buffer_map_wait(before->mapping, WTEX_FOREVER), WTEX_DEVICE_LOST);
    CHECK_EQ(wtex_buffer_map_state(before->mapping), WTEX_MAP_STATE_UNMAPPED);
    CHECK_EQ(wtex_wait_idle(s->device), WTEX_DEVICE_LOST);
}

static void on_lost(void *user, wtex_lost_reason reason, const char *message) {
    (void)user, (void)message;
    trial.losses++;
    trial.lost = reason == WTEX_LOST_UNKNOWN;
}

static void clear_stage(void *unused) {
    (void)unused;
    stage *s = &trial.stage;
    faults.armed = false;
    faults.failing &= faults.kind == LOSS;
    if (s->frame)
        wtex_frame_end(s->frame, NULL);
    wtex_encoder_release(s->encoder);
    wtex_readback_release(s->readback);
    wtex_reservation_release(s->reservation);
    for (size_t i = 0; i < COUNT_OF(s->commands); i++)
        wtex_commands_release(s->commands[i]);
    for (size_t i = 0; i < COUNT_OF(s->views); i++)
        wtex_view_release(s->views[i]);
    for (size_t i = 0; i < COUNT_OF(s->buffers); i++)
        wtex_buffer_release(s->buffers[i]);
    for (size_t i = 0; i < COUNT_OF(s->textures); i++)
        wtex_texture_release(s->textures[i]);
    wtex_device_release(s->device);
}

wtex_status series_import(const series *all, const wtex_device_desc *desc, wtex_device **device,
                          wtex_error *error) {
    wtex_vulkan_import import = {
        .handles = wtex_device_vulkan(all->host), .debug_utils = true, .single_threaded = true};
    wtex_vulkan_wishes wishes;
    *device = NULL;
    wtex_status status =
        wtex_vulkan_get_wishes(import.handles.get_instance_proc_addr, import.handles.instance,
                               import.handles.physical_device, &wishes, error);
    if (status != WTEX_OK)
        return status;
    const VkPhysicalDeviceVulkan12Features features = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
        .pNext = wishes.next,
        .timelineSemaphore = VK_TRUE};
    import.enabled = &(VkDeviceCreateInfo){.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                           .pNext = &features,
                                           .enabledExtensionCount = wishes.extension_count,
                                           .ppEnabledExtensionNames = wishes.extensions,
                                           .pEnabledFeatures = &wishes.features};
    if (all->setup.desc.tuning.transfer_queue != WTEX_PATH_NEVER)
        import.transfer_queue = test_transfer_queue(&import.handles, wishes.transfer_queue_family);
    import.transfer_queue_family = wishes.transfer_queue_family;
    return wtex_device_import(desc, &import, device, error);
}

static void play(series *all, uint32_t point, fault_kind kind, bool learning) {
    size_t mark = test_mark();
    memset(&trial, 0, sizeof trial);
    trial.all = all;
    trial.learning = learning;
    trial.heap.refuses = inject_allocation;
    stage *s = &trial.stage;
    *s = all->blank;
    s->application = app_start(all->host);
    inject_reset(point, kind);
    wtex_device_desc desc = all->setup.desc;
    desc.allocator = allocator_of(&trial.heap);
    desc.on_error = test_on_error;
    desc.on_lost = on_lost;
    EXPECT_OK(series_import(all, &desc, &s->device, NULL));
    test_defer(clear_stage, NULL);

    witnesses before = make_witnesses(s);
    all->scene->play(s);
    CHECK_MSG(faults.fired == (point != NO_POINT), "the scene met other points this time");
    if (kind == LOSS)
        check_lost(s, &before);
    else
        check_intact(s, &before);
    if (point == NO_POINT)
        all->stats = wtex_device_stats(s->device);
    test_unwind(mark);
    CHECK_EQ(trial.heap.blocks, 0);
    CHECK_EQ(trial.losses, 1);
    CHECK_EQ(trial.lost, kind == LOSS);
    CHECK(!test_take_error(NULL));
}

series *series_open(mode paths) {
    series *all = test_alloc(sizeof *all);
    all->setup = setup_for(paths);
    all->setup.origin = TEST_CREATED;       // which enables all of wtex's wishes
    all->setup.hardware |= TEST_SMALL_HEAP; // so that each trial has little new memory to dirty
    inject_install();
    all->host = test_private_device(&all->setup);
    all->blank = (stage){.bytes = test_random_bytes(SCENE_BYTES), .out = test_alloc(SCENE_BYTES)};
    return all;
}

void series_learn(series *all, const scene *next) {
    test_context("%s, with no fault", next->name);
    all->scene = next;
    play(all, NO_POINT, ONE_REFUSAL, true);
    all->observed = trial.observed;
    play(all, NO_POINT, ONE_REFUSAL, false);
    CHECK(trial.observed && trial.observed == all->observed);
    CHECK(faults.count < MOST_POINTS);
    all->point_count = faults.count;
    memcpy(all->points, faults.names, sizeof all->points);
}

bool trial_run(series *all, uint32_t point, fault_kind kind) {
    static const char *const kinds[] = {"one refusal", "exhaustion", "loss"};
    test_context("%s, %s at point %u, %s", all->scene->name, kinds[kind], point,
                 point_text(all->points[point]));
    play(all, point, kind, false);
    CHECK_EQ(faults.names[point], all->points[point]);
    CHECK_MSG(kind == LOSS || trial.observed == all->observed, "the scene read other bytes");
    return !trial.reported;
}
