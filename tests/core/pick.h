// Random choices of valid textures, boxes and commands, from the case's generator.
#ifndef WTEX_TESTS_PICK_H
#define WTEX_TESTS_PICK_H

#include "twin.h"

#define POOL_TEXTURES 5
#define POOL_BUFFERS 4

// The objects that a random program works on.
typedef struct pool {
    wtex_device *device;
    wtex_format format; // most textures have it, so that they can be copied to each other
    size_t bytes;       // about the size of each texture and buffer
    twin *textures[POOL_TEXTURES];
    twin_buffer *buffers[POOL_BUFFERS];
} pool;

// A number below `limit`, and a chance of 1 in `odds`.
uint32_t pick_below(uint32_t limit);
bool one_in(uint32_t odds);

// A format that the device has. The common ones come up more often.
wtex_format pick_format(wtex_device *device);

// A size that a texture of this format and dimension may have.
wtex_extent pick_size(const pool *objects, wtex_format format, wtex_dimension dimension);

// New objects for the pool.
twin *pick_new_texture(const pool *objects);
twin_buffer *pick_new_buffer(const pool *objects);

// A box of any mip and plane that a copy may cover: whole layers for depth, stencil and samples.
place pick_box(twin *texture, wtex_extent *extent);

// A layout for a queue write, with no alignment.
wtex_data_layout pick_write_layout(place at, wtex_extent extent);

// A range of a buffer, in multiples of 4.
void pick_range(size_t buffer_size, size_t *offset, size_t *size);

// A kind of command. Copies come up most.
command_kind pick_kind(void);

// A valid command on the pool's objects. False if they suit none of this kind.
bool pick_command(const pool *objects, command_kind kind, command *what);

#endif
