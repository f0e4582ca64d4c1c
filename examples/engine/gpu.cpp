#include "gpu.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

namespace {

struct Constants {
    VkDeviceAddress data;
    float width, height;
};

// Calls a Vulkan function that lists things.
template <class Item, class List, class... Arguments>
std::vector<Item> listed(List list, Arguments... arguments) {
    uint32_t count = 0;
    list(arguments..., &count, nullptr);
    std::vector<Item> items(count);
    list(arguments..., &count, items.data());
    return items;
}

// Takes the first adapter with Vulkan 1.3 and a queue family that can do everything.
void choose_adapter(wtex_vulkan_handles &vk, VkSurfaceKHR surface) {
    for (VkPhysicalDevice adapter :
         listed<VkPhysicalDevice>(vkEnumeratePhysicalDevices, vk.instance)) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(adapter, &properties);
        auto families =
            listed<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, adapter);
        for (vk.queue_family = 0; vk.queue_family < families.size(); vk.queue_family++) {
            const VkQueueFlags both = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
            VkBool32 presents = VK_FALSE;
            vkGetPhysicalDeviceSurfaceSupportKHR(adapter, vk.queue_family, surface, &presents);
            vk.physical_device = adapter;
            if (presents && properties.apiVersion >= VK_API_VERSION_1_3 &&
                (families[vk.queue_family].queueFlags & both) == both)
                return;
        }
    }
    fatal("Vulkan 1.3 cannot present to this window");
}

// Dynamic rendering changes no layout, so a target's first mip is moved out of its resting layout
// and back by hand. wtex's own commands need no barrier of the engine's.
void move_target(VkCommandBuffer commands, wtex_texture *target, bool to_draw) {
    const struct {
        VkPipelineStageFlags2 stage;
        VkAccessFlags2 access;
        VkImageLayout layout;
    } uses[] = {{VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT, VK_ACCESS_2_SHADER_READ_BIT,
                 wtex_texture_vk_layout(target)},
                {VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT,
                 VK_ACCESS_2_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT,
                 VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL}},
      &from = uses[!to_draw], &to = uses[to_draw];
    VkImageMemoryBarrier2 barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
                                  .srcStageMask = from.stage,
                                  .srcAccessMask = from.access,
                                  .dstStageMask = to.stage,
                                  .dstAccessMask = to.access,
                                  .oldLayout = from.layout,
                                  .newLayout = to.layout,
                                  .image = wtex::texture_vk_image(target),
                                  .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    VkDependencyInfo info{.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                          .imageMemoryBarrierCount = 1,
                          .pImageMemoryBarriers = &barrier};
    vkCmdPipelineBarrier2(commands, &info);
}

constexpr VkSemaphoreCreateInfo semaphore_info{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
constexpr VkShaderStageFlags both_stages =
    VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;

} // namespace

void fatal(const char *message) {
    std::fprintf(stderr, "engine: %s\n", message);
    std::exit(EXIT_FAILURE);
}

Gpu::Gpu() {
    if (glfwInit()) {
        glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
        window = glfwCreateWindow(640, 400, "wtex engine", nullptr, nullptr);
    }
    if (!window)
        fatal("cannot open a window");
    uint32_t count = 0;
    const char **needed = glfwGetRequiredInstanceExtensions(&count);
    std::vector<const char *> extensions(needed, needed + count);
    extensions.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
    VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                  .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                              .pApplicationInfo = &application,
                              .enabledExtensionCount = count + 1,
                              .ppEnabledExtensionNames = extensions.data()};
    VK(vkCreateInstance(&info, nullptr, &vk.instance));
    VK(glfwCreateWindowSurface(vk.instance, window, nullptr, &surface));
    choose_adapter(vk, surface);
    create_device();
    create_bindings();
}

