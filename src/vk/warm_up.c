// Building every pipeline ahead of time.
#include "vk/gpu.h"

static wtex_status build_all_unlocking(wtex_gpu *gpu, const wtex_variant *shaders, size_t count) {
    for (size_t i = 0; i < count; i++) {
        VkPipeline pipeline;
        WTEX_TRY(wtex_gpu_alive(gpu));
        if (!shaders[i].stores || gpu->context.storable_sizes)
            WTEX_TRY(wtex_queue_pipeline_unlocking(&gpu->queue, &shaders[i], &pipeline));
    }
    return WTEX_OK;
}

// A draw has a pipeline for each format. For all but these, a warm device dispatches instead.
static wtex_status build_draws_unlocking(wtex_gpu *gpu) {
    static const VkFormat usual[] = {VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_R8G8B8A8_SRGB,
                                     VK_FORMAT_B8G8R8A8_UNORM, VK_FORMAT_B8G8R8A8_SRGB};
    for (size_t i = 0; gpu->context.profile[WTEX_DRAWS] && i < WTEX_LENGTH(usual); i++) {
        wtex_variant draws[] = {wtex_resample_draw, wtex_convert_draw};
        draws[0].target = draws[1].target = usual[i];
        WTEX_TRY(build_all_unlocking(gpu, draws, WTEX_LENGTH(draws)));
    }
    return WTEX_OK;
}

wtex_status wtex_gpu_warm_up_unlocking(wtex_gpu *gpu) {
    const uint64_t *profile = gpu->context.profile;
    WTEX_TRY(build_all_unlocking(gpu, &wtex_move_shader,
                                 profile[WTEX_LEAST_MOVED_WRITES] != WTEX_UNBOUNDED));
    for (uint32_t i = 0; i < 2 * WTEX_LENGTH(wtex_drawn_formats); i++) {
        wtex_variant drawn = wtex_drawn_copy_shader(wtex_drawn_formats[i / 2], i % 2);
        WTEX_TRY(build_all_unlocking(gpu, &drawn, gpu->context.drawn_formats >> i / 2 & 1));
    }
    WTEX_TRY(build_all_unlocking(gpu, wtex_scatter_shaders, WTEX_LENGTH(wtex_scatter_shaders)));
    WTEX_TRY(build_all_unlocking(gpu, wtex_mipmap_shaders, WTEX_LENGTH(wtex_mipmap_shaders)));
    WTEX_TRY(build_all_unlocking(gpu, wtex_convert_shaders, WTEX_LENGTH(wtex_convert_shaders)));
    WTEX_TRY(build_all_unlocking(gpu, wtex_resample_shaders, WTEX_LENGTH(wtex_resample_shaders)));
    WTEX_TRY(build_draws_unlocking(gpu));
    gpu->resources.pipelines.warm = true;
    return wtex_gpu_alive(gpu);
}
