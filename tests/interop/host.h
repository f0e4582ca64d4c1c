// A VkDevice of the case's own, for cases that decide how it is made and imported.
#ifndef WTEX_TESTS_HOST_H
#define WTEX_TESTS_HOST_H

#include "app.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct host {
    // Ready for a device with timeline semaphores and nothing else. Change them before use.
    VkPhysicalDeviceVulkan12Features features12;
    VkDeviceQueueCreateInfo queue;
    VkDeviceCreateInfo enabled;
    wtex_vulkan_import import; // with lock callbacks
    wtex_device_desc desc;     // the suite's tuning, and every feature as an optional one

    pthread_mutex_t queue_mutex;
    atomic_uint locks;
    // Optional. Runs whenever wtex gives up the lock, as another thread's submit could.
    void (*on_unlock)(void *user);
    void *user;
} host;

// Makes the instance, and picks the adapter of the suite's device. TEST_INTERCEPT applies.
host *host_open(void);

// Makes the VkDevice from `enabled`, unless that was done before, and imports it. The wtex device
// is released when the case ends.
wtex_status host_try_import(host *h, wtex_device **device, wtex_error *error);
wtex_device *host_import(host *h);

// Whether the calling thread holds a host's queue lock.
bool host_is_locked(void);

#endif
