// The kernels for AVX2.
#include "format/kernels.h"

#if WTEX_X86
#define LANES 8
#include "format/kernel_convert.h"
#include "format/kernel_decode.h"

const wtex_kernels wtex_kernels_avx2 = {convert_rows, decode_floats};
#endif
