// Keeps the sanitizers' reports to the faults of wtex and its tests.
#include "internal.h"

// The layer and lavapipe's compiler leak records of their own. A Vulkan object that wtex leaks is
// reported by the layer. With clang their stacks end in libstdc++, which wtex does not link.
// NOLINTBEGIN(bugprone-reserved-identifier): the sanitizer chooses the name
const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void) {
    return "leak:libVkLayer_khronos_validation.so\nleak:libLLVM\nleak:libstdc++.so\n";
}

const char *__lsan_default_options(void);
const char *__lsan_default_options(void) {
    return "print_suppressions=0";
}

// The layer and lavapipe, with its LLVM, order their threads by atomics and futexes, which TSan
// cannot see. The layer itself reports a race of wtex's on a Vulkan object.
const char *__tsan_default_suppressions(void);
const char *__tsan_default_suppressions(void) {
    return "race:libVkLayer_khronos_validation.so\nrace:libvulkan_lvp.so\nrace:libLLVM\n";
}
// NOLINTEND(bugprone-reserved-identifier)

#ifdef __linux__
#include <dlfcn.h>
#include <link.h>

typedef struct library_list {
    const char *names[256];
    size_t count;
} library_list;

static int note_library(struct dl_phdr_info *info, size_t size, void *user) {
    (void)size;
    library_list *list = user;
    if (*info->dlpi_name)
        list->names[list->count++] = info->dlpi_name;
    return list->count == COUNT_OF(list->names);
}

// What an unloaded driver's globals pointed to would look leaked, from a stack with no names.
void harness_keep_libraries(void) {
    library_list list = {0};
    dl_iterate_phdr(note_library, &list);
    for (size_t i = 0; i < list.count; i++)
        dlopen(list.names[i], RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}
#else
void harness_keep_libraries(void) {} // LeakSanitizer is used on Linux alone
#endif
