// What an encoder's commands need of the device. Pipelines are built as a command is encoded, so
// that the thread which submits it never has to compile.
#include "vk/gpu.h"

wtex_status wtex_gpu_add_mipmaps_unlocking(wtex_gpu *gpu, wtex_ops *ops, wtex_vk_image *image) {
    wtex_detail detail = {0};
    VkPipeline *pipeline = &detail.dispatch.pipeline;
    for (uint32_t mip = 0; mip + 1 < image->desc.mips; mip++) {
        wtex_op op = wtex_mipmap_op(image, mip, &detail.dispatch.params);
        if (!mip) {
            wtex_variant variant = wtex_mipmap_variant(&gpu->context, &op, &detail.dispatch.params);
            *pipeline = wtex_pipelines_find(&gpu->resources.pipelines, &variant);
            if (!*pipeline) {
                WTEX_TRY(wtex_queue_pipeline_unlocking(&gpu->queue, &variant, pipeline));
                return WTEX_AGAIN;
            }
        }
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
    WTEX_TRY(build_all_unlocking(gpu, wtex_scatter_shaders, WTEX_LENGTH(wtex_scatter_shaders)));
    WTEX_TRY(build_all_unlocking(gpu, wtex_mipmap_shaders, WTEX_LENGTH(wtex_mipmap_shaders)));
    WTEX_TRY(build_all_unlocking(gpu, wtex_convert_shaders, WTEX_LENGTH(wtex_convert_shaders)));
    gpu->resources.pipelines.warm = true;
    return wtex_gpu_alive(gpu);
}
