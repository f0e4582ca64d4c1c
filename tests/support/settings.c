// The environment variables that choose the suite's mode.
#include "internal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A misspelt mode must not pass as the default one.
static _Noreturn void refuse(const char *name, const char *value) {
    fprintf(stderr, "\n%s cannot be \"%s\"; see docs/testing.md\n", name, value);
    _Exit(EXIT_FAILURE);
}

const char *harness_setting(const char *name, const char *fallback) {
    const char *value = getenv(name);
    return value && *value ? value : fallback;
}

uint32_t harness_choice(const char *name, const char *value, const char *const *choices,
                        size_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(value, choices[i]) == 0)
            return i;
    refuse(name, value);
}

uint64_t harness_seed(void) {
    const char *text = harness_setting("WTEX_TEST_SEED", "1");
    char *end = NULL;
    uint64_t seed = strtoull(text, &end, 0);
    if (*end)
        refuse("WTEX_TEST_SEED", text);
    return seed;
}

uint32_t test_repeats(uint32_t count) {
    const char *text = harness_setting("WTEX_TEST_REPEATS", "1000000");
    char *end = NULL;
    unsigned long most = strtoul(text, &end, 10);
    if (*end || most < 1 || most > INT32_MAX)
        refuse("WTEX_TEST_REPEATS", text);
    return most < count ? (uint32_t)most : count;
}

uint32_t test_scaled(uint32_t count) {
    const char *text = harness_setting("WTEX_TEST_SCALE", "1");
    char *end = NULL;
    double scaled = strtod(text, &end) * count;
    if (*end || !(scaled >= 0 && scaled <= UINT32_MAX))
        refuse("WTEX_TEST_SCALE", text);
    return scaled < 1 ? 1 : (uint32_t)scaled;
}

static uint32_t validation_choice(void) {
    static const char *const choices[] = {"off", "on", "imposed"};
    const char *name = "WTEX_TEST_VALIDATION";
    return harness_choice(name, harness_setting(name, "on"), choices, COUNT_OF(choices));
}

bool test_validation_enabled(void) {
    return validation_choice() != 0;
}

bool test_validation_is_imposed(void) {
    return validation_choice() == 2;
}

// Copies the next item of a comma list into `item`. False at the end of the list.
static bool next_item(const char **list, char item[64]) {
    if (!**list)
        return false;
    size_t length = strcspn(*list, ",");
    snprintf(item, 64, "%.*s", (int)length, *list);
    *list += length + ((*list)[length] == ',');
    return true;
}

static wtex_tuning read_paths(void) {
    static const char *const names[] = {"host_copy", "compute_copy", "shader_convert", "bands",
                                        "draw_copy", "inline_write", "transfer_queue", "blit"};
    static const char *const values[] = {"auto", "never", "always"};
    static const char *const presets[] = {"plain", "gpu"};
    wtex_tuning tuning = {0};
    wtex_path *paths[] = {&tuning.host_copy,      &tuning.compute_copy, &tuning.shader_convert,
                          &tuning.bands,          &tuning.draw_copy,    &tuning.inline_write,
                          &tuning.transfer_queue, &tuning.blit};
    const char *name = "WTEX_TEST_PATHS";
    char item[64];
    for (const char *list = harness_setting(name, ""); next_item(&list, item);) {
        char *equals = strchr(item, '=');
        if (equals) {
            *equals = '\0';
            *paths[harness_choice(name, item, names, COUNT_OF(names))] =
                (wtex_path)harness_choice(name, equals + 1, values, COUNT_OF(values));
            continue;
        }
        bool gpu = harness_choice(name, item, presets, COUNT_OF(presets));
        for (size_t i = 0; i < COUNT_OF(paths); i++)
            *paths[i] = gpu ? WTEX_PATH_ALWAYS : WTEX_PATH_NEVER;
        tuning.host_copy = tuning.blit = WTEX_PATH_NEVER;
    }
    return tuning;
}

static uint32_t read_hardware(void) {
    static const char *const bits[] = {
        "non_coherent", "uncached",       "no_s8",        "no_d24",          "no_d32s8",
        "aligned",      "small_heap",     "discrete",     "hopper",          "integrated",
        "phone",        "transfer_queue", "coarse_queue", "whole_mip_queue", "resizable_bar"};
    const char *name = "WTEX_TEST_HARDWARE";
    uint32_t hardware = 0;
    char item[64];
    for (const char *list = harness_setting(name, ""); next_item(&list, item);)
        hardware |= 1U << harness_choice(name, item, bits, COUNT_OF(bits));
    if ((hardware & TEST_NO_D24) && (hardware & TEST_NO_D32S8))
        refuse(name, "no_d24,no_d32s8");
    return hardware;
}

test_setup test_default_setup(void) {
    static const char *const origins[] = {"created", "imported", "baseline"};
    const char *name = "WTEX_TEST_DEVICE";
    return (test_setup){
        .desc = {.optional_features = WTEX_FEATURES_ALL, .tuning = read_paths()},
        .origin = (test_origin)harness_choice(name, harness_setting(name, "created"), origins,
                                              COUNT_OF(origins)),
        .hardware = read_hardware(),
    };
}
