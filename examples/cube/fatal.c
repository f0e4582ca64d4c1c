#include "fatal.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void fatal(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("cube: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    fflush(stdout);
    _Exit(EXIT_FAILURE); // other threads may be inside the driver, so run no exit handlers
}

void check_vulkan(VkResult result, const char *call) {
    if (result < VK_SUCCESS)
        fatal("%s returned VkResult %d", call, result);
}
