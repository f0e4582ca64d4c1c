#include "tour.h"

#include <stdio.h>
#include <string.h>

static uint8_t data[1 << 19];

// The calls that succeeded, by kind. WebGPU refuses many pairings of a call and a format, and the
// rules have their own suite, so here a refusal is passed over. Any other failure is not.
typedef enum kind {
    CREATE,
    VIEW,
    WRITE,
    READ,
    COPY,
    BUFFER_COPY,
    CLEAR,
    RESOLVE,
    CONVERT,
    CANVAS,
    MIPMAPS,
    BLIT,
    KINDS
} kind;
static unsigned successes[KINDS];

static bool passed(kind what, wtex_status status) {
    wtex_error error;
    if (status == WTEX_VALIDATION_ERROR || status == WTEX_TYPE_ERROR ||
        status == WTEX_OPERATION_ERROR)
        CHECK(test_take_error(&error));
    else
        EXPECT_OK(status);
    successes[what] += status == WTEX_OK;
    return status == WTEX_OK;
}

// Gives a command, which uses the name `encoder`, an encoder of its own, and submits that.
#define COMMAND(what, call)                                                                        \
    do {                                                                                           \
        wtex_encoder *encoder = NULL;                                                              \
        EXPECT_OK(wtex_encoder_create(device, NULL, &encoder));                                    \
        (void)(call);                                                                              \
        passed(what, wtex_encoder_submit(encoder));                                                \
    } while (0)

// NULL if it is refused.
static wtex_texture *try_texture(wtex_device *device, const wtex_texture_desc *desc) {
    wtex_texture *texture = NULL;
    wtex_status status = wtex_texture_create(device, desc, &texture);
    test_defer(test_release_texture, texture);
    return passed(CREATE, status) ? texture : NULL;
}

static void transfers(wtex_device *device, wtex_texture *from, wtex_texture *to,
                      wtex_buffer *buffer, wtex_aspect aspect) {
    const wtex_texture_desc desc = wtex_texture_describe(from);
    const wtex_texture_copy source = {from, .aspect = aspect}, target = {to, .aspect = aspect};
    const wtex_data_layout layout = {0, 256, 16};
    const wtex_buffer_copy rows = {buffer, layout};
    const wtex_block block = wtex_format_block(desc.format, aspect);
    // A part first, so that the rest is zeroed.
    passed(WRITE, wtex_write_texture(device, &source, data, sizeof data, &layout,
                                     (wtex_extent){block.width, block.height}));
    passed(WRITE, wtex_write_texture(device, &target, data, sizeof data, &layout, desc.size));
    COMMAND(COPY, wtex_copy_texture_to_texture(encoder, &source, &target, desc.size));
    COMMAND(BUFFER_COPY, wtex_copy_texture_to_buffer(encoder, &source, &rows, desc.size));
    COMMAND(BUFFER_COPY, wtex_copy_buffer_to_texture(encoder, &rows, &target, desc.size));
    passed(READ, wtex_read_texture(device, &target, desc.size, WTEX_READ_BYTES, data, sizeof data));
    passed(READ,
           wtex_read_texture(device, &source, desc.size, WTEX_READ_FLOATS, data, sizeof data));
}

// The last mip of the last layer, or the last slice of the first mip.
static wtex_attachment last_part(wtex_texture *texture) {
    const wtex_texture_desc desc = wtex_texture_describe(texture);
    const uint32_t last = desc.size.depth_or_array_layers - 1;
    if (desc.dimension == WTEX_DIMENSION_3D)
        return (wtex_attachment){.view =
                                     test_view(texture, &(wtex_view_desc){.mip_level_count = 1}),
                                 .depth_slice = last};
    return (wtex_attachment){
        .view = test_view(texture, &(wtex_view_desc){.base_mip_level = desc.mip_level_count - 1,
                                                     .base_array_layer = last})};
}

static void passes(wtex_device *device, wtex_texture *texture) {
    wtex_texture_desc desc = wtex_texture_describe(texture);
    const wtex_attachment part = last_part(texture);
    COMMAND(CLEAR, wtex_discard_attachment(encoder, &part));
    COMMAND(CLEAR, wtex_clear_attachment(encoder, &part, &(wtex_clear_value){{1, 0, 1, 0}, 1, 1}));
    for (uint32_t mips = 1; desc.sample_count > 1 && mips <= 2; mips++) {
        wtex_texture *target = test_texture(
            device,
            &(wtex_texture_desc){.size = {desc.size.width * mips, desc.size.height * mips, mips},
                                 desc.format,
                                 WTEX_USAGE_RENDER_ATTACHMENT,
                                 .mip_level_count = mips});
        const wtex_attachment into = last_part(target);
        COMMAND(RESOLVE, wtex_resolve_attachment(encoder, &part, &into));
    }
}

