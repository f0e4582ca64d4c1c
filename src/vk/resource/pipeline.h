// The pipelines that have been built, for dispatches and for draws. Compiling can take many
// milliseconds, so it is kept apart from the list, and needs no lock.
#ifndef WTEX_VK_RESOURCE_PIPELINE_H
#define WTEX_VK_RESOURCE_PIPELINE_H

#include "vk/device/context.h"

// The stages that see the push constants, and every binding but the sinks.
#define WTEX_SHADER_STAGES                                                                         \
    (VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT)

// All shaders share one set of bindings.
typedef enum wtex_binding {
    WTEX_BIND_SOURCE_BUFFER,
    WTEX_BIND_TILES,
    WTEX_BIND_SOURCE_IMAGE,
    WTEX_BIND_SINK_IMAGE,
    WTEX_BIND_SINK_BUFFER,
    WTEX_BIND_MORE_SINK_IMAGES, // three, for a dispatch that makes several mips
    WTEX_BIND_SAMPLER =
        WTEX_BIND_MORE_SINK_IMAGES + 3, // of the nearest texel; a part of the layout
    WTEX_BINDING_COUNT
} wtex_binding;

static inline VkDescriptorType wtex_binding_type(uint32_t binding) {
    if (binding == WTEX_BIND_SAMPLER)
        return VK_DESCRIPTOR_TYPE_SAMPLER;
    if (binding == WTEX_BIND_SOURCE_IMAGE)
        return VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
    return binding == WTEX_BIND_SINK_IMAGE || binding >= WTEX_BIND_MORE_SINK_IMAGES
               ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE
               : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
}

// A workgroup that computes texels is this wide, and as high as the device allows.
#define WTEX_WORKGROUP_WIDTH 32U

static inline uint32_t wtex_workgroup_rows(const wtex_context *context) {
    return context->adapter.workgroup_size / WTEX_WORKGROUP_WIDTH;
}

// The first stage of a draw. It makes each instance a strip of four corners, from no attributes.
typedef struct wtex_vertex_shader {
    const uint32_t *code;
    size_t code_bytes;
} wtex_vertex_shader;

// A shader and its specialisation constants, which are all zero for its general form. A variant
// points at its code, so that the linker can leave out the shaders of calls that are never made.
typedef struct wtex_variant {
    const uint32_t *code;
    size_t code_bytes;
    bool stores; // into an image, which only a device with raw images can do
    uint32_t constants[4];
    // Only for a draw, whose `code` is the fragment shader. It writes one colour, unblended.
    const wtex_vertex_shader *vertex;
    VkFormat target;
} wtex_variant;

// The general form of the shader in "<name>.spv.h".
#define WTEX_SHADER(name, stores)                                                                  \
    { wtex_spv_##name, sizeof wtex_spv_##name, stores }

typedef struct wtex_pipeline {
    wtex_variant variant;
    VkPipeline handle;
} wtex_pipeline;

// All that tells one draw's render pass from another's. Those of one format are compatible.
typedef struct wtex_render_pass {
    VkFormat format;
    VkImageLayout layout; // before, during and after
    VkAttachmentLoadOp load;
    VkRenderPass handle;
} wtex_render_pass;

typedef struct wtex_pipelines {
    wtex_context *context;
    VkSampler sampler;
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    WTEX_ARRAY(wtex_pipeline) built;
    WTEX_ARRAY(wtex_render_pass) render_passes;
    bool can_move; // the shader for many writes to buffers is built, which spares each a search
    bool warm;     // every general form is built, and stands in for a variant that is not
} wtex_pipelines;

// Close the list even if opening it fails.
wtex_status wtex_pipelines_open(wtex_pipelines *pipelines, wtex_context *context);
void wtex_pipelines_close(wtex_pipelines *pipelines);

// The pipeline that serves a variant, or VK_NULL_HANDLE if it has to be compiled.
VkPipeline wtex_pipelines_find(const wtex_pipelines *pipelines, const wtex_variant *variant);

// Compiles a variant. Needs no lock.
wtex_status wtex_pipelines_compile(const wtex_pipelines *pipelines, const wtex_variant *variant,
                                   VkPipeline *handle);

// Takes over a compiled pipeline, whatever the status.
wtex_status wtex_pipelines_add(wtex_pipelines *pipelines, const wtex_variant *variant,
                               VkPipeline handle);

// Fills in the handle of a render pass, which lasts as long as the list. It can fail only the first
// time that one is asked for.
wtex_status wtex_pipelines_render_pass(wtex_pipelines *pipelines, wtex_render_pass *pass);

#endif
