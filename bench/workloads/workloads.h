// The workloads, and the lists of points made from them.
#ifndef BENCH_WORKLOADS_H
#define BENCH_WORKLOADS_H

#include "harness/bench.h"

// Writes and copies, between any of memory, textures and buffers.
extern const bench_workload bench_transfer;

// Whether a buffer, laid out like the textures of `params`, holds these bytes.
bool bench_buffer_holds(const bench_params *params, void *buffer, const void *expected);

// Creates textures, writes them, waits and destroys them.
extern const bench_workload bench_load;

// Reads into the caller's memory: bytes or floats, blocking or polled.
extern const bench_workload bench_readback;

// A whole texture, read where its bytes lie in staging.
extern const bench_workload bench_read_in_place;

// Frames that each write to uniform buffers and, if it has a size, to a texture.
extern const bench_workload bench_frames;

// Clears whole textures to a colour, or a buffer to zero.
extern const bench_workload bench_clear;

// copyExternalImageToTexture, from pixels, a video frame or a texture.
extern const bench_workload bench_convert;

// Fills a mip chain whose sides are a power of two.
extern const bench_workload bench_mipmaps;

// Four threads, each with its own run of another workload.
extern const bench_workload bench_threads;

// Another workload, beside many live textures that it does not touch.
extern const bench_workload bench_crowd;

// Uploads without ever waiting, and notes the staging memory that it took.
extern const bench_workload bench_stream;

// Sleeps after a large upload, so that the CPU time is what idle threads use.
extern const bench_workload bench_idle;

// The points for wtex and for its peers.
void bench_add_headline(void);
void bench_add_everyday(void);
void bench_add_in_place(void);
void bench_add_width(uint64_t seed);
void bench_add_sweep(void);
void bench_add_scaling(void);

// The points for wtex and for raw Vulkan.
void bench_add_mipmaps(void);
void bench_add_filters(uint64_t seed);
void bench_add_scene(void);
void bench_add_rendering(void);
void bench_add_engine(void);
void bench_add_streaming(void);

// The points for wtex alone: a loader, with and without a frame loop beside it.
void bench_add_loader(void);

// The points for wtex alone: each layout of video against NV12.
void bench_add_video(void);

// More for wtex alone, which call it directly on its backend's device: KTX2 and DDS files.
void bench_add_containers(void);
wtex_device *bench_wtex_device(void);

// The points for raw Vulkan alone.
void bench_add_floor_draws(void);
void bench_add_floor_frames(void);
void bench_add_floor_images(void);
void bench_add_floor_transfers(void);

#endif