static void conversions(wtex_device *device, wtex_texture *texture, wtex_texture *plain) {
    const wtex_extent size = {8, 8};
    const wtex_pixels pixels = {data, sizeof data, 8, 8};
    const wtex_video_frame video = {WTEX_VIDEO_NV12, 8, 8, {{data, 64}, {data, 32}}};
    const wtex_external_dest to = {texture, .color_space = WTEX_COLOR_SPACE_DISPLAY_P3,
                                   .premultiplied_alpha = true};
    passed(CONVERT, wtex_copy_external_image_to_texture(
                        device, &(wtex_external_source){&pixels, .flip_y = true}, &to, size));
    passed(CONVERT, wtex_copy_external_image_to_texture(
                        device, &(wtex_external_source){.video = &video}, &to, size));
    passed(CANVAS, wtex_copy_external_image_to_texture(
                       device, &(wtex_external_source){.canvas = &(wtex_canvas){texture}},
                       &(wtex_external_dest){plain}, size));
    COMMAND(MIPMAPS, wtex_generate_mipmaps(encoder, texture));
    const wtex_blit_region mine = {texture, .rect = {0, 0, 4, 4}},
                           other = {plain, .rect = {0, 0, 8, 8}};
    COMMAND(BLIT, wtex_blit_texture(encoder, &mine, &other));
    COMMAND(BLIT, wtex_blit_texture(encoder, &other, &mine));
}

static void exposure(wtex_device *device, wtex_texture *texture) {
    VkImageView handle;
    passed(VIEW, wtex_texture_vk_view(texture, &handle));
    if (wtex_device_features(device) & WTEX_FEATURE_TEXTURE_COMPONENT_SWIZZLE) {
        wtex_view *view = NULL;
        if (passed(VIEW, wtex_view_create(texture,
                                          &(wtex_view_desc){.usage = WTEX_USAGE_TEXTURE_BINDING,
                                                            .swizzle = "g1r0"},
                                          &view)))
            passed(VIEW, wtex_view_vk_view(view, &handle));
        wtex_view_release(view);
    }
}

// Sizes are in blocks, and a usage is added to the default one.
static const wtex_texture_desc shapes[] = {
    {"mips", {16, 16, 1}, .mip_level_count = 3},
    {"cube", {8, 8, 6}, .mip_level_count = 2, .view_format_count = 1},
    {"volume", {9, 8, 3}, .dimension = WTEX_DIMENSION_3D, .mip_level_count = 2},
    {"line", {16, 1, 1}, .dimension = WTEX_DIMENSION_1D},
    {"samples", {8, 8, 1}, .sample_count = 4},
    {"storage", {11, 9, 1}, .usage = WTEX_USAGE_STORAGE_BINDING},
    {"transient", {8, 8, 1}, .usage = WTEX_USAGE_TRANSIENT_ATTACHMENT, .sample_count = 4}};

// The format that differs from this one by -srgb, or else itself.
static wtex_format sibling_of(wtex_format format) {
    char name[64];
    snprintf(name, sizeof name, "%s-srgb", wtex_format_name(format));
    return wtex_format_from_name(name) ? wtex_format_from_name(name) : format;
}

static void visit(wtex_device *device, wtex_texture_desc desc, wtex_buffer *buffer,
                  wtex_texture *plain) {
    const wtex_block block = wtex_format_block(desc.format, WTEX_ASPECT_ALL);
    const wtex_format sibling = sibling_of(desc.format);
    desc.size.width *= block.width;
    desc.size.height *= block.height;
    desc.view_formats = &sibling;
    desc.usage |= desc.usage == WTEX_USAGE_TRANSIENT_ATTACHMENT ? WTEX_USAGE_RENDER_ATTACHMENT
                                                                : wtex_default_usage(device, &desc);
    wtex_texture *texture = try_texture(device, &desc);
    if (!texture)
        return;
    wtex_texture *other = test_texture(device, &desc);
    transfers(device, texture, other, buffer, WTEX_ASPECT_ALL);
    if (!block.bytes) {
        transfers(device, texture, other, buffer, WTEX_ASPECT_DEPTH_ONLY);
        transfers(device, texture, other, buffer, WTEX_ASPECT_STENCIL_ONLY);
    }
    passes(device, texture);
    conversions(device, texture, plain);
    exposure(device, other);
}

// The calls that do not depend on a format, and transfers large enough for bands and for pipelines
// of their own.
static void other_calls(wtex_device *device, wtex_buffer *buffer, wtex_texture *plain) {
    wtex_buffer *mappable =
        test_buffer(device, 8192, WTEX_BUFFER_USAGE_COPY_DST | WTEX_BUFFER_USAGE_MAP_READ);
    wtex_encoder *encoder = test_encoder(device);
    EXPECT_OK(wtex_write_buffer(device, buffer, 0, data, sizeof data));
    EXPECT_OK(wtex_clear_buffer(encoder, buffer, 4, 8192));
    EXPECT_OK(wtex_copy_buffer_to_buffer(encoder, buffer, 0, mappable, 4, 4096));
    test_submit(device, encoder);
    EXPECT_OK(wtex_buffer_map(mappable, WTEX_MAP_READ, 0, 8192));
    EXPECT_OK(wtex_buffer_unmap(mappable));

    const wtex_pixels pixels = {data, sizeof data, 512, 256};
    EXPECT_OK(wtex_texture_resize(plain, 512, 256));
    EXPECT_OK(wtex_copy_external_image_to_texture(
        device, &(wtex_external_source){&pixels},
        &(wtex_external_dest){plain, .premultiplied_alpha = true}, (wtex_extent){512, 256}));
    wtex_readback *readback = NULL;
    EXPECT_OK(wtex_texture_read_async(plain, WTEX_READ_BYTES, &readback));
    EXPECT_OK(wtex_readback_wait(readback, data, sizeof data));
    wtex_readback_release(readback);
    EXPECT_OK(wtex_device_warm_up(device));
    wtex_device_trim(device);
}

