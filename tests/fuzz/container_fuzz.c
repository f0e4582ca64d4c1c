// Feeds the KTX2 and DDS readers arbitrary files, with no device. Whatever they accept must be a
// texture that WebGPU can describe, with a chain that holds every byte of its mips.
#include "load/container.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)0 : (fprintf(stderr, "%s is false\n", #condition), abort()))

// Its own arithmetic, from the public facts of the format.
static uint64_t mip_bytes(const wtex_container *container, uint32_t mip) {
    wtex_block block = wtex_format_block(container->format, WTEX_ASPECT_ALL);
    uint64_t sides[3] = {container->size.width, container->size.height, container->size.depth};
    for (int i = 0; i < (container->info.view_dimension == WTEX_VIEW_DIMENSION_3D ? 3 : 2); i++)
        sides[i] = sides[i] >> mip ? sides[i] >> mip : 1;
    REQUIRE(block.width && block.height && block.bytes);
    return (sides[0] + block.width - 1) / block.width *
           ((sides[1] + block.height - 1) / block.height) * sides[2] * block.bytes;
}

static void check_chain(const wtex_container *container, uint64_t max_pixels) {
    const wtex_mip_chain *chain = &container->chain;
    wtex_size size = container->size;
    REQUIRE(size.width && size.height && size.depth);
    REQUIRE((double)size.width * size.height * size.depth <= (double)max_pixels);
    REQUIRE(container->mips >= 1 && container->mips <= 32);
    REQUIRE((size.width | size.height | size.depth) >> (container->mips - 1));
    REQUIRE(strspn(container->info.swizzle, "rgba01") == 4);
    uint64_t next = 0;
    for (uint32_t mip = 0; mip < container->mips; mip++) {
        uint64_t at = chain->offsets ? chain->offsets[mip] : next;
        next = at + mip_bytes(container, mip);
        REQUIRE(at < next && next <= chain->size);
        const volatile uint8_t *bytes = chain->data;
        (void)bytes[at], (void)bytes[next - 1];
    }
    REQUIRE(chain->offsets || next == chain->size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    // A short file may claim any size. A longer one could honestly inflate past the fuzzer's
    // memory.
    const wtex_image_options options = {.max_pixels =
                                            size <= 512 && size % 2 ? UINT64_MAX : 1 << 16};
    wtex_job job;
    wtex_job_open(&job, NULL, data, size, &options);
    wtex_container container = {0};
    if (!wtex_is_container(&job))
        return 0;
    if (wtex_container_read(&job, &container) && wtex_container_unpack(&job, &container)) {
        REQUIRE(job.error.status == WTEX_OK);
        check_chain(&container, options.max_pixels);
    } else {
        REQUIRE(job.error.status == WTEX_OPERATION_ERROR || job.error.status == WTEX_RANGE_ERROR);
        REQUIRE(job.error.message[0]);
    }
    wtex_container_close(&container);
    wtex_job_close(&job);
    return 0;
}
