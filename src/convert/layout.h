// Describes a texture format to the shared maths.
#ifndef WTEX_LAYOUT_H
#define WTEX_LAYOUT_H

#include "format/format.h"

// The layout, as texel_params.h defines one, of a format's texels. Compressed formats count as
// floats, which is what a shader gets from sampling them.
uint32_t wtex_texel_layout(wtex_format format);

#endif
