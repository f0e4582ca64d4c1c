#ifndef WTEX_TESTS_ROUND_TRIP_H
#define WTEX_TESTS_ROUND_TRIP_H

#include <wtex/wtex.h>

#ifdef __cplusplus
extern "C" {
#endif

// Whether texels written to a new texture of `device` read back the same.
bool round_trip(wtex_device *device);

// The same on a device that wtex creates, and that is gone again when this returns.
bool round_trip_on_own_device(void);

#ifdef __cplusplus
}
#endif
#endif
