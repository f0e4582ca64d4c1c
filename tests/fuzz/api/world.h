// The devices and handles that one input plays with, and the moves that it is made of.
#ifndef WTEX_FUZZ_WORLD_H
#define WTEX_FUZZ_WORLD_H

#include "input.h"

#define SLOTS 4U

// The first devices serve many inputs. The last is imported, destroyed and released by moves.
#define LASTING_DEVICES 4U
#define MORTAL LASTING_DEVICES

// A slot holds a handle, which may be NULL, invalid or destroyed, and the index of its device.
#define SLOTS_OF(type)                                                                             \
    struct {                                                                                       \
        type *handle;                                                                              \
        uint32_t device;                                                                           \
    }

typedef struct world_state {
    wtex_device *devices[LASTING_DEVICES + 1];
    uint32_t home; // the device that new objects are made on
    SLOTS_OF(wtex_texture) textures[SLOTS];
    SLOTS_OF(wtex_view) views[SLOTS];
    SLOTS_OF(wtex_buffer) buffers[SLOTS];
    SLOTS_OF(wtex_encoder) encoders[SLOTS];
    SLOTS_OF(wtex_commands) commands[SLOTS];
    SLOTS_OF(wtex_readback) readbacks[SLOTS];
    SLOTS_OF(wtex_reservation) reservations[SLOTS];
    bool reads_floats[SLOTS];  // of each readback
    bool maps_writable[SLOTS]; // of each buffer
    uint8_t fill;              // every byte that this input writes; it differs from the last one's
    bool computed;             // some texels were computed, so other bytes may be read too
    bool may_lack_image; // a texture with options is being made, which the driver may not have
} world_state;

extern world_state world;

// Prints the cause and aborts, which makes the fuzzer keep the input.
_Noreturn void crash(const char *format, ...) TEST_PRINTF(1);
#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)0 : crash("%s:%d: %s is false", __FILE__, __LINE__, #condition))

// Checks that a status is one that any call may give, and says whether it is WTEX_OK.
bool accepted(wtex_status status);

// Checks that delivered bytes are zeros or this input's own.
void check_contents(const void *data, size_t size);

// The home device or, when hostile, another or NULL.
wtex_device *any_device(void);

// A handle of the given kind from any slot, with a leaning to those of the home device.
#define AT_HOME(kind, i) ((world.kind[i].handle && world.kind[i].device == world.home) << (i))
#define ANY_SLOT(kind)                                                                             \
    slot_among(AT_HOME(kind, 0) | AT_HOME(kind, 1) | AT_HOME(kind, 2) | AT_HOME(kind, 3))
#define ANY(kind) (hostile() ? NULL : world.kind[ANY_SLOT(kind)].handle)
uint32_t slot_among(int preferred);

// Makes the objects that most moves need.
void furnish_home(void);

// Empties a slot with `release`, gives it to a device, and yields the address for its new handle.
#define REFILL(kind, slot, release, owner)                                                         \
    (release(world.kind[slot].handle), world.kind[slot].handle = NULL,                             \
     world.kind[slot].device = (owner), OR_NULL(&world.kind[slot].handle))

// ---- devices.c

void devices_open(void);
void devices_close(void);
bool device_alive(uint32_t device);

// Releases the mortal device, waits for the others, and checks that they hold nothing.
void devices_settle(void);

// The Vulkan objects that a device lives in. They outlast the mortal one.
const wtex_vulkan_handles *device_host(uint32_t device);

// ---- textures.c

// A description that is usually valid. Its pointers last until the next call.
wtex_texture_desc any_texture_desc(void);
VkImageLayout any_layout(void);

// Makes a texture in any slot but `keep`'s, and gives it. An invalid one is seldom kept.
wtex_texture *add_texture(const wtex_texture_desc *desc, const wtex_texture *keep);

// A view of one mip and, but for a 3D texture, of one layer.
wtex_view_desc attachable_view(const wtex_texture_desc *of);

// A box in a texture. `rows` and `row_bytes` are those of its blocks.
typedef struct box {
    wtex_texture_copy at;
    wtex_extent extent;
    uint32_t row_bytes, rows, layers, row_floats;
} box;

// Any box of `texture`, or one no larger than `like`, which is then cut down to fit.
box any_box(wtex_texture *texture, box *like);

// A layout for the box's rows, aligned to `alignment`, and in `*size` the bytes that it spans.
wtex_data_layout any_data_layout(const box *part, uint32_t alignment, uint64_t *size);

// ---- buffers.c

// Makes a buffer in any slot, and gives it.
wtex_buffer *add_buffer(uint64_t size, wtex_buffer_usage usage, bool mapped);

// ---- engine.c

// Usually NULL. Otherwise options that last until the next call.
const wtex_vulkan_options *any_options(bool of_buffer);

// ---- frames.c

// The slot of an encoder that is usually a frame's.
uint32_t frame_encoder_slot(void);

// The application's side of finishing and releasing the encoder in a slot.
wtex_status finish_encoder(uint32_t slot, wtex_commands **commands);
void forget_encoder(uint32_t slot);

void frames_end_all(void);

// ---- application.c: its Vulkan objects last until the queues are idle and they are all freed.

void application_free_all(void);

// A new command buffer, begun; a barrier for a whole image; and the end and submit of a buffer.
VkCommandBuffer application_record(uint32_t device);
void application_transition(VkCommandBuffer commands, VkImage image, VkFormat format,
                            VkImageLayout from, VkImageLayout to);
void application_submit(uint32_t device, VkCommandBuffer commands);

// An image with memory, or VK_NULL_HANDLE if the driver has none like it or it is large.
VkImage application_image(uint32_t device, const VkImageCreateInfo *info);

// ---- The moves. One that is listed twice comes twice as often.

// clang-format off
#define MOVES(X)                                                                                   \
    X(create_texture) X(create_texture) X(create_texture) X(write_texture) X(write_texture)        \
    X(read_texture) X(read_texture) X(copy_external) X(copy_external) X(start_read) X(collect_read)\
    X(change_texture) X(create_view) X(expose) X(wrap_image) X(create_buffer) X(write_buffer)      \
    X(map_buffer) X(use_mapping) X(change_buffer) X(create_encoder) X(copy_textures)               \
    X(copy_textures) X(copy_rows) X(copy_rows) X(copy_bytes) X(clear_attachment) X(resolve)        \
    X(generate_mipmaps) X(finish) X(submit) X(submit) X(use_queue) X(use_frame) X(frame_encoder)   \
    X(set_layouts) X(frame_read) X(use_scopes) X(ask) X(change_device) X(reserve) X(commit)        \
    X(blit) X(copy_canvas) X(allow_bindings) X(relabel) X(debug_group) X(share)
// clang-format on

// NOLINTBEGIN(readability-redundant-declaration)
#define DECLARE_MOVE(name) void move_##name(void);
MOVES(DECLARE_MOVE)
// NOLINTEND(readability-redundant-declaration)

#endif
