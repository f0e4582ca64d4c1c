// A window on a file's bytes, from memory or a descriptor. A file is read as it is decoded, so a
// refusal costs only its header, and a pipe works like any other file.
#ifndef WTEX_IMAGE_INPUT_H
#define WTEX_IMAGE_INPUT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct wtex_input {
    const uint8_t *next; // the unread bytes at hand
    size_t left;
    int fd;    // where more come from, or -1
    int error; // the errno that ended the reading, or 0
    uint8_t *buffer;
    size_t capacity;
} wtex_input;

// Puts at least `count` bytes at `next`, which may move. False if the input ends or fails first.
// Memory grows with the bytes that arrive, not with `count`.
bool wtex_input_fill(wtex_input *input, size_t count);

// Consumes `count` bytes, and copies them to `out` unless it is NULL. False if there are fewer.
bool wtex_input_read(wtex_input *input, uint8_t *out, size_t count);

// Closes the descriptor and frees the buffer.
void wtex_input_close(wtex_input *input);

// The number in `count` bytes, up to four, with the most significant first or last.
static inline uint32_t wtex_big_endian(const uint8_t *at, size_t count) {
    uint32_t value = 0;
    for (size_t i = 0; i < count; i++)
        value = value << 8 | at[i];
    return value;
}

static inline uint32_t wtex_little_endian(const uint8_t *at, size_t count) {
    uint32_t value = 0;
    while (count--)
        value = value << 8 | at[count];
    return value;
}

#endif
