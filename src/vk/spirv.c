// Each word is stored as one LEB128 number. Most words repeat a recent opcode or id, so a number
// below SLOTS names a slot in a table of recent words; any other is the word plus SLOTS.
#include "vk/spirv.h"

#define SLOTS 127

static uint64_t read_number(const uint8_t **at) {
    uint64_t number = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint8_t byte = *(*at)++;
        number |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return number;
    }
}

void wtex_spirv_unpack(const wtex_spirv *spirv, uint32_t *code) {
    uint32_t recent[SLOTS] = {0};
    const uint8_t *at = spirv->packed;
    for (size_t i = 0; i < spirv->words; i++) {
        uint64_t number = read_number(&at);
        code[i] = number < SLOTS ? recent[number] : (uint32_t)(number - SLOTS);
        recent[code[i] % SLOTS] = code[i];
    }
}
