// The kernels for AVX-512.
#include "format/kernels.h"

#if WTEX_X86
#define LANES 16
#include "format/kernel_convert.h"
#include "format/kernel_decode.h"

const wtex_kernels wtex_kernels_avx512 = {convert_rows, decode_floats};
#endif
