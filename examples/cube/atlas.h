// An atlas of six dials in a row, one for each face, repainted every frame.
#ifndef CUBE_ATLAS_H
#define CUBE_ATLAS_H

#include <wtex/wtex.h>

wtex_texture *atlas_create(wtex_device *device);

// The frame in flight may still be sampling the atlas. The writes land after it, in queue order.
void atlas_update(wtex_device *device, wtex_texture *atlas, float seconds);

#endif
