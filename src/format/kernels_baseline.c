// The kernels for any CPU, in the 128-bit vectors of SSE2 or NEON where it has them.
#include "format/kernels.h"

#define LANES 4
#include "format/kernel_convert.h"
#include "format/kernel_decode.h"

const wtex_kernels wtex_kernels_baseline = {convert_rows, decode_floats};
