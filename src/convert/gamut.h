// The colour science that is worked out once for each conversion.
#ifndef WTEX_GAMUT_H
#define WTEX_GAMUT_H

#include "convert/texel_params.h"
#include <wtex/external.h>

// The matrix from linear light in one set of primaries to that in another.
Gamut wtex_gamut_between(wtex_video_primaries from, wtex_video_primaries to);

// The coefficients that turn a frame's codes into R'G'B'.
Yuv wtex_yuv_of(const wtex_video_frame *frame);

// PQ's signal for light of so many nits.
float wtex_pq_signal(uint32_t nits);

#endif
