// Commands as plain data. They are validated, and none is empty; the planner turns them into
// Vulkan.
#ifndef WTEX_VK_PLAN_OPS_H
#define WTEX_VK_PLAN_OPS_H

#include "convert/convert.h"
#include "convert/filter_params.h"
#include "vk/resource/resources.h"

typedef enum wtex_op_kind {
    WTEX_OP_BUFFER_TO_IMAGE,
    WTEX_OP_IMAGE_TO_IMAGE,
    WTEX_OP_IMAGE_TO_BUFFER,
    WTEX_OP_BUFFER_TO_BUFFER, // `bytes` of them
    WTEX_OP_ZERO_BUFFER,      // `bytes` at `to`
    WTEX_OP_ZERO_IMAGE,       // the planes, mip and `size.depth` layers at `to`
    WTEX_OP_DISCARD,
    WTEX_OP_CLEAR,
    WTEX_OP_CLEAR_AND_COPY, // a spare image, and copy that to `to`; only the planner makes these
    WTEX_OP_RESOLVE,
    WTEX_OP_RESOLVE_AND_COPY, // into a spare image, and from there to `to`
    WTEX_OP_CONVERT_BUFFER,   // reads `bytes` of packed pixels
    WTEX_OP_CONVERT_IMAGE,
    WTEX_OP_MIPMAP,       // fills `to`, and `more_mips` after it
    WTEX_OP_BLIT,         // its rounds have the source's size. Both keep `bytes` on the side
    WTEX_OP_SETTLE_IMAGE, // zero what is uninitialized in `to`, and bring it to its resting layout
    WTEX_OP_SETTLE_BUFFER,
    WTEX_OP_CUT // what came before gets a ticket of its own
} wtex_op_kind;

// A corner of a box in an image. `z` is a layer or, in a 3D image, a slice.
typedef struct wtex_place {
    wtex_vk_image *image;
    uint32_t x, y, z;
    uint16_t mip;
    uint16_t planes;
} wtex_place;

// The start of rows of blocks in a buffer.
typedef struct wtex_span {
    wtex_vk_buffer *buffer;
    uint64_t offset;
    uint32_t row_bytes;
    uint32_t rows; // per layer
} wtex_span;

typedef union wtex_side {
    wtex_place place;
    wtex_span span;
    wtex_resource *resource; // of either, since an image and a buffer both start with theirs
} wtex_side;

typedef struct wtex_op {
    wtex_op_kind kind;
    wtex_size size; // in texels, of whole blocks
    wtex_side from, to;
    uint64_t bytes;
    uint32_t detail;  // the index of its detail, for a render pass or a dispatch
    bool completes;   // with the other pieces of its write, it covers all that it touches
    bool waits_apart; // for the bands that fill its source, so that earlier operations need not
    uint8_t more_mips;
} wtex_op;

// A shader that writes by way of a buffer goes in parts of this size.
#define WTEX_DISPATCH_DETOUR_BYTES (32 * WTEX_MIB)

// How a round's texels get where they belong.
typedef enum wtex_way {
    WTEX_BY_BUFFER, // a dispatch into the detour, and a copy from there
    WTEX_BY_STORE,  // a dispatch into a storable image
    WTEX_BY_DRAW,
    WTEX_BY_BLIT,
    WTEX_TO_SIDE,  // a dispatch whose results are only for later rounds
    WTEX_FROM_SIDE // a copy of the mips that such rounds made
} wtex_way;

// One pass over the texels of a conversion, a mip chain or a blit. An operation's rounds are
// details that follow one another, and each sees the results of those before it.
typedef struct wtex_round {
    union {
        wtex_shader_params params;
        Filter filter;
    };
    VkPipeline pipeline;
    wtex_size size;              // of what it makes
    uint32_t from_word, to_word; // where on the side it reads and writes
    wtex_way way;
    uint8_t mip;  // that it reads
    uint8_t mips; // how many it makes
    bool last;
} wtex_round;

static inline uint32_t wtex_round_texel_bytes(const wtex_op *op, const wtex_round *round) {
    return round->way == WTEX_TO_SIDE ? round->filter.target >> LAYOUT_BYTES_SHIFT
                                      : op->to.place.image->format_info->block_bytes;
}

