// Moves inside the application's own Vulkan: frames and wrapped images. They lie only where wtex
// can tell, and otherwise keep the application's side of the contract.
#include "world.h"

typedef struct frame {
    wtex_frame *handle;
    uint32_t device;
    VkCommandBuffer commands;
} frame;

// A statement of layouts that wtex took, which the application must make true.
typedef struct statement {
    VkImage image;
    VkFormat format;
    VkImageLayout resting, before;
} statement;

typedef struct frame_encoder {
    VkCommandBuffer commands; // NULL unless its frame is open
    statement stated[SLOTS];
    uint32_t stated_count;
} frame_encoder;

static frame frames[2];
static frame_encoder encoders[SLOTS];
static VkImage swapchain_images[SLOTS]; // of the textures that stand for one; they rest in GENERAL

void forget_encoder(uint32_t slot) {
    encoders[slot] = (frame_encoder){0};
}

static void end_frame(frame *open) {
    for (uint32_t i = 0; i < SLOTS; i++)
        if (encoders[i].commands == open->commands)
            forget_encoder(i);
    if (open->handle && device_alive(open->device) && below(8) != 7)
        application_submit(open->device, open->commands);
    uint64_t ticket;
    accepted(wtex_frame_end(open->handle, OR_NULL(&ticket)));
    *open = (frame){0};
}

void frames_end_all(void) {
    for (size_t i = 0; i < COUNT_OF(frames); i++)
        if (frames[i].handle)
            end_frame(&frames[i]);
}

static void begin_frame(frame *made) {
    made->device = world.home;
    if (accepted(wtex_frame_begin(OR_NULL(world.devices[world.home]), OR_NULL(&made->handle))))
        made->commands = application_record(world.home);
}

void move_use_frame(void) {
    frame *chosen = &frames[below(COUNT_OF(frames))];
    if (!chosen->handle && !hostile()) {
        begin_frame(chosen);
        return;
    }
    for (uint32_t i = 0; i < SLOTS; i++)
        if (chosen->handle && encoders[i].commands == chosen->commands && below(4) != 3)
            accepted(finish_encoder(i, NULL));
    end_frame(chosen);
}

static void open_encoder(uint32_t slot) {
    frame *open = &frames[below(COUNT_OF(frames))];
    if (!open->handle)
        begin_frame(open);
    forget_encoder(slot);
    wtex_encoder **encoder = REFILL(encoders, slot, wtex_encoder_release, open->device);
    if (accepted(wtex_frame_encoder(OR_NULL(open->handle), OR_NULL(open->commands), any_label(),
                                    encoder)))
        encoders[slot].commands = open->commands;
}

void move_frame_encoder(void) {
    open_encoder(ANY_SLOT(encoders));
}

uint32_t frame_encoder_slot(void) {
    uint32_t slot = ANY_SLOT(encoders);
    if (!encoders[slot].commands && below(8) != 7)
        open_encoder(slot);
    return slot;
}

void move_set_layouts(void) {
    uint32_t slot = frame_encoder_slot(), texture_slot = ANY_SLOT(textures);
    frame_encoder *encoder = &encoders[slot];
    wtex_texture *texture = OR_NULL(world.textures[texture_slot].handle);
    statement stated = {swapchain_images[texture_slot], wtex_texture_vk_format(texture),
                        wtex_texture_vk_layout(texture),
                        below(4) == 3 ? VK_IMAGE_LAYOUT_UNDEFINED : any_layout()};
    if (encoder->stated_count == SLOTS)
        return;
    // Without an image it is invalid or destroyed, and its encoder will never be recorded.
    if (!stated.resting)
        stated.resting = VK_IMAGE_LAYOUT_GENERAL;
    else if (wtex_texture_vk_image(texture, &stated.image) == WTEX_OUT_OF_MEMORY)
        return;
    if (!accepted(wtex_encoder_set_layouts(OR_NULL(world.encoders[slot].handle), texture,
                                           stated.before, any_layout())) ||
        !encoder->commands || !stated.image)
        return;
    uint32_t at = 0;
    while (at < encoder->stated_count && encoder->stated[at].image != stated.image)
        at++;
    encoder->stated[at] = stated;
    encoder->stated_count += at == encoder->stated_count;
}

