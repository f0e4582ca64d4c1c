// What an encoder's commands need of the device. Pipelines are built as a command is encoded, so
// that the thread which submits it never has to compile.
#include "vk/gpu.h"

void wtex_gpu_begin_rounds(wtex_gpu *gpu, wtex_rounds *rounds, bool may_bind) {
    wtex_rounds_begin(rounds, &gpu->resources.pipelines, may_bind);
}

wtex_status wtex_gpu_add_rounds_unlocking(wtex_gpu *gpu, wtex_ops *ops, const wtex_rounds *rounds) {
    WTEX_TRY(wtex_rounds_check(rounds));
    for (uint32_t i = 0; i < rounds->count; i++) {
        if (rounds->variants[i].code && !rounds->at[i].pipeline) {
            VkPipeline built;
            WTEX_TRY(wtex_queue_pipeline_unlocking(&gpu->queue, &rounds->variants[i], &built));
            return WTEX_AGAIN;
        }
    }
    if (!wtex_ops_reserve(&gpu->context.allocator, ops, 1, rounds->count))
        return wtex_no_memory();
    wtex_ops_add(ops, &rounds->op, &(wtex_detail){.round = rounds->at[0]});
    for (uint32_t i = 1; i < rounds->count; i++)
        ops->details.at[ops->details.count++].round = rounds->at[i];
    return WTEX_OK;
}
