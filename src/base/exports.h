// Decides what a shared library that holds wtex exports. Where symbols have a visibility, the build
// hides them all and reads this header before each source file, which leaves visible just what the
// public headers declare.
#ifndef WTEX_BASE_EXPORTS_H
#define WTEX_BASE_EXPORTS_H

#pragma GCC visibility push(default)
#include <wtex/image.h>
#include <wtex/load.h>
#include <wtex/validation.h>
#include <wtex/wtex.h>
#ifdef VK_NO_PROTOTYPES // only the library that has the back end is built with Vulkan's headers
#include <wtex/vulkan.h>
#endif
#pragma GCC visibility pop

#endif
