// The planner turns operations into Vulkan commands, in three steps:
//   schedule  adds the zeroing that is due, and sorts operations into levels that have no hazard
//             within them, and within a level into groups that are one command each
//   prepare   picks each group's path and makes all that it needs; the last step that can fail
//   record    writes one barrier and the groups' commands for each level
// A plan changes what is known of resources only if it is committed.
#ifndef WTEX_VK_PLAN_H
#define WTEX_VK_PLAN_H

#include "vk/gpu.h"
#include "vk/overlap.h"

// Ends a list of indices.
#define WTEX_END UINT32_MAX

// The layouts in which a frame's encoder finds and leaves an image.
typedef struct wtex_stated_layouts {
    wtex_surface *surface;
    VkImageLayout before, after;
} wtex_stated_layouts;

wtex_status wtex_plan_create(wtex_gpu *gpu);
void wtex_plan_trim(wtex_gpu *gpu);
void wtex_plan_free(wtex_gpu *gpu);

// Records the linked lists `ops` into the batch. Commit or abandon the plan afterwards.
wtex_status wtex_plan_batch(wtex_gpu *gpu, const wtex_ops *ops, wtex_batch *batch);
void wtex_plan_commit(wtex_gpu *gpu, uint64_t ticket);
void wtex_plan_abandon(wtex_gpu *gpu);

// Records operations on exposed resources into the application's command buffer, while its frame is
// open. On failure it has recorded nothing.
wtex_status wtex_plan_frame(wtex_gpu *gpu, const wtex_ops *ops, const wtex_stated_layouts *stated,
                            size_t stated_count, VkCommandBuffer commands);

// ---- Between the planner's own files

// Operations of one kind and level between the same two resources.
typedef struct wtex_group {
    wtex_op head; // the first of them
    const wtex_detail *detail;
    uint32_t level;
    uint32_t next;        // in the level
    uint32_t first, last; // of the members, which the planner's own operations do not have
    uint32_t count;
    bool alone;          // it gets a barrier on each side
                         // From the prepare step:
    VkPipeline pipeline; // set if it is a dispatch
    VkDescriptorSet set;
    uint32_t tiles;
    uint32_t source_word, sink_word;
    struct wtex_pass *pass, *plain_pass;
} wtex_group;

typedef struct wtex_member {
    const wtex_op *op;
    uint32_t next;
} wtex_member;

typedef struct wtex_level {
    uint32_t first, last; // of the groups
    bool cut;             // it starts a new command buffer
} wtex_level;

// What `blank` held before the plan changed it.
typedef struct wtex_undo {
    wtex_surface *surface;
    wtex_store *store;
    uint32_t layer, bits;
} wtex_undo;

typedef union wtex_region {
    VkBufferCopy buffer;
    VkBufferImageCopy mixed;
    VkImageCopy image;
} wtex_region;

// One side of a barrier.
typedef struct wtex_sync_scope {
    VkPipelineStageFlags stages;
    VkAccessFlags reads, writes;
} wtex_sync_scope;

typedef struct wtex_plan {
    wtex_gpu *gpu;
    uint64_t number;
    wtex_batch *batch; // NULL in a frame
    uint32_t floor;    // no operation goes below this level
    WTEX_ARRAY(wtex_resource *) stores;
    WTEX_ARRAY(wtex_surface *) surfaces;
    WTEX_ARRAY(wtex_level) levels;
    WTEX_ARRAY(wtex_group) groups;
    WTEX_ARRAY(wtex_member) members;
    WTEX_ARRAY(wtex_undo) undo;
    WTEX_ARRAY(wtex_slice) slices;
    wtex_overlap overlap;
    // One detour serves all operations, one after another.
    uint64_t detour_bytes;
    wtex_slice detour;
    wtex_slice zeros;
    // Room for recording:
    WTEX_ARRAY(wtex_region) regions;
    WTEX_ARRAY(VkImageMemoryBarrier) transitions;
    VkCommandBuffer commands;
    VkPipeline bound;
    wtex_sync_scope scope;
    bool unordered;             // it needs no barrier at all
    uint64_t choice;            // counts the rounds in which layouts are chosen
    bool detour_used, recorded; // since the last barrier
    bool last_alone;            // the last group must be followed by a barrier
    wtex_stats stats;           // added to the device's if the plan is committed
} wtex_plan;

