#include "image/input.h"
#include "base/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIRST_CAPACITY = 64 << 10
};

static bool grow(wtex_input *input) {
    size_t capacity = input->capacity ? input->capacity * 2 : FIRST_CAPACITY;
    uint8_t *buffer = capacity > input->capacity ? realloc(input->buffer, capacity) : NULL;
    if (!buffer) {
        input->error = ENOMEM;
        return false;
    }
    input->next = input->buffer = buffer;
    input->capacity = capacity;
    return true;
}

bool wtex_input_fill(wtex_input *input, size_t count) {
    if (input->left >= count || input->fd < 0)
        return input->left >= count;
    if (input->left && input->next != input->buffer)
        memmove(input->buffer, input->next, input->left);
    input->next = input->buffer;
    while (input->left < count && !input->error) {
        if (input->left == input->capacity && !grow(input))
            break;
        ptrdiff_t got =
            wtex_file_read(input->fd, input->buffer + input->left, input->capacity - input->left);
        if (got == 0)
            break;
        if (got > 0)
            input->left += (size_t)got;
        else
            input->error = errno;
    }
    return input->left >= count;
}

bool wtex_input_read(wtex_input *input, uint8_t *out, size_t count) {
    while (count && wtex_input_fill(input, 1)) {
        size_t part = count < input->left ? count : input->left;
        if (out) {
            memcpy(out, input->next, part);
            out += part;
        }
        input->next += part;
        input->left -= part;
        count -= part;
    }
    return count == 0;
}

void wtex_input_close(wtex_input *input) {
    if (input->fd >= 0)
        wtex_file_close(input->fd);
    free(input->buffer);
}
