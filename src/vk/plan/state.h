// What the planner's own files share: a plan's state, and the steps that work on it.
#ifndef WTEX_VK_PLAN_STATE_H
#define WTEX_VK_PLAN_STATE_H

#include "vk/plan/overlap.h"
#include "vk/plan/plan.h"

// Ends a list of indices.
#define WTEX_END UINT32_MAX

// Operations of one kind and level between the same two resources.
typedef struct wtex_group {
    wtex_op head; // the first of them
    const wtex_detail *detail;
    const wtex_label *label;
    uint32_t level;
    uint32_t next;        // in the level
    uint32_t first, last; // of the members; the zeroing that the planner adds has none
    uint32_t count;
    bool alone; // it gets a barrier on each side

    // From the prepare step:
    VkPipeline pipeline; // set if it is a dispatch or a draw
    bool draws;
    VkDescriptorSet set;
    // Set for copies that a shader makes.
    void (*record)(wtex_plan *plan, const struct wtex_group *group);
    wtex_span scratch;
    uint32_t first_tile, tiles;      // in the buffer that is bound for them
    uint32_t first_draw, draw_count; // in the plan's `tile_draws`
    struct wtex_pass *pass, *plain_pass;
} wtex_group;

// The tiles of a group of copies that one draw brings to one mip and layer, and their bounds.
typedef struct wtex_tile_draw {
    uint32_t first, count;
    uint32_t mip, layer;
    uint32_t left, top, right, bottom;
} wtex_tile_draw;

typedef struct wtex_member {
    const wtex_op *op;
    uint32_t next;
} wtex_member;

typedef struct wtex_level {
    uint32_t first, last; // of the groups
    bool cut;             // it starts a new command buffer
    uint64_t last_band;   // which must follow this band
    uint32_t first_phase, end_phase;
} wtex_level;

// One Vulkan command of an operation that has rounds.
typedef struct wtex_command {
    const wtex_op *op;
    const wtex_round *round;
    const wtex_label *label;
    uint64_t offset; // of the operation's share of the detour
    uint32_t part;
    bool uploads;  // it copies what the command before left in the detour
    uint32_t next; // in the phase
    VkDescriptorSet set;
    uint32_t source_word, sink_word; // where the data starts in each bound buffer
} wtex_command;

static inline bool wtex_command_binds(const wtex_command *command) {
    return !command->uploads && command->round->way != WTEX_BY_BLIT;
}

// Such commands of one level that need no barrier between them.
typedef struct wtex_phase {
    uint32_t first, last;
} wtex_phase;

