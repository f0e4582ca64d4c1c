#include "ui.hpp"

#include <algorithm>
#include <cstddef>
#include <imgui.h>

#include "ui_frag.spv.h"
#include "ui_vert.spv.h"

namespace {

constexpr VkDeviceSize buffer_bytes = 1 << 20;

void show_memory(wtex_device *device, wtex_texture *scene) {
    const wtex_stats stats = wtex_device_stats(device);
    auto row = [](const char *name, uint64_t bytes) {
        ImGui::Text("%-9s %7.2f MiB", name, double(bytes) / (1 << 20));
    };
    ImGui::SetNextWindowPos({12, 12});
    ImGui::SetNextWindowSize({180, 136});
    ImGui::Begin("wtex memory", nullptr, ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoCollapse);
    row("scene", wtex_texture_bytes(scene));
    row("used", stats.used_bytes);
    row("staging", stats.staging_bytes);
    row("scratch", stats.scratch_bytes);
    row("reserved", stats.reserved_bytes);
    ImGui::ProgressBar(float(stats.used_bytes) / float(stats.reserved_bytes), {-1, 12}, "");
    ImGui::End();
}

} // namespace

Ui::Ui(Gpu &owner) : gpu(owner) {
    ImGui::CreateContext();
    ImGuiIO &io = ImGui::GetIO();
    io.IniFilename = nullptr;
    unsigned char *coverage = nullptr;
    int width = 0, height = 0;
    io.Fonts->GetTexDataAsAlpha8(&coverage, &width, &height);
    const wtex_extent size{uint32_t(width), uint32_t(height)};
    font =
        wtex::texture_create(gpu.wtex, {.label = "font",
                                        .size = size,
                                        .format = WTEX_FORMAT_R8_UNORM,
                                        .usage = WTEX_USAGE_TEXTURE_BINDING | WTEX_USAGE_COPY_DST});
    wtex::write_mips(gpu.wtex, font, {coverage, size_t{size.width} * size.height});
    gpu.set_texture(FONT, font);

    const VkVertexInputBindingDescription binding{0, sizeof(ImDrawVert)};
    const VkVertexInputAttributeDescription attributes[] = {
        {0, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(ImDrawVert, pos)},
        {1, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(ImDrawVert, uv)},
        {2, 0, VK_FORMAT_R8G8B8A8_UNORM, offsetof(ImDrawVert, col)}};
    pipeline = gpu.pipeline(wtex_spv_ui_vert, wtex_spv_ui_frag,
                            {VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO, nullptr, 0,
                             1, &binding, 3, attributes});
    VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                            .size = buffer_bytes,
                            .usage = VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                                     VK_BUFFER_USAGE_INDEX_BUFFER_BIT};
    VmaAllocationCreateInfo wanted{VMA_ALLOCATION_CREATE_HOST_ACCESS_SEQUENTIAL_WRITE_BIT,
                                   VMA_MEMORY_USAGE_AUTO, VK_MEMORY_PROPERTY_HOST_COHERENT_BIT};
    VK(vmaCreateBuffer(gpu.vma, &info, &wanted, &buffer, &memory, nullptr));
}

Ui::~Ui() {
    vkDeviceWaitIdle(gpu.device);
    vmaDestroyBuffer(gpu.vma, buffer, memory);
    ImGui::DestroyContext();
}

void Ui::draw(wtex_texture *scene) {
    ImGui::GetIO().DisplaySize = {float(wtex_texture_width(scene)),
                                  float(wtex_texture_height(scene))};
    ImGui::NewFrame();
    show_memory(gpu.wtex, scene);
    ImGui::Render();

    void *mapped = nullptr;
    VK(vmaMapMemory(gpu.vma, memory, &mapped));
    VkDeviceSize used = 0;
    auto append = [&](const auto &items) {
        const VkDeviceSize start = used, bytes = VkDeviceSize(items.size_in_bytes());
        used += (bytes + 3) / 4 * 4;
        if (used > buffer_bytes)
            fatal("the panel has too many vertices");
        std::copy_n(reinterpret_cast<const char *>(items.Data), bytes,
                    static_cast<char *>(mapped) + start);
        return start;
    };
    vkCmdBindPipeline(gpu.commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    const ImDrawData &frame = *ImGui::GetDrawData();
    for (int i = 0; i < frame.CmdListsCount; i++) {
        const ImDrawList &list = *frame.CmdLists[i];
        const VkDeviceSize vertices = append(list.VtxBuffer);
        vkCmdBindVertexBuffers(gpu.commands, 0, 1, &buffer, &vertices);
        vkCmdBindIndexBuffer(gpu.commands, buffer, append(list.IdxBuffer),
                             sizeof(ImDrawIdx) == 2 ? VK_INDEX_TYPE_UINT16 : VK_INDEX_TYPE_UINT32);
        for (const ImDrawCmd &command : list.CmdBuffer) {
            const ImVec4 clip = command.ClipRect;
            const VkRect2D scissor{{int32_t(clip.x), int32_t(clip.y)},
                                   {uint32_t(std::max(clip.z - clip.x, 0.0F)),
                                    uint32_t(std::max(clip.w - clip.y, 0.0F))}};
            vkCmdSetScissor(gpu.commands, 0, 1, &scissor);
            vkCmdDrawIndexed(gpu.commands, command.ElemCount, 1, command.IdxOffset, 0, 0);
        }
    }
    vmaUnmapMemory(gpu.vma, memory);
}
