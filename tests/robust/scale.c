// Very many operations, and sizes past the limits.
#include "common.h"

// ---- Many operations

static atomic_llong memory_objects, creations;

static VKAPI_ATTR VkResult VKAPI_CALL count_allocation(VkDevice device,
                                                       const VkMemoryAllocateInfo *info,
                                                       const VkAllocationCallbacks *callbacks,
                                                       VkDeviceMemory *memory) {
    memory_objects++;
    creations++;
    return TEST_NEXT(vkAllocateMemory)(device, info, callbacks, memory);
}

static VKAPI_ATTR void VKAPI_CALL count_free(VkDevice device, VkDeviceMemory memory,
                                             const VkAllocationCallbacks *callbacks) {
    memory_objects -= memory != VK_NULL_HANDLE;
    TEST_NEXT(vkFreeMemory)(device, memory, callbacks);
}

static VKAPI_ATTR VkResult VKAPI_CALL count_image(VkDevice device, const VkImageCreateInfo *info,
                                                  const VkAllocationCallbacks *callbacks,
                                                  VkImage *image) {
    creations++;
    return TEST_NEXT(vkCreateImage)(device, info, callbacks, image);
}

static wtex_device *counted_device(test_setup setup, counted_heap *heap) {
    TEST_INTERCEPT(vkAllocateMemory, count_allocation);
    TEST_INTERCEPT(vkFreeMemory, count_free);
    TEST_INTERCEPT(vkCreateImage, count_image);
    setup.desc.allocator = allocator_of(heap);
    return test_private_device(&setup);
}

#define TILES 64U
// At least this many calls of wtex.
#define CALLS_PER_FRAME (3 * TILES + 20)

// What an engine does each frame. Nothing of it is meant to last.
static void play_frame(wtex_device *device, wtex_texture *atlas, wtex_buffer *uniforms,
                       uint32_t number) {
    size_t mark = test_mark();
    wtex_frame *frame;
    EXPECT_OK(wtex_frame_begin(device, &frame));
    wtex_texture *scratch = test_texture(device, RGBA8({16, 16}, .label = "scratch"));
    EXPECT_OK(wtex_texture_resize(scratch, 2 * TILES, 2 + number % 7));
    VkImageView view;
    EXPECT_OK(wtex_view_vk_view(test_view(scratch, NULL), &view));
    wtex_encoder *encoder = test_encoder(device);
    EXPECT_OK(wtex_clear_attachment(encoder, &(wtex_attachment){scratch}, NULL));
    const wtex_extent size = {2, 2};
    const uint32_t texels[4] = {number, ~number, number * 3, 7};
    for (uint32_t i = 0; i < TILES; i++) {
        const wtex_origin at = {2 * i, number % 8 * 2};
        EXPECT_OK(write_box(device, AT(atlas, 0, at), size, texels));
        EXPECT_OK(wtex_write_buffer(device, uniforms, 16ULL * i, texels, sizeof texels));
        EXPECT_OK(
            wtex_copy_texture_to_texture(encoder, AT(atlas, 0, at), AT(scratch, 0, {at.x}), size));
    }
    test_submit(device, encoder);
    EXPECT_OK(wtex_push_error_scope(device, WTEX_VALIDATION_ERROR));
    CHECK_EQ(wtex_texture_resize(scratch, 0, 0), WTEX_VALIDATION_ERROR);
    EXPECT_OK(wtex_pop_error_scope(device, NULL));
    wtex_readback *pick;
    EXPECT_OK(wtex_read_texture_async(device, AT(scratch, 0, {number % TILES * 2}), size,
                                      WTEX_READ_BYTES, &pick));
    wtex_texture_destroy(scratch);
    EXPECT_OK(wtex_frame_end(frame, NULL));
    test_defer(release_readback, pick);
    uint32_t got[4];
    EXPECT_OK(wtex_readback_wait(pick, got, sizeof got));
    CHECK_BYTES(got, texels, sizeof got);
    test_unwind(mark);
}

