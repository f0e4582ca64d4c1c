// Every format that a device has, in every shape, through every call that reaches Vulkan. What is
// read is not compared, since the drivers of this suite execute nothing: the checks are that each
// valid call succeeds, and that the validation layer has no message.
#ifndef WTEX_TESTS_TOUR_H
#define WTEX_TESTS_TOUR_H

#include <harness.h>

void tour(wtex_device *device);

#endif
