// What an encoder's commands need of the device. Pipelines are built as a command is encoded, so
// that the thread which submits it never has to compile.
#include "vk/gpu.h"

// The operation that makes the mip after `mip`, and the variant that it needs. Mips with even sides
// and those with an odd one need different variants.
static wtex_variant mipmap_step(wtex_gpu *gpu, wtex_vk_image *image, uint32_t mip, wtex_op *op,
                                wtex_detail *detail) {
    *op = wtex_mipmap_op(image, mip, &detail->dispatch.params);
    wtex_variant variant = wtex_mipmap_variant(&gpu->context, op, &detail->dispatch.params);
    detail->dispatch.pipeline = wtex_pipelines_find(&gpu->resources.pipelines, &variant);
    return variant;
}

wtex_status wtex_gpu_add_mipmaps_unlocking(wtex_gpu *gpu, wtex_ops *ops, wtex_vk_image *image) {
    wtex_op op;
    wtex_detail detail = {0};
    for (uint32_t mip = 0; mip + 1 < image->desc.mips; mip++) {
        wtex_variant variant = mipmap_step(gpu, image, mip, &op, &detail);
        if (!detail.dispatch.pipeline) {
            WTEX_TRY(
                wtex_queue_pipeline_unlocking(&gpu->queue, &variant, &detail.dispatch.pipeline));
            return WTEX_AGAIN;
        }
    }
    for (uint32_t mip = 0; mip + 1 < image->desc.mips; mip++) {
        mipmap_step(gpu, image, mip, &op, &detail);
        wtex_ops_add(ops, &op, &detail);
    }
    return WTEX_OK;
}

wtex_status wtex_gpu_record_frame_unlocking(wtex_gpu *gpu, const wtex_frame_commands *frame) {
    wtex_plan *plan = gpu->queue.frame_plan;
    wtex_status status = wtex_plan_frame(plan, frame);
    return status == WTEX_AGAIN ? wtex_queue_supply_unlocking(&gpu->queue, wtex_plan_need(plan))
                                : status;
}

static wtex_status build_all_unlocking(wtex_gpu *gpu, const wtex_variant *shaders, size_t count) {
    for (size_t i = 0; i < count; i++) {
        VkPipeline pipeline;
        WTEX_TRY(wtex_gpu_alive(gpu));
        if (!shaders[i].stores || gpu->context.raw_sizes)
            WTEX_TRY(wtex_queue_pipeline_unlocking(&gpu->queue, &shaders[i], &pipeline));
    }
    return WTEX_OK;
}

wtex_status wtex_gpu_warm_up_unlocking(wtex_gpu *gpu) {
    const uint64_t *profile = gpu->context.profile;
    WTEX_TRY(build_all_unlocking(gpu, &wtex_move_shader,
                                 profile[WTEX_LEAST_MOVED_WRITES] != WTEX_UNBOUNDED));
    WTEX_TRY(
        build_all_unlocking(gpu, &wtex_gather_shader, profile[WTEX_LARGEST_GATHERED_READ] != 0));
    for (uint32_t i = 0; i < 2 * WTEX_LENGTH(wtex_drawn_formats); i++) {
        wtex_variant drawn = wtex_drawn_copy_shader(wtex_drawn_formats[i / 2], i % 2);
        WTEX_TRY(build_all_unlocking(gpu, &drawn, gpu->context.drawn_formats >> i / 2 & 1));
    }
    WTEX_TRY(build_all_unlocking(gpu, wtex_scatter_shaders, WTEX_LENGTH(wtex_scatter_shaders)));
    WTEX_TRY(build_all_unlocking(gpu, wtex_mipmap_shaders, WTEX_LENGTH(wtex_mipmap_shaders)));
    WTEX_TRY(build_all_unlocking(gpu, wtex_convert_shaders, WTEX_LENGTH(wtex_convert_shaders)));
    gpu->resources.pipelines.warm = true;
    return wtex_gpu_alive(gpu);
}
