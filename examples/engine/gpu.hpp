// The Vulkan that any engine has: a window, a device, a swapchain, and ways to draw.
#ifndef ENGINE_GPU_HPP
#define ENGINE_GPU_HPP

#include <vulkan/vulkan.h>

#include <GLFW/glfw3.h>
#include <span>
#include <vector>
#include <vk_mem_alloc.h>
#include <wtex/wtex.hpp>

[[noreturn]] void fatal(const char *message);

#define VK(call) ((call) < VK_SUCCESS ? fatal(#call " failed") : void())

// The format of every render target, and the textures' places in the one descriptor array.
constexpr wtex_format target_format = WTEX_FORMAT_RGBA16_FLOAT;
enum Slot : uint32_t {
    SCENE,
    FONT,
    SLOT_COUNT
};

// An image of the swapchain.
struct Screen {
    wtex::Texture texture;
    VkSemaphore rendered;
};

// One frame is in flight, so its descriptors and buffers are free again once its ticket is done.
class Gpu {
  public:
    Gpu();
    Gpu(const Gpu &) = delete;
    ~Gpu();

    // Gives the next image, or NULL if there is none for now. It signals `acquired`.
    Screen *acquire();
    void present(const Screen &screen);

    // A pipeline that blends by alpha, and lasts as long as the device.
    VkPipeline pipeline(std::span<const uint32_t> vertex, std::span<const uint32_t> fragment,
                        const VkPipelineVertexInputStateCreateInfo &input = {
                            VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO});
    void set_texture(Slot slot, wtex_texture *texture) const;

    // A pass on a view of the texture's first mip, with all but a pipeline bound. The texture rests
    // in the same layout before and after. Shaders get `data` as their buffer.
    void begin_pass(wtex_texture *target, wtex_view *view, VkDeviceAddress data = 0) const;
    void end_pass(wtex_texture *target) const;

    GLFWwindow *window{};
    VkDevice device{};
    VmaAllocator vma{};
    wtex::Device wtex;
    VkCommandBuffer commands{};
    VkSemaphore acquired{};

  private:
    void create_device();
    void create_bindings();
    void create_swapchain(VkExtent2D size);
    void destroy_swapchain();

    wtex_vulkan_handles vk{vkGetInstanceProcAddr};
    VkSurfaceKHR surface{};
    VkSwapchainKHR swapchain{};
    VkExtent2D window_size{}; // that the swapchain was made for; zero if it must be made anew
    std::vector<Screen> screens;
    VkCommandPool command_pool{};
    VkSampler sampler{};
    VkDescriptorSetLayout set_layout{};
    VkDescriptorPool set_pool{};
    VkDescriptorSet set{};
    VkPipelineLayout layout{};
    std::vector<VkPipeline> pipelines;
};

#endif
