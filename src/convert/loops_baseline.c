// The loops for any CPU, in the 128-bit vectors of SSE2 or NEON where it has them.
#include "convert/loops.h"

#define LANES 4
#include "convert/loop_convert.h"
#include "convert/loop_decode.h"

const wtex_loops wtex_loops_baseline = {convert_rows, decode_floats};
