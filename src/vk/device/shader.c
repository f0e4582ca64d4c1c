// The shaders give the CPU's bits only if floats round to nearest. A shader can demand that, but
// is then invalid on a device that cannot promise it, so the demand is added here and not in GLSL.
#include "vk/device/shader.h"

#include <string.h>

// SPIR-V's numbers. An instruction's first word has its length in the high half.
enum {
    HEADER_WORDS = 5,
    OP_CAPABILITY = 17,
    OP_EXTENSION = 10,
    OP_ENTRY_POINT = 15,
    OP_EXECUTION_MODE = 16,
    CAPABILITY_ROUND_TO_EVEN = 4467,
    MODE_ROUND_TO_EVEN = 4462
};

// The last of a module's capabilities, and the first of its extensions.
static const struct {
    uint32_t capability[2], extension;
    char name[24];
} declarations = {{2 << 16 | OP_CAPABILITY, CAPABILITY_ROUND_TO_EVEN},
                  7 << 16 | OP_EXTENSION,
                  "SPV_KHR_float_controls"};

#define ADDED_BYTES (sizeof declarations + 4 * sizeof(uint32_t))

static uint32_t *append(uint32_t *out, const void *words, size_t bytes) {
    memcpy(out, words, bytes);
    return out + bytes / sizeof *out;
}

static void add_rounding(const uint32_t *code, size_t bytes, uint32_t *out) {
    size_t at = HEADER_WORDS;
    while ((code[at] & 0xFFFF) == OP_CAPABILITY)
        at += code[at] >> 16;
    out = append(out, code, at * sizeof *code);
    out = append(out, &declarations, sizeof declarations);
    const size_t copied = at;
    while ((code[at] & 0xFFFF) != OP_ENTRY_POINT)
        at += code[at] >> 16;
    const uint32_t mode[] = {4 << 16 | OP_EXECUTION_MODE, code[at + 2], MODE_ROUND_TO_EVEN, 32};
    at += code[at] >> 16;
    out = append(out, code + copied, (at - copied) * sizeof *code);
    out = append(out, mode, sizeof mode);
    append(out, code + at, bytes - at * sizeof *code);
}

wtex_status wtex_create_shader(wtex_context *context, const uint32_t *code, size_t bytes,
                               VkShaderModule *module) {
    VkShaderModuleCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = bytes, .pCode = code};
    uint32_t *changed = NULL;
    if (context->asks_for_rounding) {
        info.codeSize += ADDED_BYTES;
        info.pCode = changed = wtex_allocate(&context->allocator, info.codeSize);
        if (!changed)
            return wtex_no_memory();
        add_rounding(code, bytes, changed);
    }
    wtex_status status = WTEX_CREATE(context, vkCreateShaderModule, &info, module);
    wtex_free(&context->allocator, changed);
    return status;
}
