// The shaders' SPIR-V as the library stores it. Unpacked, it would be a third of a small program.
#ifndef WTEX_VK_SPIRV_H
#define WTEX_VK_SPIRV_H

#include <stddef.h>
#include <stdint.h>

// A packed shader.
typedef struct wtex_spirv {
    const uint8_t *packed;
    size_t words; // once unpacked
} wtex_spirv;

// The initializer for the shader of "<name>.packed.h", which cmake/PackShader.cmake writes.
#define WTEX_SPIRV(name)                                                                           \
    { wtex_packed_##name, wtex_words_##name }

// Writes the shader's `spirv->words` words to `code`.
void wtex_spirv_unpack(const wtex_spirv *spirv, uint32_t *code);

#endif
