#include "vk/plan/ops.h"

#define NONE WTEX_OPERAND_NONE
#define BUFFER WTEX_OPERAND_BUFFER
#define IMAGE WTEX_OPERAND_IMAGE
#define NO_LAYOUT VK_IMAGE_LAYOUT_UNDEFINED
#define SOURCE VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL
#define TARGET VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL
#define SAMPLED VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL
#define ATTACHED VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL

const wtex_op_traits wtex_op_kinds[] = {
    [WTEX_OP_BUFFER_TO_IMAGE] = {WTEX_IS_COPY, BUFFER, IMAGE, NO_LAYOUT, TARGET},
    [WTEX_OP_IMAGE_TO_IMAGE] = {WTEX_IS_COPY, IMAGE, IMAGE, SOURCE, TARGET},
    [WTEX_OP_IMAGE_TO_BUFFER] = {WTEX_IS_COPY, IMAGE, BUFFER, SOURCE, NO_LAYOUT},
    [WTEX_OP_BUFFER_TO_BUFFER] = {WTEX_IS_COPY, BUFFER, BUFFER, NO_LAYOUT, NO_LAYOUT},
    [WTEX_OP_ZERO_BUFFER] = {WTEX_IS_FILL, NONE, BUFFER, NO_LAYOUT, NO_LAYOUT},
    [WTEX_OP_ZERO_IMAGE] = {WTEX_IS_FILL, NONE, IMAGE, NO_LAYOUT, TARGET},
    [WTEX_OP_CLEAR] = {WTEX_IS_PASS, NONE, IMAGE, NO_LAYOUT, ATTACHED},
    [WTEX_OP_CLEAR_AND_COPY] = {WTEX_IS_PASS, NONE, IMAGE, NO_LAYOUT, TARGET},
    [WTEX_OP_RESOLVE] = {WTEX_IS_PASS, IMAGE, IMAGE, ATTACHED, ATTACHED},
    [WTEX_OP_RESOLVE_AND_COPY] = {WTEX_IS_PASS, IMAGE, IMAGE, ATTACHED, TARGET},
    [WTEX_OP_DISCARD] = {0, NONE, IMAGE, NO_LAYOUT, NO_LAYOUT},
    [WTEX_OP_CONVERT_BUFFER] = {WTEX_IS_DISPATCH, BUFFER, IMAGE, NO_LAYOUT, TARGET},
    [WTEX_OP_CONVERT_IMAGE] = {WTEX_IS_DISPATCH, IMAGE, IMAGE, SAMPLED, TARGET},
    [WTEX_OP_MIPMAP] = {WTEX_IS_DISPATCH, IMAGE, IMAGE, SAMPLED, TARGET},
    [WTEX_OP_BLIT] = {WTEX_IS_DISPATCH, IMAGE, IMAGE, SAMPLED, TARGET},
    [WTEX_OP_SETTLE_IMAGE] = {0, NONE, IMAGE, NO_LAYOUT, NO_LAYOUT},
    [WTEX_OP_SETTLE_BUFFER] = {0, NONE, BUFFER, NO_LAYOUT, NO_LAYOUT},
    [WTEX_OP_CUT] = {0, NONE, NONE, NO_LAYOUT, NO_LAYOUT},
};

wtex_op_kind wtex_resolve_kind(const wtex_context *context, const wtex_place *to) {
    bool direct = !context->profile[WTEX_RESOLVES_ONLY_TO_FIRST] || (!to->mip && !to->z) ||
                  !(to->image->usage & VK_IMAGE_USAGE_TRANSFER_DST_BIT);
    return direct ? WTEX_OP_RESOLVE : WTEX_OP_RESOLVE_AND_COPY;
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
    const wtex_format_info *format_info = &wtex_formats[format];
    wtex_detail detail = {.pass.format = format};
    VkClearValue *out = &detail.pass.value;
    if (format_info->planes != WTEX_PLANE_COLOR) {
        out->depthStencil =
            (VkClearDepthStencilValue){(float)clamp(value->depth, 0, 1), value->stencil & 0xFF};
        return detail;
    }
    // Vulkan leaves integers that do not fit their channel undefined, so they are clamped.
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t bits = format_info->block_bytes * 8U / format_info->channels;
        if (format == WTEX_FORMAT_RGB10A2_UINT)
            bits = i < 3 ? 10 : 2;
        double codes = (double)((uint64_t)1 << bits);
        if (format_info->numeric == WTEX_NUMERIC_UINT)
            out->color.uint32[i] = (uint32_t)clamp(value->color[i], 0, codes - 1);
        else if (format_info->numeric == WTEX_NUMERIC_SINT)
            out->color.int32[i] = (int32_t)clamp(value->color[i], -codes / 2, codes / 2 - 1);
        else
            out->color.float32[i] = (float)value->color[i];
    }
    return detail;
}

void wtex_ops_drop(wtex_ops *ops, size_t count, size_t details) {
    ops->list.count -= count;
    ops->details.count -= details;
    for (size_t i = 0; i < ops->list.count; i++) {
        ops->list.at[i] = ops->list.at[count + i];
        ops->list.at[i].detail -= (uint32_t)details;
    }
    for (size_t i = 0; i < ops->details.count; i++)
        ops->details.at[i] = ops->details.at[details + i];
}

void wtex_ops_free(const wtex_allocator *allocator, wtex_ops *ops) {
    wtex_free(allocator, ops->list.at);
    wtex_free(allocator, ops->details.at);
    *ops = (wtex_ops){0};
}
