#include "vk/resource/spare.h"
#include "vk/resource/image.h"
#include "vk/resource/memory.h"

// A side that must grow at least doubles, since each new spare costs its plan another try.
static uint32_t grown(uint32_t side, uint32_t needed, const wtex_limits *limits) {
    uint32_t doubled = WTEX_MIN(2 * side, limits->max_texture_dimension_2d);
    return needed <= side ? side : WTEX_MAX(needed, doubled);
}

const wtex_spare *wtex_spares_find(const wtex_spares *spares, wtex_spare_order *order) {
    wtex_spare *spare = spares->first;
    while (spare && spare->format != order->format)
        spare = spare->next;
    if (!spare)
        return NULL;
    spare->resource.last_use = wtex_timeline_latest(spares->lifetimes->timeline);
    VkExtent2D *size = &order->size;
    if (size->width <= spare->size.width && size->height <= spare->size.height)
        return spare;
    const wtex_limits *limits = &spares->lifetimes->timeline->context->adapter.info.limits;
    *size = (VkExtent2D){grown(spare->size.width, size->width, limits),
                         grown(spare->size.height, size->height, limits)};
    return NULL;
}

static void free_spare(wtex_context *context, wtex_resource *resource) {
    wtex_spare *spare = (wtex_spare *)resource;
    context->vk.vkDestroyImageView(context->device, spare->view, NULL);
    vmaDestroyImage(context->vma, spare->image, spare->memory);
    wtex_free(&context->allocator, spare);
}

VkResult wtex_spare_allocate(wtex_context *context, void *order) {
    wtex_spare_order *wanted = order;
    wtex_spare *spare = wtex_allocate(&context->allocator, sizeof *spare);
    if (!spare)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    // It counts as exposed, since a frame's command buffer may use it.
    *spare = (wtex_spare){{free_spare, .exposed = true, .has_views = true},
                          .format = wanted->format,
                          .size = wanted->size};
    VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                              .imageType = VK_IMAGE_TYPE_2D,
                              .format = spare->format,
                              .extent = {spare->size.width, spare->size.height, 1},
                              .mipLevels = 1,
                              .arrayLayers = 1,
                              .samples = VK_SAMPLE_COUNT_1_BIT,
                              .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
                                       VK_IMAGE_USAGE_TRANSFER_SRC_BIT};
    wtex_view_key key = {.type = VK_IMAGE_VIEW_TYPE_2D,
                         .format = spare->format,
                         .usage = info.usage,
                         .range = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    VkResult result = wtex_create_image(context, &info, true, &spare->image, &spare->memory);
    // Vulkan lets the creation of a view fail only for lack of memory.
    if (result == VK_SUCCESS && wtex_create_view(context, spare->image, &key, &spare->view))
        result = VK_ERROR_OUT_OF_HOST_MEMORY;
    if (result == VK_SUCCESS)
        wanted->spare = spare;
    else
        free_spare(context, &spare->resource);
    return result;
}

static void retire(wtex_spares *spares, wtex_spare **at) {
    wtex_spare *spare = *at;
    *at = spare->next;
    wtex_resource_retire(spares->lifetimes, &spare->resource);
}

void wtex_spares_receive(wtex_spares *spares, wtex_spare *spare) {
    wtex_spare **at = &spares->first;
    while (*at && (*at)->format != spare->format)
        at = &(*at)->next;
    if (*at)
        retire(spares, at);
    spare->resource.last_use = wtex_timeline_latest(spares->lifetimes->timeline);
    spare->next = *at;
    *at = spare;
    wtex_resource_track(spares->lifetimes, &spare->resource);
}

void wtex_spares_shrink(wtex_spares *spares, uint64_t tickets) {
    uint64_t now = spares->lifetimes->timeline->submitted;
    for (wtex_spare **at = &spares->first; *at;) {
        if (now - (*at)->resource.last_use.value >= tickets)
            retire(spares, at);
        else
            at = &(*at)->next;
    }
}
