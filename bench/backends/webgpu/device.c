// Opening a peer's device, and waiting on it.
#include "backends/webgpu/peer.h"

#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#if !BENCH_DAWN
#include <wgpu.h>
#endif

peer_device peer;
static bool locking, spinning;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static int length_of(WGPUStringView text) {
    return (int)(text.length == WGPU_STRLEN ? strlen(text.data) : text.length);
}

void peer_fail(WGPUStringView message) {
    bench_fail("%.*s", message.data ? length_of(message) : 0, message.data ? message.data : "");
}

static void on_adapter(WGPURequestAdapterStatus status, WGPUAdapter adapter, WGPUStringView message,
                       void *result, void *unused) {
    (void)unused;
    if (status != WGPURequestAdapterStatus_Success)
        peer_fail(message);
    *(WGPUAdapter *)result = adapter;
}

static void on_device(WGPURequestDeviceStatus status, WGPUDevice device, WGPUStringView message,
                      void *result, void *unused) {
    (void)unused;
    if (status != WGPURequestDeviceStatus_Success)
        peer_fail(message);
    *(WGPUDevice *)result = device;
}

static void on_error(const WGPUDevice *device, WGPUErrorType type, WGPUStringView message,
                     void *unused, void *also_unused) {
    (void)device, (void)type, (void)unused, (void)also_unused;
    peer_fail(message);
}

static WGPUInstance create_instance(void) {
#if BENCH_DAWN
    WGPUInstanceDescriptor desc = {
        .features = {.timedWaitAnyEnable = 1, .timedWaitAnyMaxCount = 1}};
#else
    WGPUInstanceExtras extras = {.chain = {.sType = (WGPUSType)WGPUSType_InstanceExtras},
                                 .backends = WGPUInstanceBackend_Vulkan};
    WGPUInstanceDescriptor desc = {.nextInChain = &extras.chain};
#endif
    return wgpuCreateInstance(&desc);
}

bench_adapter peer_open(const bench_options *options) {
    (void)options;
    peer.instance = create_instance();
    WGPUAdapter adapter = NULL;
    wgpuInstanceRequestAdapter(
        peer.instance,
        &(WGPURequestAdapterOptions){.featureLevel = WGPUFeatureLevel_Core,
                                     .powerPreference = WGPUPowerPreference_HighPerformance,
                                     .backendType = WGPUBackendType_Vulkan},
        (WGPURequestAdapterCallbackInfo){NULL, WGPUCallbackMode_AllowSpontaneous, on_adapter,
                                         &adapter});
    while (!adapter)
        wgpuInstanceProcessEvents(peer.instance);

    const WGPUFeatureName bc = WGPUFeatureName_TextureCompressionBC;
    peer.has_bc = wgpuAdapterHasFeature(adapter, bc);
    wgpuAdapterRequestDevice(
        adapter,
        &(WGPUDeviceDescriptor){.requiredFeatureCount = peer.has_bc,
                                .requiredFeatures = &bc,
                                .uncapturedErrorCallbackInfo = {NULL, on_error}},
        (WGPURequestDeviceCallbackInfo){NULL, WGPUCallbackMode_AllowSpontaneous, on_device,
                                        &peer.device});
    while (!peer.device)
        wgpuInstanceProcessEvents(peer.instance);
    peer.queue = wgpuDeviceGetQueue(peer.device);

    // Dawn is newer than the header, and fills more members than it declares.
    struct {
        WGPUAdapterInfo info;
        uint64_t room[8];
    } padded = {0};
    wgpuAdapterGetInfo(adapter, &padded.info);
    bench_adapter result = {.cpu = padded.info.adapterType == WGPUAdapterType_CPU};
    snprintf(result.name, sizeof result.name, "%.*s", length_of(padded.info.device),
             padded.info.device.data);
    wgpuAdapterInfoFreeMembers(padded.info);
    wgpuAdapterRelease(adapter);
    return result;
}

void peer_close(void) {
    wgpuQueueRelease(peer.queue);
    wgpuDeviceRelease(peer.device);
    wgpuInstanceRelease(peer.instance);
}

void peer_spin(bool on) {
    spinning = on;
}

void peer_share(bool shared) {
    locking = BENCH_DAWN && shared;
}

void peer_lock(void) {
    if (locking)
        pthread_mutex_lock(&mutex);
}

void peer_unlock(void) {
    if (locking)
        pthread_mutex_unlock(&mutex);
}

bool peer_poll(peer_event *event, bool block) {
    if (event->done)
        return true;
#if BENCH_DAWN
    // Sleeping with the lock held would stop the other threads.
    peer_lock();
    wgpuInstanceWaitAny(peer.instance, 1, &(WGPUFutureWaitInfo){event->future},
                        block && !spinning && !locking ? UINT64_MAX : 0);
    peer_unlock();
#else
    wgpuDevicePoll(peer.device, block && !spinning, NULL);
#endif
    if (block && !event->done)
        sched_yield();
    return event->done;
}

// Dawn frees what finished work held only when its events are processed.
static void reclaim(void) {
    if (BENCH_DAWN) {
        peer_lock();
        wgpuInstanceProcessEvents(peer.instance);
        peer_unlock();
    }
}

void peer_flush(void) {
    wgpuQueueSubmit(peer.queue, 0, NULL);
    reclaim();
}

// Dawn is newer than the header here too, and also passes a message.
#if BENCH_DAWN
static void on_done(WGPUQueueWorkDoneStatus status, WGPUStringView message, void *event,
                    void *unused) {
    (void)message;
#else
static void on_done(WGPUQueueWorkDoneStatus status, void *event, void *unused) {
#endif
    (void)unused;
    if (status != WGPUQueueWorkDoneStatus_Success)
        bench_fail("the queue failed");
    ((peer_event *)event)->done = true;
}

void peer_finish(void) {
    peer_event event = {0};
    WGPUQueueWorkDoneCallback callback = (WGPUQueueWorkDoneCallback)(void (*)(void))on_done;
    peer_lock();
    wgpuQueueSubmit(peer.queue, 0, NULL);
    event.future = wgpuQueueOnSubmittedWorkDone(
        peer.queue, (WGPUQueueWorkDoneCallbackInfo){NULL, WGPUCallbackMode_AllowProcessEvents,
                                                    callback, &event});
    peer_unlock();
    while (!peer_poll(&event, true)) {
    }
    reclaim();
}
