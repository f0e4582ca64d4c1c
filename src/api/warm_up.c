// This call needs every shader. In a file of its own, it links them only where it is made.
#include "api/device.h"

wtex_status wtex_device_warm_up(wtex_device *device) {
    WTEX_ENTRY(device, device, wtex_gpu_warm_up_unlocking(&device->gpu));
}
