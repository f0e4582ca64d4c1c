// The loops for AVX-512.
#include "convert/loops.h"

#if WTEX_HAS_AVX
#define LANES 16
#include "convert/loop_convert.h"
#include "convert/loop_decode.h"

wtex_convert_loop *const wtex_convert_avx512 = convert_rows;
wtex_decode_loop *const wtex_decode_avx512 = decode_floats;
#endif