// Visits each `op` of a group that has members.
#define WTEX_EACH_OP(plan, group, op)                                                              \
    for (uint32_t member_ = (group)->first;                                                        \
         member_ != WTEX_END && ((op) = (plan)->members.at[member_].op, true);                     \
         member_ = (plan)->members.at[member_].next)

// plan.c: brings a resource into the plan, and takes a slice that lives as long as its work.
wtex_status wtex_plan_meet_surface(wtex_plan *plan, wtex_surface *surface);
wtex_status wtex_plan_meet_store(wtex_plan *plan, wtex_store *store);
wtex_status wtex_plan_slice(wtex_plan *plan, wtex_role role, uint64_t size, wtex_slice *slice);

// schedule.c. `lasting` says that `op` outlives the plan, which lets it join a group.
wtex_status wtex_schedule(wtex_plan *plan, const wtex_op *op, const wtex_detail *detail,
                          bool lasting);

// The short way for a run of small copies: if `op` is between the same subresources as `before`,
// which was just scheduled, and overlaps nothing, it joins that group.
bool wtex_schedule_repeat(wtex_plan *plan, const wtex_op *before, const wtex_op *op);

// zero.c: schedules the zeroing that `op` needs first, then `op` unless nothing is left to do.
wtex_status wtex_schedule_zeroed(wtex_plan *plan, const wtex_op *op, const wtex_detail *detail);
wtex_status wtex_mark_blank(wtex_plan *plan, wtex_surface *surface, VkImageSubresourceRange range);
wtex_status wtex_zero_blanks(wtex_plan *plan, wtex_surface *surface, VkImageSubresourceRange range);
wtex_status wtex_prepare_zero(wtex_plan *plan, const wtex_group *group);
void wtex_record_zero(wtex_plan *plan, const wtex_group *group);

// record.c
wtex_status wtex_prepare(wtex_plan *plan);
wtex_status wtex_record(wtex_plan *plan);
void wtex_record_barrier(wtex_plan *plan); // orders all commands so far before all later ones
void wtex_record_detour_start(wtex_plan *plan);

// copy.c. The bytes of detour that a copy needs, 0 if it is one Vulkan command.
uint64_t wtex_copy_detour_bytes(const wtex_op *op);
size_t wtex_copy_region_count(const wtex_op *op);
void wtex_record_copies(wtex_plan *plan, const wtex_group *group);
void wtex_record_upload(wtex_plan *plan, const wtex_span *from, const wtex_place *to,
                        wtex_size size);

// scatter.c: prepares a group of copies as a dispatch, if that is the better path for it.
wtex_status wtex_prepare_scatter(wtex_plan *plan, wtex_group *group);
void wtex_record_scatter(wtex_plan *plan, const wtex_group *group);

// kernel.c
uint64_t wtex_kernel_detour_bytes(const wtex_op *op);
wtex_status wtex_prepare_kernel(wtex_plan *plan, wtex_group *group);
void wtex_record_kernel(wtex_plan *plan, const wtex_group *group);

// compute.c: binds a prepared group's pipeline and descriptors, and pushes its constants.
void wtex_record_bind(wtex_plan *plan, const wtex_group *group, const void *constants,
                      uint32_t size);

// pass.c
wtex_status wtex_prepare_pass(wtex_plan *plan, wtex_group *group);
void wtex_record_pass(wtex_plan *plan, const wtex_group *group);

// The pass that one driver needs before a group of copies or after a group's own pass, if any.
wtex_status wtex_prepare_plain_pass(wtex_plan *plan, wtex_group *group);
void wtex_record_plain_pass(wtex_plan *plan, const wtex_group *group);

#endif
