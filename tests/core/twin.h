// The CPU model. A twin is a texture or buffer together with plain arrays of what it must hold.
// Each operation is done to both, and a check reads one and compares it with the other.
#ifndef WTEX_TESTS_TWIN_H
#define WTEX_TESTS_TWIN_H

#include "facts.h"

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define RGBA8 WTEX_FORMAT_RGBA8_UNORM
#define COPY_USAGE (WTEX_USAGE_COPY_SRC | WTEX_USAGE_COPY_DST)
#define TARGET_USAGE (COPY_USAGE | WTEX_USAGE_RENDER_ATTACHMENT)
#define BUFFER_COPY_USAGE (WTEX_BUFFER_USAGE_COPY_SRC | WTEX_BUFFER_USAGE_COPY_DST)
#define BUFFER_READ_USAGE (WTEX_BUFFER_USAGE_MAP_READ | WTEX_BUFFER_USAGE_COPY_DST)
#define BUFFER_WRITE_USAGE (WTEX_BUFFER_USAGE_MAP_WRITE | WTEX_BUFFER_USAGE_COPY_SRC)

// ---- Objects. They last until the case ends.

typedef struct twin {
    wtex_device *device;
    wtex_texture *handle;
    wtex_texture_desc desc; // with no field omitted
    format_facts facts;
    uint32_t most_mips;     // after a resize
    uint8_t *blocks[2][16]; // by plane and mip, tightly packed; one value stands for all samples
} twin;

typedef struct twin_buffer {
    wtex_device *device;
    wtex_buffer *handle;
    wtex_buffer_usage usage;
    size_t size;
    uint8_t *bytes;
} twin_buffer;

// A new texture. The format defaults to RGBA8, and the usage to COPY_USAGE.
twin *twin_new(wtex_device *device, wtex_texture_desc desc);

// The same on the shared device, for one mip of one layer. Skips the case if the format is off.
twin *twin_2d(wtex_format format, uint32_t width, uint32_t height);

// The same for a description, whose format and dimension may be off.
twin *twin_of(wtex_texture_desc desc);

// Resizes the texture.
void twin_resize(twin *texture, uint32_t width, uint32_t height);

// A new buffer.
twin_buffer *twin_buffer_new(wtex_device *device, size_t size, wtex_buffer_usage usage);

// ---- Geometry

// Where a box starts.
typedef struct place {
    twin *texture;
    uint32_t mip;
    wtex_origin origin;
    uint32_t plane;
} place;

// The size of a mip, rounded up to whole blocks.
wtex_extent twin_mip_size(const twin *texture, uint32_t mip);

// The layout of a box with rows padded to a multiple of `row_alignment` bytes.
wtex_data_layout twin_layout(place at, wtex_extent extent, uint32_t row_alignment);

// The bytes that data with this layout must have, from its start.
size_t twin_data_size(place at, wtex_extent extent, wtex_data_layout layout);

// The place as wtex takes it, with its plane as the aspect.
wtex_texture_copy twin_copy_of(place at);

// Moves a box between the model alone and linear data.
void model_store(place at, wtex_extent extent, const uint8_t *data, wtex_data_layout layout);
void model_load(place at, wtex_extent extent, uint8_t *data, wtex_data_layout layout);

// ---- Queue writes, of random bytes in memory that is just large enough and is spoilt at once

void twin_write_with(place at, wtex_extent extent, wtex_data_layout layout);
void twin_write(place at, wtex_extent extent);
void twin_write_in_place(place at, wtex_extent extent); // through a reservation
void twin_fill(twin *texture); // every mip of each plane that can be written

// An external image of BGRA pixels, into an RGBA8 texture.
void twin_write_external(place at, wtex_extent extent, bool flip_y);

// An external copy between RGBA8 textures.
void twin_write_canvas(place from, place to, wtex_extent extent, bool flip_y);

// By writeBuffer, or through a mapping if the buffer has MAP_WRITE.
void twin_buffer_write(twin_buffer *buffer, size_t offset, size_t size);

// ---- Commands

typedef enum command_kind {
    TEXTURE_TO_TEXTURE,
    BUFFER_TO_TEXTURE,
    TEXTURE_TO_BUFFER,
    BUFFER_TO_BUFFER,
    CLEAR_BUFFER,
    CLEAR,
    DISCARD,
    RESOLVE
} command_kind;

// A command uses the fields that its wtex call has. Attachments are the layer at `origin.z`.
typedef struct command {
    command_kind kind;
    place from, to;
    wtex_extent extent;
    twin_buffer *from_buffer, *to_buffer;
    wtex_data_layout layout;
    size_t from_offset, to_offset, size;
    wtex_aspect aspect; // of a clear or discard
    exact_clear clear;
} command;

// Records a command in wtex, applies it to the model, or does both and submits it.
void twin_encode(wtex_encoder *encoder, const command *what);
void twin_apply(const command *what);
void twin_run(command what);
void twin_run_all(const command *list, size_t count); // in one command buffer

// The device of a command's destination.
wtex_device *twin_device_of(const command *what);

// Records a command that may be refused.
wtex_status twin_try_encode(wtex_encoder *encoder, const command *what);

// twin_run for a copy between textures, and for a clear to a random value.
void twin_copy(place from, place to, wtex_extent extent);
void twin_clear(place at, wtex_aspect aspect);

// ---- Checks

// A read that has started, with what the model held at that moment.
typedef struct twin_read {
    wtex_readback *readback;
    uint8_t *expected;
    size_t size;
} twin_read;

twin_read *twin_read_start(place at, wtex_extent extent);
void twin_read_check(twin_read *read);

void twin_check_box(place at, wtex_extent extent);
void twin_check(twin *texture); // all that can be read; through a resolve if it has samples
void twin_buffer_check(twin_buffer *buffer);

#endif
