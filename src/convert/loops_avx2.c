// The loops for AVX2.
#include "convert/loops.h"

#if WTEX_HAS_AVX
#define LANES 8
#include "convert/loop_convert.h"
#include "convert/loop_decode.h"

wtex_convert_loop *const wtex_convert_avx2 = convert_rows;
wtex_decode_loop *const wtex_decode_avx2 = decode_floats;
#endif
