// What the docs' fragments of C may use without declaring it.
#ifndef WTEX_TESTS_DOCS_CONTEXT_H
#define WTEX_TESTS_DOCS_CONTEXT_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wtex/load.h>
#include <wtex/validation.h>
#include <wtex/vulkan.h>

// Not static, so that the compiler assumes nothing of their values. Each page is a program apart.
wtex_device *device;
wtex_texture_desc desc;
wtex_texture *texture;
wtex_buffer *buffer;
wtex_encoder *encoder;
wtex_view *view;
wtex_frame *frame;
wtex_readback *readback;
wtex_error error;
uint8_t *pixels;
size_t size;
uint32_t width, height;
VkCommandBuffer cmd;

#endif
