// The loops for any CPU, in the 128-bit vectors of SSE2 or NEON where the compiler has them.
#include "convert/loops.h"

#define LANES WTEX_BASELINE_LANES
#include "convert/loop_convert.h"
#include "convert/loop_decode.h"

wtex_convert_loop *const wtex_convert_baseline = convert_rows;
wtex_decode_loop *const wtex_decode_baseline = decode_floats;
