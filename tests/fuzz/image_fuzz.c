// Feeds wtex::image arbitrary files, of any format. Each is decoded from memory and from a
// descriptor, and the two must agree. Its length picks the options, so that every seed is an
// ordinary file.
#include <wtex/image.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);

#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)0 : (fprintf(stderr, "%s is false\n", #condition), abort()))

// Mostly repairs a PNG's checksums after a mutation, or libpng would stop nearly every one.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    size = LLVMFuzzerMutate(data, size, max_size);
    if (size < 8 || memcmp(data, "\x89PNG", 4) != 0 || seed % 16 == 0)
        return size;
    for (size_t at = 8; size - at >= 12;) {
        uint32_t length = 0;
        for (size_t i = 0; i < 4; i++)
            length = length << 8 | data[at + i];
        if (length > size - at - 12)
            break;
        uLong sum = crc32(0, data + at + 4, length + 4);
        for (size_t i = 0; i < 4; i++)
            data[at + 8 + length + i] = (uint8_t)(sum >> (24 - 8 * i));
        at += 12 + length;
    }
    return size;
}

static void check_pixels(const wtex_pixels *pixels, uint64_t max_pixels) {
    static const size_t channels[] = {[WTEX_CHANNELS_RGBA] = 4,
                                      [WTEX_CHANNELS_RGB] = 3,
                                      [WTEX_CHANNELS_GREY] = 1,
                                      [WTEX_CHANNELS_GREY_ALPHA] = 2};
    static const size_t bytes[] = {[WTEX_CHANNEL_UNORM8] = 1,
                                   [WTEX_CHANNEL_UNORM16] = 2,
                                   [WTEX_CHANNEL_FLOAT16] = 2,
                                   [WTEX_CHANNEL_FLOAT32] = 4};
    uint64_t count = (uint64_t)pixels->width * pixels->height;
    REQUIRE(count > 0 && count <= max_pixels);
    REQUIRE(pixels->size == count * channels[pixels->channels] * bytes[pixels->type]);
    REQUIRE(pixels->size == pixels->bytes_per_row * pixels->height);
}

static wtex_status load(const uint8_t *data, size_t size, const wtex_image_options *options,
                        wtex_pixels *pixels) {
    int fd = memfd_create("image", 0);
    REQUIRE(fd >= 0 && write(fd, data, size) == (ssize_t)size);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    wtex_status status = wtex_image_load(path, options, pixels, NULL);
    close(fd);
    return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const wtex_image_options options = {.image_orientation = size % 7 < 3 ? size % 7 : 0,
                                        .color_space_conversion = size % 11 == 0,
                                        .max_pixels = 1 << 18};
    wtex_pixels pixels, loaded;
    wtex_error error;
    wtex_status status = wtex_image_decode(data, size, &options, &pixels, &error);
    REQUIRE(load(data, size, &options, &loaded) == status);
    if (status == WTEX_OK) {
        check_pixels(&pixels, options.max_pixels);
        REQUIRE(loaded.size == pixels.size && !memcmp(loaded.data, pixels.data, pixels.size));
    } else {
        REQUIRE(status == WTEX_OPERATION_ERROR || status == WTEX_RANGE_ERROR);
        REQUIRE(!pixels.data && error.status == status && error.message[0]);
    }
    wtex_image_free(&pixels);
    wtex_image_free(&loaded);
    return 0;
}