// WTEX_TEST_SCALE=50 makes it a million calls in each mode. It never trims, and never waits for
// idle.
TEST_LOOP(memory_stays_flat_over_many_operations, MODE_COUNT) {
    const uint32_t warm_up = 16, frames = test_scaled(20000) / CALLS_PER_FRAME + 1;
    counted_heap *heap = test_alloc(sizeof *heap);
    wtex_device *device = counted_device(setup_for((mode)_i), heap);
    wtex_texture *atlas = test_texture(device, RGBA8({2 * TILES, 16}));
    wtex_buffer *uniforms = test_buffer(device, 16ULL * TILES, BUFFER_COPY_BOTH);
    long long bytes = 0, objects = 0;
    for (uint32_t number = 0; number < warm_up + frames; number++) {
        if (number == warm_up) {
            bytes = heap->peak_bytes;
            objects = memory_objects;
        }
        play_frame(device, atlas, uniforms, number);
        wtex_stats stats = wtex_device_stats(device);
        CHECK(stats.images <= 3 && stats.staging_bytes <= 2U << 20 && !stats.scratch_bytes);
    }
    // The device's pace decides whether a few objects of the last frame are still there.
    CHECK_MSG(heap->peak_bytes <= bytes + 4096, "the heap grew from %lld to %lld bytes", bytes,
              (long long)heap->peak_bytes);
    CHECK(memory_objects <= objects + 1);
}

// ---- Sizes past the limits

static void refuse_texture(wtex_device *device, const wtex_texture_desc *desc, wtex_status want) {
    wtex_texture *texture;
    wtex_status status = wtex_texture_create(device, desc, &texture);
    wtex_texture_release(texture);
    EXPECT_ERROR(status, want);
}

static void refuse_buffer(wtex_device *device, uint64_t size, bool mapped, wtex_status want) {
    wtex_buffer *buffer;
    wtex_status status = wtex_buffer_create(
        device, &(wtex_buffer_desc){NULL, size, BUFFER_COPY_BOTH, mapped}, &buffer);
    wtex_buffer_release(buffer);
    EXPECT_ERROR(status, want);
}

TEST(a_size_past_the_limits_is_refused_without_allocating) {
    counted_heap *heap = test_alloc(sizeof *heap);
    test_setup setup = test_default_setup();
    setup.desc.best_limits = true;
    wtex_device *device = counted_device(setup, heap);
    const wtex_limits limits = wtex_device_limits(device);
    const uint32_t side = limits.max_texture_dimension_2d, layers = limits.max_texture_array_layers;
    wtex_texture *texture = test_texture(device, RGBA8({4, 4}));
    wtex_buffer *buffer = test_buffer(device, 16, BUFFER_COPY_BOTH);
    const long long bytes = heap->bytes, created = creations;
    heap->peak_bytes = bytes;

    const wtex_extent sizes[] = {{side + 1, 1},
                                 {1, side + 1},
                                 {1, 1, layers + 1},
                                 {65536, 65536, 65536},
                                 {UINT32_MAX, UINT32_MAX, UINT32_MAX}};
    uint8_t few[16] = {0};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        test_context("size %zu", i);
        const wtex_extent size = sizes[i];
        wtex_readback *readback;
        refuse_texture(device, RGBA8(size), WTEX_VALIDATION_ERROR);
        if (i != 2)
            EXPECT_ERROR(wtex_texture_resize(texture, size.width, size.height),
                         WTEX_VALIDATION_ERROR);
        EXPECT_ERROR(wtex_write_texture(device, AT(texture), few, SIZE_MAX,
                                        &(wtex_data_layout){0, 1U << 31, 1U << 31}, size),
                     WTEX_VALIDATION_ERROR);
        EXPECT_ERROR(
            wtex_read_texture_async(device, AT(texture), size, WTEX_READ_FLOATS, &readback),
            WTEX_VALIDATION_ERROR);
    }
    test_context("buffers");
    refuse_buffer(device, limits.max_buffer_size + 1, false, WTEX_VALIDATION_ERROR);
    refuse_buffer(device, UINT64_MAX - 3, true, WTEX_RANGE_ERROR);
    EXPECT_ERROR(wtex_write_buffer(device, buffer, 8, few, SIZE_MAX - 3), WTEX_VALIDATION_ERROR);

    test_context("within the limits, but larger than any adapter");
    refuse_texture(
        device,
        &(wtex_texture_desc){NULL, {side, side, layers}, WTEX_FORMAT_RGBA32_FLOAT, COPY_BOTH},
        WTEX_OUT_OF_MEMORY);
    CHECK_EQ(creations, created);
    CHECK(heap->peak_bytes - bytes < 16384); // an invalid object, or a word for each layer
}