void Gpu::create_device() {
    VkPhysicalDeviceVulkan13Features v13{.sType =
                                             VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                         .synchronization2 = VK_TRUE,
                                         .dynamicRendering = VK_TRUE};
    VkPhysicalDeviceVulkan12Features v12{.sType =
                                             VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                         .pNext = &v13,
                                         .bufferDeviceAddress = VK_TRUE};
    VkPhysicalDeviceFeatures2 features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &v12};
    wtex_vulkan_wishes wishes;
    wtex_error error;
    if (wtex_vulkan_get_wishes(vkGetInstanceProcAddr, vk.instance, vk.physical_device, &wishes,
                               &error) != WTEX_OK)
        fatal(error.message);
    wtex_vulkan_merge_wishes(&wishes, &features);
    std::vector<const char *> extensions(wishes.extensions,
                                         wishes.extensions + wishes.extension_count);
    extensions.push_back(VK_KHR_SWAPCHAIN_EXTENSION_NAME);

    const float priority = 1;
    VkDeviceQueueCreateInfo queue{
        VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, vk.queue_family, 1, &priority};
    VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                            .pNext = &features,
                            .queueCreateInfoCount = 1,
                            .pQueueCreateInfos = &queue,
                            .enabledExtensionCount = wishes.extension_count + 1,
                            .ppEnabledExtensionNames = extensions.data()};
    VK(vkCreateDevice(vk.physical_device, &info, nullptr, &device));
    vk.device = device;
    vkGetDeviceQueue(device, vk.queue_family, 0, &vk.queue);
    // Every error ends the program here, so no other call's status is checked.
    wtex = wtex::device_import(
        {.best_limits = true,
         .on_error = [](void *, const wtex_error *cause) { fatal(cause->message); },
         .on_lost =
             [](void *, wtex_lost_reason reason, const char *message) {
                 if (reason != WTEX_LOST_DESTROYED)
                     fatal(message);
             }},
        {.handles = vk,
         .debug_utils = true,
         .single_threaded = true,
         .features = &features,
         .extension_count = info.enabledExtensionCount,
         .extensions = extensions.data()});

    VmaAllocatorCreateInfo allocator{.physicalDevice = vk.physical_device,
                                     .device = device,
                                     .instance = vk.instance,
                                     .vulkanApiVersion = VK_API_VERSION_1_3};
    VK(vmaCreateAllocator(&allocator, &vma));
    VkCommandPoolCreateInfo pool{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                                 VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, vk.queue_family};
    VK(vkCreateCommandPool(device, &pool, nullptr, &command_pool));
    VkCommandBufferAllocateInfo one{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                    .commandPool = command_pool,
                                    .commandBufferCount = 1};
    VK(vkAllocateCommandBuffers(device, &one, &commands));
    VK(vkCreateSemaphore(device, &semaphore_info, nullptr, &acquired));
}

void Gpu::create_bindings() {
    VkSamplerCreateInfo linear{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                               .magFilter = VK_FILTER_LINEAR,
                               .minFilter = VK_FILTER_LINEAR,
                               .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                               .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                               .maxLod = VK_LOD_CLAMP_NONE};
    VK(vkCreateSampler(device, &linear, nullptr, &sampler));
    VkDescriptorSetLayoutBinding array{0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, SLOT_COUNT,
                                       both_stages};
    VkDescriptorSetLayoutCreateInfo bindings{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                             nullptr, 0, 1, &array};
    VK(vkCreateDescriptorSetLayout(device, &bindings, nullptr, &set_layout));
    VkDescriptorPoolSize size{array.descriptorType, SLOT_COUNT};
    VkDescriptorPoolCreateInfo pool{
        VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 1, &size};
    VK(vkCreateDescriptorPool(device, &pool, nullptr, &set_pool));
    VkDescriptorSetAllocateInfo one{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr,
                                    set_pool, 1, &set_layout};
    VK(vkAllocateDescriptorSets(device, &one, &set));
    VkPushConstantRange constants{both_stages, 0, sizeof(Constants)};
    VkPipelineLayoutCreateInfo info{
        VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &set_layout, 1, &constants};
    VK(vkCreatePipelineLayout(device, &info, nullptr, &layout));
}

