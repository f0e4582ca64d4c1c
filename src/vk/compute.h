// The compute pipelines, each built on first use, and their descriptors.
#ifndef WTEX_VK_COMPUTE_H
#define WTEX_VK_COMPUTE_H

#include "vk/queue.h"
#include "vk/staging.h"

// A shader is named for its source and then its sink.
#define WTEX_SHADERS(X)                                                                            \
    X(scatter_buffer)                                                                              \
    X(scatter_image)                                                                               \
    X(scatter_buffer_3d)                                                                           \
    X(scatter_image_3d)                                                                            \
    X(convert_buffer_buffer)                                                                       \
    X(convert_buffer_image)                                                                        \
    X(convert_texture_buffer)                                                                      \
    X(convert_texture_image)                                                                       \
    X(mipmap_2d_buffer)                                                                            \
    X(mipmap_2d_image)                                                                             \
    X(mipmap_3d_buffer)

typedef enum wtex_shader {
#define WTEX_ENUMERATE(name) WTEX_SHADER_##name,
    WTEX_SHADERS(WTEX_ENUMERATE)
#undef WTEX_ENUMERATE
    WTEX_SHADER_COUNT
} wtex_shader;

// A shader and its specialisation constants, which are all zero for the general one.
typedef struct wtex_variant {
    wtex_shader shader;
    uint32_t constants[4];
} wtex_variant;

typedef struct wtex_pipeline {
    wtex_variant variant;
    VkPipeline handle;
} wtex_pipeline;

typedef struct wtex_compute {
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    WTEX_ARRAY(wtex_pipeline) pipelines;
} wtex_compute;

// All shaders share one set of bindings.
typedef enum wtex_binding {
    WTEX_BIND_SOURCE_BUFFER,
    WTEX_BIND_TILES,
    WTEX_BIND_SOURCE_IMAGE,
    WTEX_BIND_SINK_IMAGE,
    WTEX_BIND_SINK_BUFFER,
    WTEX_BINDING_COUNT
} wtex_binding;

// The descriptors of one dispatch. Start from zero.
typedef struct wtex_bindings {
    VkDescriptorBufferInfo buffers[WTEX_BINDING_COUNT];
    VkDescriptorImageInfo images[WTEX_BINDING_COUNT];
} wtex_bindings;

// Binds `size` bytes of a slice, and returns the byte of the binding at which they start.
uint32_t wtex_bind_buffer(wtex_bindings *bindings, wtex_binding binding, wtex_slice slice,
                          uint64_t size);

// Binds the mip that `op` reads or writes, as integers if `raw`: all its layers, or a canvas's one.
wtex_status wtex_bind_image(wtex_gpu *gpu, wtex_bindings *bindings, wtex_binding binding,
                            const wtex_op *op, bool raw);

// Gives a shader's pipeline, and a descriptor set that lasts as long as the batch.
wtex_status wtex_compute_prepare(wtex_gpu *gpu, wtex_batch *batch, const wtex_variant *variant,
                                 const wtex_bindings *bindings, VkPipeline *pipeline,
                                 VkDescriptorSet *set);

void wtex_compute_close(wtex_gpu *gpu);

#endif
