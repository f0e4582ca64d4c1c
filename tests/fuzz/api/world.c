// The libFuzzer target for the public API. An input is a sequence of calls. It fails on a sanitizer
// report, a message of the validation layer, a leak, or a byte read that it never wrote.
#include "world.h"
#include "internal.h"

#include <sanitizer/lsan_interface.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_MOVES 96
// Only the end of a device shows a leak of Vulkan's objects or of VMA's memory.
#define INPUTS_PER_DEVICE 1000

world_state world;

void crash(const char *format, ...) {
    va_list args;
    va_start(args, format);
    vprintf(format, args);
    va_end(args);
    printf("\n");
    fflush(stdout);
    abort();
}

bool accepted(wtex_status status) {
    REQUIRE(status <= WTEX_RANGE_ERROR && (status != WTEX_INTERNAL_ERROR || world.may_lack_image));
    return status == WTEX_OK;
}

// Comparing every byte would drown the fuzzer's own record of comparisons.
__attribute__((no_sanitize("coverage"))) void check_contents(const void *data, size_t size) {
    const uint8_t *bytes = data;
    for (size_t i = 0; i < size && !world.computed; i++)
        if (bytes[i] && bytes[i] != world.fill)
            crash("byte %zu of %zu is 0x%02x, which was never written", i, size, bytes[i]);
}

wtex_device *any_device(void) {
    if (!hostile())
        return world.devices[world.home];
    return OR_NULL(world.devices[below(COUNT_OF(world.devices))]);
}

uint32_t slot_among(int preferred) {
    uint32_t slot = below(SLOTS);
    if (!preferred || below(32) == 21)
        return slot;
    while (!(preferred >> slot & 1))
        slot = (slot + 1) % SLOTS;
    return slot;
}

void furnish_home(void) {
    move_create_texture();
    move_create_buffer();
    move_create_encoder();
}

static void release_handles(void) {
    for (uint32_t i = 0; i < SLOTS; i++) {
        wtex_texture_release(world.textures[i].handle);
        wtex_view_release(world.views[i].handle);
        wtex_buffer_release(world.buffers[i].handle);
        wtex_encoder_release(world.encoders[i].handle);
        wtex_commands_release(world.commands[i].handle);
        wtex_readback_release(world.readbacks[i].handle);
        wtex_reservation_release(world.reservations[i].handle);
        forget_encoder(i);
    }
    world_state empty = {.fill = world.fill};
    memcpy(empty.devices, world.devices, sizeof empty.devices);
    world = empty;
}

static void check_layer(const char *during) {
    if (harness_print_reports())
        crash("\nThe validation layer spoke during %s", during);
}

// At exit the layer has dropped its tables, and what open devices hold would look leaked.
int __lsan_is_turned_off(void) { // NOLINT(bugprone-reserved-identifier)
    return world.devices[0] != NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);

// libFuzzer grows inputs by a few bytes, but a call takes some 30, so whole calls are added too.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
    test_rng rng = {seed};
    if (size >= most || test_rng_below(&rng, 4))
        return LLVMFuzzerMutate(data, size, most);
    size_t added = 1 + test_rng_below(&rng, (uint32_t)(most - size));
    test_rng_fill(&rng, data + size, added);
    return size + added;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
#define LIST_MOVE(name) {#name, move_##name},
    static const struct {
        const char *name;
        void (*play)(void);
    } moves[] = {MOVES(LIST_MOVE)};

    if (!world.devices[0])
        devices_open();
    world.fill = (uint8_t)(world.fill % 0x30 + 1); // never the harness's dirt
    input_start(data, size);
    world.home = below(LASTING_DEVICES);
    furnish_home();
    for (int i = 0; i < MOST_MOVES && input_left(); i++) {
        uint32_t move = below(COUNT_OF(moves));
        moves[move].play();
        caller_memory_free_all();
        check_layer(moves[move].name);
    }
    input_start(NULL, 0);
    frames_end_all();
    release_handles();
    devices_settle();
    application_free_all();
    static unsigned inputs;
    if (++inputs % INPUTS_PER_DEVICE == 0) {
        devices_close();
        REQUIRE(!__lsan_do_recoverable_leak_check());
    }
    check_layer("the clean-up");
    return 0;
}
