// Dear ImGui, with its font in a wtex texture and its vertices in the engine's own memory.
#ifndef ENGINE_UI_HPP
#define ENGINE_UI_HPP

#include "gpu.hpp"

class Ui {
  public:
    explicit Ui(Gpu &owner);
    Ui(const Ui &) = delete;
    ~Ui();

    // Draws a panel of wtex's memory, within a pass on a target of the scene's size.
    void draw(wtex_texture *scene);

  private:
    Gpu &gpu;
    wtex::Texture font;
    VkPipeline pipeline{};
    VkBuffer buffer{};
    VmaAllocation memory{};
};

#endif
