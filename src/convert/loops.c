// Chooses the loops for this CPU and calls them.
#include "convert/loops.h"
#include "convert/layout.h"

wtex_convert_loop *wtex_convert_loop_for(wtex_vectors vectors) {
    switch (vectors) {
#if WTEX_HAS_AVX
    case WTEX_VECTORS_AVX512:
        return wtex_convert_avx512;
    case WTEX_VECTORS_AVX2:
        return wtex_convert_avx2;
#endif
    default:
        return wtex_convert_baseline;
    }
}

wtex_decode_loop *wtex_decode_loop_for(wtex_vectors vectors) {
    switch (vectors) {
#if WTEX_HAS_AVX
    case WTEX_VECTORS_AVX512:
        return wtex_decode_avx512;
    case WTEX_VECTORS_AVX2:
        return wtex_decode_avx2;
#endif
    default:
        return wtex_decode_baseline;
    }
}

void wtex_convert_rows(const wtex_conversion *conversion, uint32_t first, uint32_t count,
                       uint8_t *out) {
    wtex_convert_rows_by(wtex_convert_loop_for(wtex_widest_vectors()), conversion, first, count,
                         out);
}

void wtex_decode_floats(wtex_format format, const uint8_t *texels, size_t count, void *floats,
                        bool cold) {
    wtex_decode_loop_for(wtex_widest_vectors())(wtex_texel_layout(format), texels, count, floats,
                                                cold);
}
