// What the files of the webgpu.h backend share. BENCH_DAWN is 1 for Dawn and 0 for wgpu-native.
#ifndef BENCH_PEER_H
#define BENCH_PEER_H

#include "harness/bench.h"

#include <stdatomic.h>
#include <webgpu.h>

// The open device.
typedef struct peer_device {
    WGPUInstance instance;
    WGPUDevice device;
    WGPUQueue queue;
    bool has_bc;
} peer_device;
extern peer_device peer;

// Something to wait for.
typedef struct peer_event {
    WGPUFuture future;
    atomic_bool done;
} peer_event;

// What is made for a texture on first use and then reused, so that no sample pays for it.
typedef struct peer_extra {
    WGPUBuffer readback;
    size_t readback_size;
    peer_event mapped;
    WGPUTextureView view;
    bench_texture upload; // the source of Dawn's CopyTextureForBrowser
    uint8_t *converted;   // rows converted on the CPU
} peer_extra;

// The backend's calls that device.c, read.c and external.c define.
bench_adapter peer_open(const bench_options *options);
void peer_close(void);
void peer_spin(bool on);
void peer_share(bool shared);
void peer_flush(void);
void peer_finish(void);
void peer_read(const bench_read *read);
void peer_start_read(const bench_read *read);
bool peer_poll_read(const bench_read *read);
const uint8_t *peer_map_read(const bench_read *read, size_t *pitch);
void peer_unmap_read(const bench_read *read);
bool peer_takes_external(const bench_external *copy);
void peer_copy_external(const bench_external *copy);

// Surround each call while threads share a Dawn device, which is not thread-safe by default.
void peer_lock(void);
void peer_unlock(void);

// Runs callbacks, and says whether the event is done. With `block` it may sleep until then.
bool peer_poll(peer_event *event, bool block);

// Ends the process with a callback's message.
_Noreturn void peer_fail(WGPUStringView message);

// The texture's reused objects.
peer_extra *peer_extra_of(bench_texture *texture);

// Pointers to a place and an extent as webgpu.h takes them, valid until the end of the block.
#define PEER_AT(place)                                                                             \
    (&(WGPUTexelCopyTextureInfo){(place).texture->handle,                                          \
                                 (place).mip,                                                      \
                                 {(place).origin.x, (place).origin.y, (place).origin.z},           \
                                 WGPUTextureAspect_All})
#define PEER_SIZE(extent)                                                                          \
    (&(WGPUExtent3D){(extent).width, (extent).height, (extent).depth_or_array_layers})

#endif