// A frame's commands, in a command buffer of the application's.
static void frame_calls(wtex_device *device, wtex_texture *plain) {
    const wtex_vulkan_handles vk = wtex_device_vulkan(device);
    VkCommandPool pool;
    VkCommandBuffer commands;
    CHECK_EQ(
        vkCreateCommandPool(vk.device,
                            &(VkCommandPoolCreateInfo){VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                                       .queueFamilyIndex = vk.queue_family},
                            NULL, &pool),
        VK_SUCCESS);
    CHECK_EQ(vkAllocateCommandBuffers(
                 vk.device,
                 &(VkCommandBufferAllocateInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                                .commandPool = pool, .commandBufferCount = 1},
                 &commands),
             VK_SUCCESS);
    CHECK_EQ(
        vkBeginCommandBuffer(
            commands, &(VkCommandBufferBeginInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO}),
        VK_SUCCESS);
    wtex_texture *samples = test_texture(device, &(wtex_texture_desc){.size = {8, 8},
                                                                      WTEX_FORMAT_RGBA8_UNORM,
                                                                      WTEX_USAGE_RENDER_ATTACHMENT,
                                                                      .sample_count = 4});
    wtex_frame *frame = NULL;
    wtex_encoder *encoder = NULL;
    wtex_readback *readback = NULL;
    EXPECT_OK(wtex_frame_begin(device, &frame));
    EXPECT_OK(wtex_frame_encoder(frame, commands, NULL, &encoder));
    EXPECT_OK(wtex_clear_attachment(encoder, &(wtex_attachment){samples}, NULL));
    EXPECT_OK(
        wtex_resolve_attachment(encoder, &(wtex_attachment){samples}, &(wtex_attachment){plain}));
    EXPECT_OK(wtex_encoder_read(encoder, &(wtex_texture_copy){plain}, (wtex_extent){8, 8},
                                WTEX_READ_BYTES, &readback));
    EXPECT_OK(wtex_encoder_finish(encoder, NULL));
    wtex_encoder_release(encoder);
    CHECK_EQ(vkEndCommandBuffer(commands), VK_SUCCESS);
    EXPECT_OK(
        wtex_submit_vulkan(device, 1,
                           &(VkSubmitInfo){VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                                           .pCommandBuffers = &commands},
                           VK_NULL_HANDLE, NULL));
    EXPECT_OK(wtex_frame_end(frame, NULL));
    EXPECT_OK(wtex_readback_wait(readback, data, sizeof data));
    wtex_readback_release(readback);
    vkDestroyCommandPool(vk.device, pool, NULL);
}

void tour(wtex_device *device) {
    const wtex_adapter_info adapter = wtex_device_adapter(device);
    wtex_buffer *buffer =
        test_buffer(device, sizeof data, WTEX_BUFFER_USAGE_COPY_SRC | WTEX_BUFFER_USAGE_COPY_DST);
    wtex_texture_desc desc = {.size = {8, 8}, WTEX_FORMAT_RGBA8_UNORM};
    desc.usage = wtex_default_usage(device, &desc);
    wtex_texture *plain = test_texture(device, &desc);
    memset(successes, 0, sizeof successes);
    for (int format = 1; format <= WTEX_FORMAT_LAST; format++) {
        if (test_format_features((wtex_format)format) & ~wtex_device_features(device))
            continue;
        const unsigned before = successes[CREATE];
        for (size_t i = 0; i < COUNT_OF(shapes); i++) {
            const size_t mark = test_mark();
            desc = shapes[i];
            desc.format = (wtex_format)format;
            test_context("%s: %s, %s", adapter.name, wtex_format_name(desc.format), desc.label);
            visit(device, desc, buffer, plain);
            test_unwind(mark);
        }
        CHECK(successes[CREATE] >= before + 2); // every format has the first two shapes
    }
    test_context("%s", adapter.name);
    frame_calls(device, plain);
    other_calls(device, buffer, plain);
    EXPECT_OK(wtex_wait_idle(device));
    for (int what = 0; what < KINDS; what++)
        CHECK_MSG(successes[what] >= 20, "only %u calls of kind %d were valid", successes[what],
                  what);
}
