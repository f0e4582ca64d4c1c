// The graphics pipeline of a pass. Plain Vulkan: wtex has no part in it.
#ifndef CUBE_PIPELINE_H
#define CUBE_PIPELINE_H

#include "pass.h"

// Draws the mesh, depth-tested, with the pass's fragment shader.
VkPipeline pipeline_create(struct gpu *gpu, VkRenderPass render_pass, const struct pass_desc *desc);

#endif
