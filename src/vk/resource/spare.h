// Colour attachments of wtex's own, which some drivers need a render pass to go through. There is
// at most one of each format, and its contents never outlast one operation.
#ifndef WTEX_VK_RESOURCE_SPARE_H
#define WTEX_VK_RESOURCE_SPARE_H

#include "vk/resource/lifetime.h"

typedef struct wtex_spare {
    wtex_resource resource;
    struct wtex_spare *next;
    VkFormat format;
    VkExtent2D size;
    VkImage image;
    VmaAllocation memory;
    VkImageView view;
} wtex_spare;

typedef struct wtex_spares {
    wtex_lifetimes *lifetimes;
    wtex_spare *first;
} wtex_spares;

// A new spare on its way. It is asked for and received with the lock, and allocated without.
typedef struct wtex_spare_order {
    VkFormat format;
    VkExtent2D size;
    wtex_spare *spare; // NULL until it is allocated
} wtex_spare_order;

// A spare of the order's format and at least its size. If there is none it is NULL, and the order
// has grown to cover the one that it will replace.
const wtex_spare *wtex_spares_find(const wtex_spares *spares, wtex_spare_order *order);
VkResult wtex_spare_allocate(wtex_context *context, void *order);
void wtex_spares_receive(wtex_spares *spares, wtex_spare *spare);

// Retires those that have gone unused for at least `tickets`.
void wtex_spares_shrink(wtex_spares *spares, uint64_t tickets);

#endif
