// wtex inside an engine's frame. One pass draws lights, wtex makes the mips of that, a second pass
// turns the mips into a glow and adds Dear ImGui, and wtex blits the result to the swapchain.
//
//     engine                  runs until the window is closed
//     engine screenshot.ppm   draws a few frames, resizing once, and saves the last
#include "ui.hpp"

#include <cmath>
#include <fstream>

#include "bloom_frag.spv.h"
#include "lights_frag.spv.h"
#include "screen_vert.spv.h"

namespace {

struct Light {
    float x, y, red, green, blue;
};

class Renderer {
  public:
    // Draws and presents a frame at this time, and starts to read it if `screenshot` is given.
    bool frame(float seconds, wtex::Readback *screenshot);

    Gpu gpu; // first, so that it is destroyed last

  private:
    wtex::Texture target(const char *label, uint32_t mips) const;
    void draw_lights(float seconds);
    void draw_glow_and_panel();

    Ui ui{gpu};
    // A full chain stays a full chain when it is resized.
    wtex::Texture scene = target("scene", 2), picture = target("picture", 1);
    wtex::Buffer lights = wtex::buffer_create(
        gpu.wtex,
        {.label = "lights", .size = 3 * sizeof(Light), .usage = WTEX_BUFFER_USAGE_COPY_DST},
        {.usage = VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT});
    VkPipeline lights_pipeline = gpu.pipeline(wtex_spv_screen_vert, wtex_spv_lights_frag);
    VkPipeline bloom_pipeline = gpu.pipeline(wtex_spv_screen_vert, wtex_spv_bloom_frag);
    uint64_t ticket = 0; // of the last frame
};

wtex::Texture Renderer::target(const char *label, uint32_t mips) const {
    return wtex::texture_create(gpu.wtex,
                                {.label = label,
                                 .size = {2, 2},
                                 .format = target_format,
                                 .usage = WTEX_USAGE_RENDER_ATTACHMENT | WTEX_USAGE_TEXTURE_BINDING,
                                 .mip_level_count = mips});
}

void Renderer::draw_lights(float seconds) {
    const float sway = 0.2F * std::sin(seconds);
    const Light three[] = {{0.25F, 0.65F + sway, 24, 1, 1},
                           {0.5F, 0.65F - sway, 1, 24, 1},
                           {0.75F, 0.65F + sway, 1, 1, 24}};
    wtex_write_buffer(gpu.wtex, lights, 0, three, sizeof three); // it goes ahead of the frame
    VkBufferDeviceAddressInfo address{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr,
                                      wtex::buffer_vk_buffer(lights)};
    // The view may be released at once: what an open frame uses outlasts that frame.
    wtex::View first_mip = wtex::view_create(scene, {.mip_level_count = 1});
    gpu.begin_pass(scene, first_mip, vkGetBufferDeviceAddress(gpu.device, &address));
    vkCmdBindPipeline(gpu.commands, VK_PIPELINE_BIND_POINT_GRAPHICS, lights_pipeline);
    vkCmdDraw(gpu.commands, 3, 1, 0, 0);
    gpu.end_pass(scene);
}

void Renderer::draw_glow_and_panel() {
    wtex::View view = wtex::view_create(picture);
    gpu.begin_pass(picture, view);
    vkCmdBindPipeline(gpu.commands, VK_PIPELINE_BIND_POINT_GRAPHICS, bloom_pipeline);
    vkCmdDraw(gpu.commands, 3, 1, 0, 0);
    ui.draw(scene);
    gpu.end_pass(picture);
}

bool Renderer::frame(float seconds, wtex::Readback *screenshot) {
    wtex_wait(gpu.wtex, ticket, WTEX_FOREVER);
    Screen *screen = gpu.acquire();
    if (!screen)
        return false;
    wtex::Frame frame = wtex::frame_begin(gpu.wtex);
    const wtex_extent size = wtex_texture_describe(screen->texture).size;
    wtex_texture_resize(scene, size.width, size.height); // nothing, at the same size
    wtex_texture_resize(picture, size.width, size.height);
    gpu.set_texture(SCENE, scene);
    VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VK(vkBeginCommandBuffer(gpu.commands, &begin));

    draw_lights(seconds);
    wtex::Encoder encoder = wtex::frame_encoder(frame, gpu.commands, "bloom mips");
    wtex_encoder_allow_bindings(encoder);
    wtex::generate_mipmaps(encoder, scene);
    wtex::encoder_finish(encoder);

    draw_glow_and_panel();
    encoder = wtex::frame_encoder(frame, gpu.commands, "output");
    wtex_encoder_allow_bindings(encoder);
    wtex_encoder_set_layouts(encoder, screen->texture, VK_IMAGE_LAYOUT_UNDEFINED,
                             VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    wtex::blit_texture(encoder, {picture}, {.texture = screen->texture, .srgb = true});
    if (size.width >= 5 && size.height >= 5) { // a thumbnail of the scene without its glow
        const wtex_rect corner{size.width - size.width / 5, 0, size.width / 5, size.height / 5};
        wtex::blit_texture(encoder, {scene},
                           {.texture = screen->texture, .rect = corner, .srgb = true});
    }
    wtex::Texture copy; // in a format that is known, whatever the screen's is
    if (screenshot) {
        wtex_push_debug_group(encoder, "screenshot");
        copy = wtex::texture_create(gpu.wtex, {.size = size,
                                               .format = WTEX_FORMAT_RGBA8_UNORM_SRGB,
                                               .usage = WTEX_USAGE_COPY_SRC | WTEX_USAGE_COPY_DST});
        wtex::blit_texture(encoder, {.texture = screen->texture, .srgb = true}, {copy});
        *screenshot = wtex::encoder_read(encoder, {copy}, size);
        wtex_pop_debug_group(encoder);
    }
    wtex::encoder_finish(encoder);
    VK(vkEndCommandBuffer(gpu.commands));

    const VkPipelineStageFlags2 all = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT;
    const VkSemaphoreSubmitInfo wait{VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO, nullptr, gpu.acquired,
                                     0, all};
    const VkSemaphoreSubmitInfo signal{wait.sType, nullptr, screen->rendered, 0, all};
    const VkCommandBufferSubmitInfo commands{VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, nullptr,
                                             gpu.commands};
    wtex::submit_vulkan2(gpu.wtex, {VK_STRUCTURE_TYPE_SUBMIT_INFO_2, nullptr, 0, 1, &wait, 1,
                                    &commands, 1, &signal});
    wtex::frame_end(std::move(frame), &ticket);
    gpu.present(*screen);
    return true;
}

void save(wtex_readback *screenshot, const char *path) {
    const void *rgba = nullptr;
    wtex_readback_map(screenshot, WTEX_FOREVER, &rgba);
    const wtex_extent size = wtex_readback_extent(screenshot);
    std::ofstream file(path, std::ios::binary);
    file << "P6\n" << size.width << ' ' << size.height << "\n255\n";
    for (size_t at = 0; at < wtex_readback_size(screenshot); at += 4)
        file.write(static_cast<const char *>(rgba) + at, 3);
    if (!file.flush())
        fatal("cannot write the screenshot");
}

} // namespace

int main(int count, char **arguments) {
    Renderer renderer;
    const char *path = count > 1 ? arguments[1] : nullptr;
    wtex::Readback screenshot;
    for (int drawn = 0; !screenshot && !glfwWindowShouldClose(renderer.gpu.window);) {
        if (path && drawn == 1)
            glfwSetWindowSize(renderer.gpu.window, 750, 450);
        glfwPollEvents();
        // The last frame's lights are at rest, so stale mips would show.
        const float seconds = path ? float(5 - drawn) : float(glfwGetTime());
        drawn += renderer.frame(seconds, path && drawn == 5 ? &screenshot : nullptr) && path;
    }
    if (screenshot)
        save(screenshot, path);
}
