// The build's packer and the library's unpacker agree, on the largest shader.
#include "vk/spirv.h"
#include "support/harness.h"

#include "sample.packed.h"
#include "sample.spv.h"

TEST(a_packed_shader_unpacks_to_its_own_words) {
    wtex_spirv spirv = WTEX_SPIRV(sample);
    CHECK_EQ(spirv.words, COUNT_OF(wtex_spv_sample));
    CHECK(sizeof wtex_packed_sample < sizeof wtex_spv_sample / 2);

    uint32_t *code = test_alloc(sizeof wtex_spv_sample);
    wtex_spirv_unpack(&spirv, code);
    CHECK_BYTES(code, wtex_spv_sample, sizeof wtex_spv_sample);
}