// What only a few operations have, kept apart so that the many small copies stay compact.
typedef union wtex_detail {
    struct {
        wtex_format format; // of the views
        VkClearValue value;
    } pass;
    wtex_round round;
} wtex_detail;

// A debug group, or an encoder's own label: a run of a list's operations that a capture names.
typedef struct wtex_label {
    struct wtex_label *outer, *next; // `next` was opened after it
    uint32_t depth;                  // from 1
    size_t begin, end;               // indices in the list
    char text[];
} wtex_label;

typedef struct wtex_labels {
    wtex_label *first, *last, *open;
    size_t unshown; // labels that are open inside `open`, but which no capture could show
} wtex_labels;

typedef struct wtex_ops {
    WTEX_ARRAY(wtex_op) list;
    WTEX_ARRAY(wtex_detail) details;
    const struct wtex_ops *next; // links the lists of one submit
    wtex_labels labels;
} wtex_ops;

// Open a label for the operations that follow, close the innermost one, and free them all.
wtex_status wtex_ops_open_label(const wtex_context *context, wtex_ops *ops, const char *text);
void wtex_ops_close_label(wtex_ops *ops);
void wtex_ops_free_labels(const wtex_allocator *allocator, wtex_ops *ops);

// Makes room for this many more operations and details, so that adding them cannot fail.
static inline bool wtex_ops_reserve(const wtex_allocator *allocator, wtex_ops *ops, size_t count,
                                    size_t details) {
    return WTEX_RESERVE(allocator, ops->list, count) &&
           WTEX_RESERVE(allocator, ops->details, details);
}

// Adds an operation, with its detail if it has one, into reserved room.
static inline void wtex_ops_add(wtex_ops *ops, const wtex_op *op, const wtex_detail *detail) {
    wtex_op *added = &ops->list.at[ops->list.count++];
    *added = *op;
    if (detail) {
        added->detail = (uint32_t)ops->details.count;
        ops->details.at[ops->details.count++] = *detail;
    }
}

// The kind of operation that resolves into `to` on this device.
wtex_op_kind wtex_resolve_kind(const wtex_context *context, const wtex_place *to);

// The detail of a render pass that clears a view of this format.
wtex_detail wtex_clear_detail(wtex_format format, const wtex_clear_value *value);

// Removes the first operations and details of a list.
void wtex_ops_drop(wtex_ops *ops, size_t count, size_t details);

void wtex_ops_free(const wtex_allocator *allocator, wtex_ops *ops);

// What one side of an operation is.
typedef enum wtex_operand {
    WTEX_OPERAND_NONE,
    WTEX_OPERAND_BUFFER,
    WTEX_OPERAND_IMAGE
} wtex_operand;

// What kind of Vulkan command an operation comes to. One with none of these only steers the plan.
enum {
    WTEX_IS_COPY = 1 << 0,     // several between the same two resources can share a command
    WTEX_IS_FILL = 1 << 1,     // with zeros
    WTEX_IS_PASS = 1 << 2,     // a render pass, which has a detail
    WTEX_IS_DISPATCH = 1 << 3, // or a draw or a blit; its details are rounds
};

typedef struct wtex_op_traits {
    uint32_t flags;
    wtex_operand from, to;
    VkImageLayout from_layout, to_layout; // the best for each image
} wtex_op_traits;

// Indexed by wtex_op_kind.
extern const wtex_op_traits wtex_op_kinds[];

static inline bool wtex_op_is(const wtex_op *op, uint32_t flags) {
    return wtex_op_kinds[op->kind].flags & flags;
}

static inline bool wtex_op_copies_to_image(const wtex_op *op) {
    return wtex_op_is(op, WTEX_IS_COPY) && wtex_op_kinds[op->kind].to == WTEX_OPERAND_IMAGE;
}

// Whether a copy between buffers is a write, whose bytes the host has put in staging.
static inline bool wtex_is_staged(const wtex_op *op) {
    return op->kind == WTEX_OP_BUFFER_TO_BUFFER && op->from.span.buffer->is_block &&
           op->from.span.buffer->mapped;
}

// Where Vulkan's command puts the bytes of such a copy. A write to a buffer in an arena goes
// through the arena's, so that it can share its command with writes to the others there.
static inline wtex_vk_buffer *wtex_written_buffer(const wtex_op *op) {
    wtex_vk_buffer *buffer = op->to.span.buffer;
    return buffer->slot.whole && wtex_is_staged(op) ? buffer->slot.whole : buffer;
}