Gpu::~Gpu() {
    destroy_swapchain();
    wtex.reset(); // before the VkDevice
    for (VkPipeline pipeline : pipelines)
        vkDestroyPipeline(device, pipeline, nullptr);
    vkDestroyPipelineLayout(device, layout, nullptr);
    vkDestroyDescriptorPool(device, set_pool, nullptr);
    vkDestroyDescriptorSetLayout(device, set_layout, nullptr);
    vkDestroySampler(device, sampler, nullptr);
    vkDestroySemaphore(device, acquired, nullptr);
    vkDestroyCommandPool(device, command_pool, nullptr);
    vmaDestroyAllocator(vma);
    vkDestroyDevice(device, nullptr);
    vkDestroySurfaceKHR(vk.instance, surface, nullptr);
    vkDestroyInstance(vk.instance, nullptr);
    glfwTerminate();
}

// ---- The swapchain

void Gpu::create_swapchain(VkExtent2D size) {
    VkSurfaceCapabilitiesKHR can;
    VK(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(vk.physical_device, surface, &can));
    auto formats = listed<VkSurfaceFormatKHR>(vkGetPhysicalDeviceSurfaceFormatsKHR,
                                              vk.physical_device, surface);
    auto chosen = std::ranges::find_if(formats, [&](VkSurfaceFormatKHR offer) {
        return offer.colorSpace == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR &&
               wtex_device_vk_format(wtex, wtex_format_from_vk(offer.format));
    });
    if (chosen == formats.end())
        fatal("the window has no sRGB format");
    // The blit draws into the image. Sampling it is only for screenshots.
    VkSwapchainCreateInfoKHR info{
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = surface,
        .minImageCount = can.minImageCount,
        .imageFormat = chosen->format,
        .imageColorSpace = chosen->colorSpace,
        .imageExtent = {std::clamp(size.width, can.minImageExtent.width, can.maxImageExtent.width),
                        std::clamp(size.height, can.minImageExtent.height,
                                   can.maxImageExtent.height)},
        .imageArrayLayers = 1,
        .imageUsage = can.supportedUsageFlags &
                      (VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT),
        .preTransform = can.currentTransform,
        .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
        .presentMode = VK_PRESENT_MODE_FIFO_KHR};
    VK(vkCreateSwapchainKHR(device, &info, nullptr, &swapchain));
    wtex_texture_desc desc{.label = "screen",
                           .size = {info.imageExtent.width, info.imageExtent.height},
                           .format = wtex_format_from_vk(info.imageFormat),
                           .usage = WTEX_USAGE_RENDER_ATTACHMENT};
    if (info.imageUsage & VK_IMAGE_USAGE_SAMPLED_BIT)
        desc.usage |= WTEX_USAGE_TEXTURE_BINDING;
    for (VkImage image : listed<VkImage>(vkGetSwapchainImagesKHR, device, swapchain)) {
        screens.push_back({wtex::texture_wrap(wtex, desc,
                                              {.image = image,
                                               .format = info.imageFormat,
                                               .usage = info.imageUsage,
                                               .swapchain = true})});
        VK(vkCreateSemaphore(device, &semaphore_info, nullptr, &screens.back().rendered));
    }
    window_size = size;
}

void Gpu::destroy_swapchain() {
    vkDeviceWaitIdle(device);
    for (const Screen &screen : screens)
        vkDestroySemaphore(device, screen.rendered, nullptr);
    screens.clear();
    wtex_wait_idle(wtex); // after this, wtex has let go of the images
    vkDestroySwapchainKHR(device, swapchain, nullptr);
}

Screen *Gpu::acquire() {
    int width = 0, height = 0;
    glfwGetFramebufferSize(window, &width, &height);
    if (!width || !height) {
        glfwWaitEvents();
        return nullptr;
    }
    VkExtent2D size{uint32_t(width), uint32_t(height)};
    if (size.width != window_size.width || size.height != window_size.height) {
        destroy_swapchain();
        create_swapchain(size);
    }
    uint32_t index = 0;
    VkResult result = vkAcquireNextImageKHR(device, swapchain, UINT64_MAX, acquired, {}, &index);
    if (result != VK_SUCCESS)
        window_size = {};
    return result >= VK_SUCCESS ? &screens[index] : nullptr;
}

