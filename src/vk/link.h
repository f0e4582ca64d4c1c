// The VkInstance and VkDevice under a wtex device: wtex's own, or the application's.
#ifndef WTEX_VK_LINK_H
#define WTEX_VK_LINK_H

#include "vk/adapter.h"

typedef struct wtex_link {
    wtex_vulkan_import import; // without `enabled`, which is only lent
    wtex_instance_table vk;
    wtex_adapter adapter;
    wtex_abilities enabled;
    bool owned;
} wtex_link;

// Creates an instance through `loader`, or through the system's loader if that is NULL.
wtex_status wtex_link_create_instance(wtex_link *link, PFN_vkGetInstanceProcAddr loader,
                                      wtex_error *error);

// Describes the instance's adapters that can run wtex, best first. Free `*adapters` in `heap`.
wtex_status wtex_link_list_adapters(const wtex_link *link, const wtex_allocator *heap,
                                    bool low_power, wtex_adapter **adapters, uint32_t *count,
                                    wtex_error *error);

// Sets `link->adapter` to the one that `desc` asks for.
wtex_status wtex_link_choose_adapter(wtex_link *link, const wtex_allocator *heap,
                                     const wtex_device_desc *desc, wtex_error *error);

// Creates a VkDevice on the chosen adapter, with all that wtex can use.
wtex_status wtex_link_create_device(wtex_link *link, wtex_error *error);

// Links to the application's physical device. Only the instance-level handles need be set.
wtex_status wtex_link_borrow(wtex_link *link, const wtex_allocator *heap,
                             const wtex_vulkan_import *import, wtex_error *error);

// Destroys what the link created, and forgets the handles.
void wtex_link_close(wtex_link *link);

#endif
