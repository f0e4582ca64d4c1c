// Shader modules, fitted to the device.
#ifndef WTEX_VK_DEVICE_SHADER_H
#define WTEX_VK_DEVICE_SHADER_H

#include "vk/device/context.h"

// Creates a module of one of wtex's shaders. Needs no lock.
wtex_status wtex_create_shader(wtex_context *context, const uint32_t *code, size_t bytes,
                               VkShaderModule *module);

#endif