// What was uninitialized before the plan changed it.
typedef struct wtex_undo {
    wtex_vk_image *image;
    wtex_vk_buffer *buffer;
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

struct wtex_plan {
    wtex_context *context;
    const wtex_allocator *allocator;
    wtex_resources *resources;
    wtex_need need;
    uint64_t number;
    wtex_command_pool *pool; // NULL in a frame
    bool may_bind;           // in a frame: the application's bindings may be replaced
    wtex_command_pool *sets; // where descriptor sets come from; a frame gets one when it needs it
    uint32_t floor;          // no operation goes below this level
    WTEX_ARRAY(wtex_vk_buffer *) buffers;
    WTEX_ARRAY(wtex_vk_image *) images;
    WTEX_ARRAY(wtex_level) levels;
    WTEX_ARRAY(wtex_group) groups;
    WTEX_ARRAY(wtex_member) members;
    WTEX_ARRAY(wtex_command) steps;
    WTEX_ARRAY(wtex_phase) phases;
    WTEX_ARRAY(wtex_undo) undo;
    wtex_slices slices;
    WTEX_ARRAY(wtex_tile_draw) tile_draws;
    WTEX_ARRAY(VkImageMemoryBarrier) acquires;
    uint64_t last_band;           // that its first command buffer must follow
    WTEX_ARRAY(uint64_t) awaited; // the same for each, once they are recorded
    wtex_missing_views missing_views;
    wtex_overlap overlap;
    // A detour is scratch memory between two commands of one operation. One serves them all.
    uint64_t detour_bytes;
    wtex_slice detour;
    wtex_slice zeros;
    wtex_slice patch; // see path_patch.c
    uint64_t patch_bytes;
    size_t buffer_copies;                     // that copy commands make
    const wtex_label *label, *recorded_label; // of what is being scheduled; open in `commands`
    // Room for recording:
    WTEX_ARRAY(wtex_region) regions;
    WTEX_ARRAY(VkImageMemoryBarrier) transitions;
    VkCommandBuffer commands;
    VkPipeline bound;
    bool had_pass;              // in this command buffer
    wtex_sync_scope scope;      // all that the plan's own commands do
    uint64_t barrier_number;    // of the last one recorded
    uint64_t choice;            // counts the rounds in which layouts are chosen
    bool detour_used, recorded; // since the last barrier
    bool last_alone;            // the last group must be followed by a barrier
    wtex_stats stats;           // added to the device's if the plan is committed
};

// Visits each `op` of a group that has members.
#define WTEX_EACH_OP(plan, group, op)                                                              \
    for (uint32_t member_ = (group)->first;                                                        \
         member_ != WTEX_END && ((op) = (plan)->members.at[member_].op, true);                     \
         member_ = (plan)->members.at[member_].next)

// ---- state.c

// Bring a resource into the plan, the first time that it is met.
wtex_status wtex_plan_meet_image(wtex_plan *plan, wtex_vk_image *image);
wtex_status wtex_plan_meet_buffer(wtex_plan *plan, wtex_vk_buffer *buffer);

// Takes a slice that lasts as long as the plan's work.
wtex_status wtex_plan_slice(wtex_plan *plan, wtex_role role, uint64_t size, wtex_slice *slice);

// Gives a view of an image. If that has yet to be created it is null, and joins `missing_views`.
// Preparing goes on, so that one more plan is enough however many there are.
wtex_status wtex_plan_view(wtex_plan *plan, wtex_vk_image *image, const wtex_view_key *key,
                           VkImageView *view);

// ---- labels.c

// Brings the plan's `label` up to the operation at `index`, and says whether it changed. Start
// `*upcoming` at the list's first label.
bool wtex_find_label(wtex_plan *plan, const wtex_label **upcoming, size_t index);

// Ends and begins regions until the commands that follow lie in `label`, which may be NULL.
void wtex_record_label(wtex_plan *plan, const wtex_label *label);

// ---- schedule.c

// Puts `op` in a level and a group. `lasting` says that it outlives the plan, so that the group
// may point at it as a member.
wtex_status wtex_schedule(wtex_plan *plan, const wtex_op *op, const wtex_detail *detail,
                          bool lasting);

// The short way for a run of small copies: if `op` is between the same subresources as `before`,
// which was just scheduled, and overlaps nothing, it joins that group. So does the first write to
// another buffer of the same arena.
bool wtex_schedule_repeat(wtex_plan *plan, const wtex_op *before, const wtex_op *op);

// Starts a new command buffer for what is scheduled from now on, which alone waits for the bands
// that are filling `scratch`.
wtex_status wtex_schedule_wait(wtex_plan *plan, wtex_vk_buffer *scratch);

// ---- initialize.c

// Schedules the zeroing that `op` needs first, and then `op` unless nothing is left to do.
wtex_status wtex_schedule_initialized(wtex_plan *plan, const wtex_op *op,
                                      const wtex_detail *detail);

// Give up the contents of a range, and schedule zeroing for what is uninitialized in one.
wtex_status wtex_mark_uninitialized(wtex_plan *plan, wtex_vk_image *image,
                                    VkImageSubresourceRange range);
wtex_status wtex_initialize(wtex_plan *plan, wtex_vk_image *image, VkImageSubresourceRange range);

// ---- band.c

// Takes over an image that bands have written, and records that before all other commands.
wtex_status wtex_plan_acquire(wtex_plan *plan, wtex_vk_image *image);
void wtex_record_acquires(wtex_plan *plan);

// ---- access.c

#define WTEX_HOST_ACCESS (VK_ACCESS_HOST_READ_BIT | VK_ACCESS_HOST_WRITE_BIT)

// All that the application's commands, or the host, may do after a plan: with one image, and with
// all of its resources.
VkAccessFlags wtex_later_image_access(const wtex_vk_image *image);
VkAccessFlags wtex_later_access(const wtex_plan *plan);

// ---- barrier.c

// A change of layout, and adding one to the next barrier.
VkImageMemoryBarrier wtex_transition(const wtex_vk_image *image, VkImageSubresourceRange range,
                                     VkImageLayout from, VkImageLayout to);
void wtex_add_transition(wtex_plan *plan, const wtex_vk_image *image, VkImageSubresourceRange range,
                         VkImageLayout from, VkImageLayout to);

// All that the plan's own commands do, once they are prepared.
wtex_sync_scope wtex_own_scope(const wtex_plan *plan);

// Order all the plan's commands so far before all its later ones; all earlier work on the queue
// before the plan's; and the plan's before all later uses of its resources. After a `cut`, more of
// its own commands are among those.
void wtex_record_barrier(wtex_plan *plan);
void wtex_record_first_barrier(wtex_plan *plan);
void wtex_record_last_barrier(wtex_plan *plan, bool cut);

// Waits for the detour's last user, before it is written again.
void wtex_record_detour_start(wtex_plan *plan);

// ---- layouts.c

#define WTEX_ALL_MIPS UINT32_MAX

// Has the next barrier bring a set of an image's mips into `layout`, but for those whose layout has
// been chosen since `choice` last rose.
void wtex_choose_layout(wtex_plan *plan, wtex_vk_image *image, uint32_t mips, VkImageLayout layout);

// ---- bindings.c

// Vulkan's largest minStorageBufferOffsetAlignment.
#define WTEX_BINDING_ALIGNMENT 256U

// The descriptors of one dispatch. Start from zero.
typedef struct wtex_bindings {
    VkDescriptorBufferInfo buffers[WTEX_BINDING_COUNT];
    VkDescriptorImageInfo images[WTEX_BINDING_COUNT];
} wtex_bindings;

// Binds `size` bytes from `offset`, and returns the byte of the binding at which they start.
uint32_t wtex_bind_buffer(wtex_bindings *bindings, wtex_binding binding,
                          const wtex_vk_buffer *buffer, uint64_t offset, uint64_t size);

// Binds a view of an image that will be in `layout`.
wtex_status wtex_bind_view(wtex_plan *plan, wtex_bindings *bindings, wtex_binding binding,
                           wtex_vk_image *image, const wtex_view_key *key, VkImageLayout layout);

// Binds all layers of the mip that a copy reads or writes, as integers.
wtex_status wtex_bind_image(wtex_plan *plan, wtex_bindings *bindings, wtex_binding binding,
                            const wtex_op *op);

// Makes a descriptor set with these bindings.
wtex_status wtex_prepare_set(wtex_plan *plan, const wtex_bindings *bindings, VkDescriptorSet *set);

// Binds a prepared group's pipeline and descriptors, and pushes its constants.
void wtex_record_bind(wtex_plan *plan, const wtex_group *group, const void *constants,
                      uint32_t size);

// ---- The paths

// path_copy.c. The bytes of detour that a copy needs, 0 if it is one Vulkan command.
uint64_t wtex_copy_detour_bytes(const wtex_op *op);
size_t wtex_copy_region_count(const wtex_op *op);
VkBufferImageCopy wtex_buffer_region(const wtex_span *span, const wtex_place *place,
                                     wtex_size size);
void wtex_record_copies(wtex_plan *plan, const wtex_group *group);
// Copies a box. With more `mips` than one it is a whole mip, and the others follow it tightly.
void wtex_record_upload(wtex_plan *plan, const wtex_span *from, const wtex_place *to,
                        wtex_size size, uint32_t mips);
void wtex_record_download(wtex_plan *plan, const wtex_place *from, const wtex_span *to,
                          wtex_size size);

// shader_copy.c. Gives a group of copies to a shader, if that is the better path for it.
wtex_status wtex_prepare_shader_copy(wtex_plan *plan, wtex_group *group);

// path_dispatch.c. Gives every level its phases and the plan its detour's size; then, once the
// detour is there, the commands their descriptors.
wtex_status wtex_lay_out_commands(wtex_plan *plan);
wtex_status wtex_prepare_commands(wtex_plan *plan);
wtex_place wtex_command_target(const wtex_command *command);
void wtex_choose_command_layouts(wtex_plan *plan, const wtex_command *command);
void wtex_record_command(wtex_plan *plan, const wtex_command *command);

// path_draw.c. A render pass with one draw, into a box of one mip and layer of a 2D image that has
// attachment usage. The box is the viewport; gl_FragCoord counts from the mip's corner.
typedef struct wtex_draw {
    wtex_place to;
    VkExtent2D size;
    VkFormat format;      // of the view, and the variant's `target`
    VkImageLayout layout; // that the subresource is in
    bool fills;           // it writes every texel of the box, so none need be loaded
    uint32_t instances;
} wtex_draw;

// Prepare each of a group's draws, beside its pipeline and its set, and later record the same.
// Unless a group chooses other layouts, its target is an attachment and its source is read-only.
wtex_status wtex_prepare_draw(wtex_plan *plan, const wtex_draw *draw);
void wtex_record_draw(wtex_plan *plan, const wtex_group *group, const wtex_draw *draw,
                      const void *constants, uint32_t size);

// path_fill.c
wtex_status wtex_prepare_fill(wtex_plan *plan, const wtex_group *group);
void wtex_record_fill(wtex_plan *plan, const wtex_group *group);

// path_pass.c
wtex_status wtex_prepare_pass(wtex_plan *plan, wtex_group *group);
void wtex_record_pass(wtex_plan *plan, const wtex_group *group);

// The pass that WTEX_REMEMBERS_3D_TARGET calls for, before a group's copies or after its own pass.
wtex_status wtex_prepare_plain_pass(wtex_plan *plan, wtex_group *group);
void wtex_record_plain_pass(wtex_plan *plan, const wtex_group *group);

// ---- record.c

wtex_status wtex_prepare(wtex_plan *plan);
wtex_status wtex_record(wtex_plan *plan);

#endif
