// The engine's own VMA. It does not clash with the one inside wtex.
#define VMA_IMPLEMENTATION
#include <vk_mem_alloc.h>