void Gpu::present(const Screen &screen) {
    const auto index = uint32_t(&screen - screens.data());
    VkPresentInfoKHR info{
        VK_STRUCTURE_TYPE_PRESENT_INFO_KHR, nullptr, 1, &screen.rendered, 1, &swapchain, &index};
    if (vkQueuePresentKHR(vk.queue, &info) != VK_SUCCESS)
        window_size = {};
}

// ---- Drawing

VkPipeline Gpu::pipeline(std::span<const uint32_t> vertex, std::span<const uint32_t> fragment,
                         const VkPipelineVertexInputStateCreateInfo &input) {
    VkPipelineShaderStageCreateInfo stages[2];
    for (bool last : {false, true}) {
        std::span code = last ? fragment : vertex;
        stages[last] = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                        .stage = last ? VK_SHADER_STAGE_FRAGMENT_BIT : VK_SHADER_STAGE_VERTEX_BIT,
                        .pName = "main"};
        VkShaderModuleCreateInfo info{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0,
                                      code.size_bytes(), code.data()};
        VK(vkCreateShaderModule(device, &info, nullptr, &stages[last].module));
    }
    const VkFormat format = wtex_device_vk_format(wtex, target_format);
    VkPipelineRenderingCreateInfo rendering{VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                            nullptr, 0, 1, &format};
    VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    VkPipelineViewportStateCreateInfo viewport{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .scissorCount = 1};
    VkPipelineRasterizationStateCreateInfo raster{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    VkPipelineMultisampleStateCreateInfo samples{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    VkPipelineColorBlendAttachmentState over{
        .blendEnable = VK_TRUE,
        .srcColorBlendFactor = VK_BLEND_FACTOR_SRC_ALPHA,
        .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
        .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .colorWriteMask = 0xF};
    VkPipelineColorBlendStateCreateInfo blend{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &over};
    const VkDynamicState states[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    VkPipelineDynamicStateCreateInfo dynamic{VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                             nullptr, 0, 2, states};
    VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                      .pNext = &rendering,
                                      .stageCount = 2,
                                      .pStages = stages,
                                      .pVertexInputState = &input,
                                      .pInputAssemblyState = &assembly,
                                      .pViewportState = &viewport,
                                      .pRasterizationState = &raster,
                                      .pMultisampleState = &samples,
                                      .pColorBlendState = &blend,
                                      .pDynamicState = &dynamic,
                                      .layout = layout};
    VK(vkCreateGraphicsPipelines(device, {}, 1, &info, nullptr, &pipelines.emplace_back()));
    for (const auto &stage : stages)
        vkDestroyShaderModule(device, stage.module, nullptr);
    return pipelines.back();
}

void Gpu::set_texture(Slot slot, wtex_texture *texture) const {
    VkDescriptorImageInfo image{sampler, wtex::texture_vk_view(texture),
                                wtex_texture_vk_layout(texture)};
    VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,    nullptr, set, 0, slot, 1,
                               VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, &image};
    vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
}

// It binds everything anew, as it must after an encoder of wtex's that may run shaders.
void Gpu::begin_pass(wtex_texture *target, wtex_view *view, VkDeviceAddress data) const {
    move_target(commands, target, true);
    const VkRect2D area{{}, {wtex_texture_width(target), wtex_texture_height(target)}};
    VkRenderingAttachmentInfo color{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                    .imageView = wtex::view_vk_view(view),
                                    .imageLayout = VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL,
                                    .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
    VkRenderingInfo info{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                         .renderArea = area,
                         .layerCount = 1,
                         .colorAttachmentCount = 1,
                         .pColorAttachments = &color};
    vkCmdBeginRendering(commands, &info);
    const Constants constants{data, float(area.extent.width), float(area.extent.height)};
    const VkViewport viewport{0, 0, constants.width, constants.height, 0, 1};
    vkCmdSetViewport(commands, 0, 1, &viewport);
    vkCmdSetScissor(commands, 0, 1, &area);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 1, &set, 0,
                            nullptr);
    vkCmdPushConstants(commands, layout, both_stages, 0, sizeof constants, &constants);
}

void Gpu::end_pass(wtex_texture *target) const {
    vkCmdEndRendering(commands);
    move_target(commands, target, false);
}
