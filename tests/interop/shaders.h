// The application's own pipelines: one paints a known pattern, and one samples any view.
#ifndef WTEX_TESTS_SHADERS_H
#define WTEX_TESTS_SHADERS_H

#include "app.h"

// A view with all that is needed to draw to it or sample it.
typedef struct surface {
    VkImageView view;
    VkFormat format;
    VkImageLayout layout; // before and after each use
    VkExtent3D size;      // depth counts its layers, slices, faces or samples
    bool multisampled;
} surface;

// Exposes the texture, through its default view or the one described.
surface surface_of(wtex_texture *texture, const wtex_view_desc *desc);

// A view of the first mip and layer of the application's own colour image.
surface surface_of_image(app *a, const wtex_texture_desc *desc, const wtex_vulkan_image *image,
                         VkImageLayout layout);

// ---- Painting

// The pattern, in 255ths. Depth is channel 0. Stencil is `seed` + the sample's index.
uint8_t paint_code(uint32_t seed, uint32_t x, uint32_t y, uint32_t sample, uint32_t channel);

// A render pass of one subpass with its framebuffer, ordered against paints and probes.
VkRenderPassBeginInfo app_pass(app *a, const VkSubpassDescription *subpass, uint32_t count,
                               const VkAttachmentDescription *attachments, const VkImageView *views,
                               VkExtent3D size);

// Records a render pass that paints every sample.
void paint(app *a, VkCommandBuffer commands, const surface *target, uint32_t seed);

// The same in two steps. paint_bind binds the pipeline and pushes the seed for sample 0; paint_draw
// relies on that state.
typedef struct painter {
    surface target;
    uint32_t seed;
    VkRenderPassBeginInfo pass;
    VkPipelineLayout layout;
} painter;
painter paint_bind(app *a, VkCommandBuffer commands, const surface *target, uint32_t seed);
void paint_draw(const painter *p, VkCommandBuffer commands);

// Paints the texture's default view in a command buffer of its own, and submits it.
VkFence paint_frame(app *a, wtex_texture *texture, uint32_t seed, route way);

// ---- Probing

typedef enum probe_kind {
    PROBE_1D,
    PROBE_2D,
    PROBE_2D_UINT,
    PROBE_ARRAY,
    PROBE_3D,
    PROBE_CUBE,
    PROBE_CUBE_ARRAY,
    PROBE_SAMPLES,
    PROBE_SAMPLES_UINT
} probe_kind;

// Four floats for each texel of `size`, filled in once the commands have run.
typedef struct texels {
    VkExtent3D size;
    const float *values;
} texels;

// Records a dispatch that samples all of `source`.
texels probe(app *a, VkCommandBuffer commands, const surface *source, probe_kind kind);

// The same in two steps. probe_dispatch relies on the pipeline and descriptors of probe_bind.
texels probe_bind(app *a, VkCommandBuffer commands, const surface *source, probe_kind kind);
void probe_dispatch(const texels *result, VkCommandBuffer commands);

// Probes a view of the texture in a command buffer of its own, and waits.
texels probe_now(app *a, wtex_texture *texture, const wtex_view_desc *desc, probe_kind kind);

// ---- Used by both

VkPipelineShaderStageCreateInfo app_stage(app *a, VkShaderStageFlagBits stage, const uint32_t *code,
                                          size_t size);

#endif
