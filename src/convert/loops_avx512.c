// The loops for AVX-512.
#include "convert/loops.h"

#if WTEX_X86
#define LANES 16
#include "convert/loop_convert.h"
#include "convert/loop_decode.h"

const wtex_loops wtex_loops_avx512 = {convert_rows, decode_floats};
#endif
