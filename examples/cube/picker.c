#include "picker.h"

#include "pick_frag.spv.h"

void picker_init(struct picker *picker, struct gpu *gpu, const struct scene *scene) {
    *picker = (struct picker){0};
    pass_init(&picker->pass, gpu,
              &(struct pass_desc){.label = "ids",
                                  .format = WTEX_FORMAT_R32_UINT,
                                  .sample_count = 1,
                                  .layout = scene->layout,
                                  .fragment_code = wtex_spv_pick_frag,
                                  .fragment_size = sizeof wtex_spv_pick_frag});
}

void picker_poll(struct picker *picker) {
    uint32_t id = 0;
    if (!picker->read || wtex_readback_poll(picker->read, &id, sizeof id) == WTEX_PENDING)
        return;
    wtex_readback_release(picker->read);
    picker->read = NULL;
    if (id != picker->id)
        scene_print_pick(id);
    picker->id = id;
}

void picker_record(struct picker *picker, struct gpu *gpu, wtex_frame *frame,
                   VkCommandBuffer commands, const struct scene *scene, const struct shot *shot,
                   VkOffset2D at) {
    if (picker->read)
        return;
    wtex_origin origin = {.x = (uint32_t)at.x, .y = (uint32_t)at.y};
    if (origin.x >= shot->size.width || origin.y >= shot->size.height) {
        picker->id = 0;
        return;
    }
    pass_begin(&picker->pass, gpu, commands, shot->slot, shot->size, (VkRect2D){at, {1, 1}});
    scene_draw(scene, commands, shot);
    vkCmdEndRenderPass(commands);

    wtex_encoder *encoder = NULL;
    wtex_frame_encoder(frame, commands, "pick", &encoder);
    wtex_texture_copy texel = {.texture = picker->pass.targets[TARGET_RESULT], .origin = origin};
    wtex_encoder_read(encoder, &texel, (wtex_extent){1, 1}, WTEX_READ_BYTES, &picker->read);
    wtex_encoder_finish(encoder, NULL);
    wtex_encoder_release(encoder);
}

void picker_destroy(struct picker *picker, struct gpu *gpu) {
    wtex_readback_release(picker->read);
    pass_destroy(&picker->pass, gpu);
}