static inline uint64_t wtex_written_offset(const wtex_op *op) {
    return op->to.span.offset + (wtex_is_staged(op) ? op->to.span.buffer->slot.offset : 0);
}

// Whether one region can take two copies of a group. It may run over the unused end of a slot.
static inline bool wtex_write_continues(const wtex_op *before, const wtex_op *op) {
    const wtex_vk_buffer *buffer = before->to.span.buffer;
    uint64_t step = op->from.span.offset - before->from.span.offset;
    if (wtex_written_offset(op) - wtex_written_offset(before) != step)
        return false;
    return step == before->bytes || (buffer != op->to.span.buffer &&
                                     before->to.span.offset + before->bytes == buffer->size &&
                                     before->to.span.offset + step == buffer->slot.size);
}

// Whether an operation reads and writes the same image.
static inline bool wtex_op_is_within(const wtex_op *op) {
    return wtex_op_kinds[op->kind].from == WTEX_OPERAND_IMAGE &&
           wtex_op_kinds[op->kind].to == WTEX_OPERAND_IMAGE &&
           op->from.place.image == op->to.place.image;
}

static inline bool wtex_op_is_within_mip(const wtex_op *op) {
    return wtex_op_is_within(op) && op->from.place.mip == op->to.place.mip;
}

// The layout that the image on one side of an operation must be in. `stores`: a shader writes the
// target.
static inline VkImageLayout wtex_op_layout(const wtex_op *op, const wtex_side *side, bool stores) {
    const wtex_op_traits *kind = &wtex_op_kinds[op->kind];
    if (stores)
        return side == &op->to || wtex_op_is_within(op) ? VK_IMAGE_LAYOUT_GENERAL
                                                        : VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
    if (op->kind == WTEX_OP_CLEAR && side->place.image->aspects != WTEX_PLANE_COLOR)
        return VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
    return side == &op->to ? kind->to_layout : kind->from_layout;
}

// The subresources that a box at `place` lies in.
static inline VkImageSubresourceLayers wtex_place_layers(const wtex_place *place, uint32_t depth) {
    bool is_3d = wtex_vk_image_is_3d(place->image);
    return (VkImageSubresourceLayers){place->planes, place->mip, is_3d ? 0 : place->z,
                                      is_3d ? 1 : depth};
}

static inline VkImageSubresourceRange wtex_place_range(const wtex_place *place, uint32_t depth) {
    VkImageSubresourceLayers at = wtex_place_layers(place, depth);
    return (VkImageSubresourceRange){at.aspectMask, at.mipLevel, 1, at.baseArrayLayer,
                                     at.layerCount};
}

// All that an operation reads, or writes, of the image at `place`.
static inline VkImageSubresourceRange wtex_op_range(const wtex_op *op, const wtex_place *place) {
    VkImageSubresourceRange range = wtex_place_range(place, op->size.depth);
    range.levelCount += place == &op->to.place ? op->more_mips : 0;
    return range;
}

static inline VkOffset3D wtex_place_offset(const wtex_place *place) {
    return (VkOffset3D){(int32_t)place->x, (int32_t)place->y,
                        wtex_vk_image_is_3d(place->image) ? (int32_t)place->z : 0};
}

// A box as Vulkan wants it: cut off at the mip's logical edge, where WebGPU has whole blocks.
static inline VkExtent3D wtex_place_extent(const wtex_place *place, wtex_size size) {
    const wtex_vk_image *image = place->image;
    uint32_t width = wtex_mip_side(image->desc.size.width, place->mip) - place->x;
    uint32_t height = wtex_mip_side(image->desc.size.height, place->mip) - place->y;
    return (VkExtent3D){WTEX_MIN(size.width, width), WTEX_MIN(size.height, height),
                        wtex_vk_image_is_3d(image) ? size.depth : 1};
}

// Whether a box overwrites all of each subresource that it touches.
static inline bool wtex_place_covered(const wtex_place *place, wtex_size size) {
    wtex_size mip = wtex_vk_image_mip(place->image, place->mip);
    return size.width >= mip.width && size.height >= mip.height &&
           (!wtex_vk_image_is_3d(place->image) || size.depth == mip.depth);
}

#endif
