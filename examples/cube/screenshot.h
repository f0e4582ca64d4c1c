// Saves a frame as a PNG.
#ifndef CUBE_SCREENSHOT_H
#define CUBE_SCREENSHOT_H

#include <wtex/wtex.h>

// Waits for a read of RGBA8 or BGRA8 texels, saves it and releases it.
void screenshot_save(wtex_readback *read, wtex_format format, const char *path);

#endif
