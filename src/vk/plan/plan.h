// src/vk/plan turns WebGPU's commands into Vulkan's. Writes and encoder commands are first kept as
// plain data (ops.h). A plan then takes a whole list of them through three steps:
//   schedule  adds the zeroing that is due, and sorts the operations into levels that have no
//             hazard within them, and within a level into groups that are one command each
//   prepare   picks each group's path (path_*.c) and gathers all that it needs
//   record    writes one barrier, and then the groups' commands, for each level
// Planning runs with the device's lock, so it never compiles, allocates device memory, creates a
// view or waits. If it lacks something, it names that need and returns WTEX_AGAIN, and its caller
// plans again after supplying it. A plan changes what is known of resources only if it is
// committed.
#ifndef WTEX_VK_PLAN_PLAN_H
#define WTEX_VK_PLAN_PLAN_H

#include "vk/plan/band.h"
#include "vk/plan/filter.h"

typedef struct wtex_plan wtex_plan;

// A plan keeps its memory from one use to the next, until it is trimmed. NULL if memory ran out.
wtex_plan *wtex_plan_create(wtex_resources *resources);
void wtex_plan_trim(wtex_plan *plan);
void wtex_plan_free(wtex_plan *plan);

// A view that has yet to be created.
typedef struct wtex_missing_view {
    wtex_vk_image *image;
    wtex_cached_view *view;
} wtex_missing_view;
typedef WTEX_ARRAY(wtex_missing_view) wtex_missing_views;

typedef WTEX_ARRAY(wtex_slice) wtex_slices;

// What a plan lacked.
typedef struct wtex_need {
    enum {
        WTEX_NEED_BLOCK,     // for a slice of this `role` and `size`
        WTEX_NEED_SPARE,     // as `spare` says
        WTEX_NEED_VIEWS,     // all of `views`, whose memory is then the caller's to free
        WTEX_NEED_HOST_COPY, // of `image`, on another thread, to end
    } kind;
    wtex_role role;
    uint64_t size;
    wtex_spare_order spare;
    wtex_missing_views views;
    wtex_vk_image *image;
    // What it had already, which the caller gives back and frees once the need is met. Were these
    // free, a device that is short of memory could trade each of two blocks for the other for ever.
    wtex_slices held;
} wtex_need;

wtex_need wtex_plan_need(const wtex_plan *plan);

// Records the linked lists `ops` with a pool's command buffers, and joins all that they use to the
// timeline's open batch. Whatever the status, commit or abandon the plan afterwards; the lock may
// be let go in between.
wtex_status wtex_plan_batch(wtex_plan *plan, const wtex_ops *ops, wtex_timeline *timeline,
                            wtex_command_pool *pool);
void wtex_plan_commit(wtex_plan *plan, wtex_ticket ticket);
void wtex_plan_abandon(wtex_plan *plan);

// The ticket of the transfer queue that one of a recorded batch's command buffers must wait for; 0
// for none.
uint64_t wtex_plan_last_band(const wtex_plan *plan, size_t index);

// Roughly how long it takes until its first ticket, as the bytes that would cross the bus
// meanwhile.
uint64_t wtex_plan_bytes(const wtex_plan *plan);

// The layouts in which a frame's encoder finds and leaves an image.
typedef struct wtex_stated_layouts {
    wtex_vk_image *image;
    VkImageLayout before, after;
} wtex_stated_layouts;

// A frame's encoder. All that its operations use is exposed.
typedef struct wtex_frame_commands {
    const wtex_ops *ops;
    const wtex_stated_layouts *stated;
    size_t stated_count;
    VkCommandBuffer command_buffer; // the application's
    bool may_bind;                  // its copies may be made by shaders
} wtex_frame_commands;

// Records them while their frame is open. Unless it returns WTEX_OK it has recorded nothing.
wtex_status wtex_plan_frame(wtex_plan *plan, const wtex_frame_commands *frame);

// ---- Pipelines. The call that makes an operation builds what it will need, before any plan.

// Whether a copy into an image would gain from being a dispatch or a draw, alone or `among_others`
// into the same image. A plan makes it one only if that variant is built.
bool wtex_scatter_may_pay(const wtex_context *context, const wtex_op *op, bool among_others);
wtex_variant wtex_scatter_variant(const wtex_op *op);

// The variant's bit in its target's `scatters_built`, which spares each small copy a search.
static inline uint8_t wtex_scatter_bit(const wtex_op *op) {
    return op->kind == WTEX_OP_IMAGE_TO_IMAGE ? 2 : 1;
}

static inline bool wtex_scatter_is_missing(const wtex_context *context, const wtex_op *op,
                                           bool among_others) {
    const wtex_vk_image *image = op->to.place.image;
    return (image->raw || image->drawn || image->patched) &&
           !(image->scatters_built & wtex_scatter_bit(op)) &&
           wtex_scatter_may_pay(context, op, among_others);
}

// The view through which a shader reads some layers of a mip.
wtex_view_key wtex_sampled_view_key(const wtex_place *place, uint32_t layers);

// The vertex shader whose one instance covers a draw's box.
extern const wtex_vertex_shader wtex_cover_shader;

// The shader that makes many small writes to buffers at once.
extern const wtex_variant wtex_move_shader;

// The variant that draws copies into a view of this format.
wtex_variant wtex_drawn_copy_shader(VkFormat view_format, bool from_image);

// The general form of every shader that copies.
extern const wtex_variant wtex_scatter_shaders[4];

#endif
