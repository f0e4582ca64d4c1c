#include "vk/ops.h"

#define NONE WTEX_OPERAND_NONE
#define BUFFER WTEX_OPERAND_BUFFER
#define IMAGE WTEX_OPERAND_IMAGE
#define NO_LAYOUT VK_IMAGE_LAYOUT_UNDEFINED
#define SOURCE VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL
#define TARGET VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL
#define SAMPLED VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL
#define ATTACHED VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL

const wtex_op_traits wtex_op_kinds[] = {
    [WTEX_OP_BUFFER_TO_IMAGE] = {BUFFER, IMAGE, NO_LAYOUT, TARGET},
    [WTEX_OP_IMAGE_TO_IMAGE] = {IMAGE, IMAGE, SOURCE, TARGET},
    [WTEX_OP_IMAGE_TO_BUFFER] = {IMAGE, BUFFER, SOURCE, NO_LAYOUT},
    [WTEX_OP_BUFFER_TO_BUFFER] = {BUFFER, BUFFER, NO_LAYOUT, NO_LAYOUT},
    [WTEX_OP_ZERO_BUFFER] = {NONE, BUFFER, NO_LAYOUT, NO_LAYOUT},
    [WTEX_OP_ZERO_IMAGE] = {NONE, IMAGE, NO_LAYOUT, TARGET},
    [WTEX_OP_CLEAR] = {NONE, IMAGE, NO_LAYOUT, ATTACHED},
    [WTEX_OP_RESOLVE] = {IMAGE, IMAGE, ATTACHED, ATTACHED},
    [WTEX_OP_RESOLVE_AND_COPY] = {IMAGE, IMAGE, ATTACHED, TARGET},
    [WTEX_OP_DISCARD] = {NONE, IMAGE, NO_LAYOUT, NO_LAYOUT},
    [WTEX_OP_CONVERT_BUFFER] = {BUFFER, IMAGE, NO_LAYOUT, TARGET},
    [WTEX_OP_CONVERT_IMAGE] = {IMAGE, IMAGE, SAMPLED, TARGET},
    [WTEX_OP_MIPMAP] = {IMAGE, IMAGE, SAMPLED, TARGET},
    [WTEX_OP_SETTLE_IMAGE] = {NONE, IMAGE, NO_LAYOUT, NO_LAYOUT},
    [WTEX_OP_SETTLE_BUFFER] = {NONE, BUFFER, NO_LAYOUT, NO_LAYOUT},
    [WTEX_OP_CUT] = {NONE, NONE, NO_LAYOUT, NO_LAYOUT},
};

void wtex_ops_add_mipmaps(wtex_ops *ops, wtex_surface *surface) {
    const wtex_surface_desc *desc = &surface->desc;
    for (uint16_t mip = 0; mip + 1U < desc->mips; mip++) {
        wtex_op op = {.kind = WTEX_OP_MIPMAP,
                      .size = wtex_surface_mip(surface, mip + 1U),
                      .from.place = {surface, .mip = mip, .planes = WTEX_PLANE_COLOR}};
        op.to = op.from;
        op.to.place.mip++;
        wtex_detail detail = {.kernel = wtex_mipmap_params(desc->format, desc->dimension,
                                                           wtex_surface_mip(surface, mip))};
        wtex_ops_add(ops, &op, &detail);
    }
}

// NaN gives 0.
static double clamp(double value, double low, double high) {
    if (value > high)
        return high;
    if (value >= low)
        return value;
    return value < low ? low : 0;
}

wtex_detail wtex_clear_detail(wtex_format format, const wtex_clear_value *value) {
    const wtex_format_info *row = &wtex_formats[format];
    wtex_detail detail = {.pass.format = format};
    VkClearValue *out = &detail.pass.value;
    if (row->planes != WTEX_PLANE_COLOR) {
        out->depthStencil =
            (VkClearDepthStencilValue){(float)clamp(value->depth, 0, 1), value->stencil & 0xFF};
        return detail;
    }
    // Vulkan leaves integers that do not fit their channel undefined, so they are clamped.
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t bits = row->block_bytes * 8U / row->channels;
        if (format == WTEX_FORMAT_RGB10A2_UINT)
            bits = i < 3 ? 10 : 2;
        double codes = (double)((uint64_t)1 << bits);
        if (row->numeric == WTEX_NUMERIC_UINT)
            out->color.uint32[i] = (uint32_t)clamp(value->color[i], 0, codes - 1);
        else if (row->numeric == WTEX_NUMERIC_SINT)
            out->color.int32[i] = (int32_t)clamp(value->color[i], -codes / 2, codes / 2 - 1);
        else
            out->color.float32[i] = (float)value->color[i];
    }
    return detail;
}

void wtex_ops_free(const wtex_allocator *heap, wtex_ops *ops) {
    wtex_free(heap, ops->list.at);
    wtex_free(heap, ops->details.at);
    *ops = (wtex_ops){0};
}
