// Plans the conversion of a video frame.
#ifndef WTEX_CONVERT_VIDEO_H
#define WTEX_CONVERT_VIDEO_H

#include "convert/convert.h"
#include "convert/texel_params.h"

// Describes the frame's layout in `params`, and points the conversion at the samples that it needs.
// Its size is the destination's on entry, and is swapped if the frame lies on its side.
void wtex_plan_video(wtex_conversion *conversion, Params *params,
                     const wtex_external_source *source);

#endif