wtex_status finish_encoder(uint32_t slot, wtex_commands **commands) {
    const frame_encoder *encoder = &encoders[slot];
    uint32_t count = device_alive(world.encoders[slot].device) ? encoder->stated_count : 0;
    const statement *stated = encoder->stated;
    for (uint32_t i = 0; i < count; i++)
        if (stated[i].before)
            application_transition(encoder->commands, stated[i].image, stated[i].format,
                                   stated[i].resting, stated[i].before);
    wtex_status status = wtex_encoder_finish(OR_NULL(world.encoders[slot].handle), commands);
    // Its parts are now in different layouts. Giving up their contents is the short way back.
    for (uint32_t i = 0; i < count; i++)
        application_transition(encoder->commands, stated[i].image, stated[i].format,
                               VK_IMAGE_LAYOUT_UNDEFINED, stated[i].resting);
    world.computed |= count > 0;
    return status;
}

// A real image for a valid description, with exactly its usage and the flags that it may have.
static VkImageCreateInfo image_info(wtex_device *device, const wtex_texture_desc *desc) {
    static const VkImageUsageFlags usages[] = {
        VK_IMAGE_USAGE_TRANSFER_SRC_BIT,     VK_IMAGE_USAGE_TRANSFER_DST_BIT,
        VK_IMAGE_USAGE_SAMPLED_BIT,          VK_IMAGE_USAGE_STORAGE_BIT,
        VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT};
    bool is_3d = desc->dimension == WTEX_DIMENSION_3D;
    uint32_t depth = desc->size.depth_or_array_layers;
    VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                              .imageType = (VkImageType)(desc->dimension - WTEX_DIMENSION_1D),
                              .format = wtex_device_vk_format(device, desc->format),
                              .extent = {desc->size.width, desc->size.height, is_3d ? depth : 1},
                              .mipLevels = desc->mip_level_count,
                              .arrayLayers = is_3d ? 1 : depth,
                              .samples = desc->sample_count};
    for (size_t i = 0; i < COUNT_OF(usages); i++)
        info.usage |= desc->usage >> i & 1 ? usages[i] : 0;
    if (desc->format >= WTEX_FORMAT_STENCIL8 && (info.usage & VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT))
        info.usage ^=
            VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    if (desc->view_format_count && !hostile())
        info.flags |= VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT;
    if (info.arrayLayers >= 6 && desc->size.width == desc->size.height && coin())
        info.flags |= VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT;
    if (is_3d && (desc->usage & WTEX_USAGE_RENDER_ATTACHMENT) && coin())
        info.flags |= VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT;
    return info;
}

static void make_image(const wtex_texture_desc *desc, wtex_vulkan_image *image) {
    wtex_device *device = world.devices[world.home];
    wtex_texture *model = NULL;
    if (accepted(wtex_texture_create(device, desc, &model))) {
        wtex_texture_desc full = wtex_texture_describe(model);
        VkImageCreateInfo info = image_info(device, &full);
        image->image = application_image(world.home, &info);
        image->format = info.format;
        image->usage = hostile() ? info.usage & below(256) : info.usage;
        image->flags = info.flags;
        // One that is valid for the usage.
        image->layout =
            coin() || image->swapchain ? VK_IMAGE_LAYOUT_GENERAL : wtex_texture_vk_layout(model);
    }
    wtex_texture_release(model);
    if (!image->image)
        return;
    VkCommandBuffer commands = application_record(world.home);
    application_transition(commands, image->image, image->format, VK_IMAGE_LAYOUT_UNDEFINED,
                           image->layout);
    application_submit(world.home, commands);
}

void move_wrap_image(void) {
    wtex_texture_desc desc = any_texture_desc();
    wtex_vulkan_image image = {.discard = coin(), .swapchain = below(8) == 7};
    make_image(&desc, &image);
    world.computed |= !image.discard || image.swapchain; // it holds whatever its memory did
    if (image.discard || image.swapchain || hostile())
        image.layout = image.discard && hostile() ? any_layout() : VK_IMAGE_LAYOUT_UNDEFINED;
    if (coin())
        image.format = hostile() ? VK_FORMAT_R4G4_UNORM_PACK8 : VK_FORMAT_UNDEFINED;
    image.resting_layout = below(4) == 3 ? any_layout() : VK_IMAGE_LAYOUT_UNDEFINED;
    uint32_t slot = below(SLOTS);
    wtex_texture **texture = REFILL(textures, slot, wtex_texture_release, world.home);
    swapchain_images[slot] = image.image;
    if (!accepted(wtex_texture_wrap(OR_NULL(world.devices[world.home]), OR_NULL(&desc),
                                    OR_NULL(&image), texture)) &&
        below(8) != 7)
        (void)REFILL(textures, slot, wtex_texture_release, 0);
}
