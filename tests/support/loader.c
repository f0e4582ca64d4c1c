// The entry points that test devices load Vulkan through. A call passes the case's intercept, then
// the harness's own command, then the validation layer, on its way to the driver.
#include "internal.h"

#include <stdatomic.h>
#include <string.h>

typedef struct intercept {
    const char *name;
    PFN_vkVoidFunction replacement;
    _Atomic(PFN_vkVoidFunction) next;
} intercept;

static intercept intercepts[128];
static size_t intercept_count;
static _Thread_local bool intercepts_hidden;

// Whether two names are one command, as its core name and that of the extension it came from are.
static bool same_command(const char *a, const char *b) {
    for (; *a && *a == *b; a++)
        b++;
    if (*a && *b)
        return false;
    const char *rest = *a ? a : b;
    return !*rest || strcmp(rest, "KHR") == 0 || strcmp(rest, "EXT") == 0;
}

static intercept *find_intercept(const char *name) {
    for (size_t i = 0; i < intercept_count; i++)
        if (same_command(intercepts[i].name, name))
            return &intercepts[i];
    return NULL;
}

static void forget_last_intercept(void *unused) {
    (void)unused;
    intercept_count--;
}

void test_intercept(const char *name, PFN_vkVoidFunction replacement) {
    intercept *entry = find_intercept(name);
    if (!entry) {
        CHECK(intercept_count < COUNT_OF(intercepts));
        entry = &intercepts[intercept_count++];
        test_defer(forget_last_intercept, NULL);
    }
    entry->name = name;
    entry->replacement = replacement;
}

PFN_vkVoidFunction test_next(const char *name) {
    return find_intercept(name)->next;
}

void harness_hide_intercepts(bool hide) {
    intercepts_hidden = hide;
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_device_proc_addr(VkDevice device,
                                                                     const char *name);

static PFN_vkVoidFunction replaced(const harness_command *table, const char *name,
                                   PFN_vkVoidFunction function) {
    for (const harness_command *command = table; command->name; command++)
        if (same_command(command->name, name))
            return command->function;
    return function;
}

static PFN_vkVoidFunction in_front_of(const char *name, PFN_vkVoidFunction function) {
    static const harness_command loader_commands[] = {
        HARNESS_COMMAND(vkGetInstanceProcAddr, test_get_instance_proc_addr),
        HARNESS_COMMAND(vkGetDeviceProcAddr, get_device_proc_addr),
        HARNESS_COMMAND(vkCreateInstance, harness_create_instance),
        HARNESS_COMMAND(vkDestroyInstance, harness_destroy_instance),
        {NULL, NULL},
    };
    static const harness_command *const tables[] = {loader_commands, harness_hardware_commands,
                                                    harness_memory_commands};
    if (!function)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        function = replaced(tables[i], name, function);

    intercept *entry = intercepts_hidden ? NULL : find_intercept(name);
    if (!entry)
        return function;
    entry->next = function;
    return entry->replacement;
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_device_proc_addr(VkDevice device,
                                                                     const char *name) {
    PFN_vkVoidFunction function = vkGetDeviceProcAddr(device, name);
    if (function && harness_has_second_queue(device))
        function = replaced(harness_second_queue_commands, name, function);
    return in_front_of(name, function);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL test_get_instance_proc_addr(VkInstance instance,
                                                                     const char *name) {
    return in_front_of(name, vkGetInstanceProcAddr(instance, name));
}
