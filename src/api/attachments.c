// An encoder's commands that stand for render passes: clear, discard and resolve.
#include "api/encoder.h"

static wtex_attachment_info describe(const wtex_call *call, const wtex_attachment *attachment) {
    return (wtex_attachment_info){wtex_texture_info_of(attachment->texture),
                                  wtex_view_info_of(call, attachment->view),
                                  attachment->depth_slice, attachment->aspect};
}

// Notes the attachment's texture, and says whether `*place` has an image.
static bool use(wtex_encoder *encoder, const wtex_attachment *attachment,
                const wtex_target_info *target, wtex_place *place) {
    const wtex_view *view = attachment->view;
    wtex_texture *texture = view ? view->texture : attachment->texture;
    *place = (wtex_place){.image = texture->image,
                          .z = target->z,
                          .mip = (uint16_t)target->mip_level,
                          .planes = (uint16_t)target->planes};
    return wtex_encoder_use_texture(encoder, texture,
                                    view ? view->generation : texture->generation);
}

// Without a value, a discard.
static wtex_status clear(wtex_call *call, wtex_encoder *encoder, const wtex_attachment *attachment,
                         const wtex_clear_value *value) {
    WTEX_NEED(call, attachment);
    wtex_attachment_info info = describe(call, attachment);
    wtex_target_info target;
    wtex_status verdict =
        wtex_validate_attachment(call->name, &encoder->info, &info, value, &target, &call->error);
    WTEX_TRY(wtex_encoder_accept(call, encoder, verdict, 1, 1));
    wtex_op op = {.kind = value ? WTEX_OP_CLEAR : WTEX_OP_DISCARD, .size = target.size};
    wtex_detail detail;
    if (value)
        detail = wtex_clear_detail(target.format, value);
    if (use(encoder, attachment, &target, &op.to.place))
        wtex_ops_add(&encoder->recording.ops, &op, value ? &detail : NULL);
    return WTEX_OK;
}

wtex_status wtex_clear_attachment(wtex_encoder *encoder, const wtex_attachment *attachment,
                                  const wtex_clear_value *value) {
    static const wtex_clear_value zeros = {0};
    WTEX_ENTRY(encoder, encoder->device, clear(&call, encoder, attachment, value ? value : &zeros));
}

wtex_status wtex_discard_attachment(wtex_encoder *encoder, const wtex_attachment *attachment) {
    WTEX_ENTRY(encoder, encoder->device, clear(&call, encoder, attachment, NULL));
}

static wtex_status resolve(wtex_call *call, wtex_encoder *encoder, const wtex_attachment *source,
                           const wtex_attachment *target) {
    WTEX_NEED(call, source);
    WTEX_NEED(call, target);
    wtex_attachment_info infos[2] = {describe(call, source), describe(call, target)};
    wtex_target_info sides[2];
    wtex_status verdict = wtex_validate_resolve(call->name, &encoder->info, &infos[0], &infos[1],
                                                sides, &call->error);
    WTEX_TRY(wtex_encoder_accept(call, encoder, verdict, 1, 1));
    wtex_op op = {.size = sides[0].size};
    bool from = use(encoder, source, &sides[0], &op.from.place);
    bool to = use(encoder, target, &sides[1], &op.to.place);
    if (from && to) {
        op.kind = wtex_resolve_kind(&wtex_gpu_of(call)->context, &op.to.place);
        wtex_ops_add(&encoder->recording.ops, &op, &(wtex_detail){.pass.format = sides[0].format});
    }
    return WTEX_OK;
}

wtex_status wtex_resolve_attachment(wtex_encoder *encoder, const wtex_attachment *source,
                                    const wtex_attachment *target) {
    WTEX_ENTRY(encoder, encoder->device, resolve(&call, encoder, source, target));
}
