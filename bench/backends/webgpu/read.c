// A read as a WebGPU program does it: copy to a reused buffer, map it, and take the rows out.
#include "backends/webgpu/loops.h"
#include "backends/webgpu/peer.h"

static bench_box tight_box(const bench_read *read) {
    return bench_box_of(read->from.texture->desc.format, read->extent);
}

static bench_box padded_box(const bench_read *read) {
    bench_box box = tight_box(read);
    box.pitch = (box.pitch + 255) / 256 * 256;
    return box;
}

static void on_mapped(WGPUMapAsyncStatus status, WGPUStringView message, void *event,
                      void *unused) {
    (void)unused;
    if (status != WGPUMapAsyncStatus_Success)
        peer_fail(message);
    ((peer_event *)event)->done = true;
}

void peer_start_read(const bench_read *read) {
    peer_extra *extra = peer_extra_of(read->from.texture);
    bench_box box = padded_box(read);
    size_t size = bench_box_size(box);
    if (size > extra->readback_size) {
        WGPUBufferDescriptor desc = {.usage = WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst,
                                     .size = size};
        peer_lock();
        if (extra->readback)
            backend.destroy_buffer(extra->readback);
        extra->readback = wgpuDeviceCreateBuffer(peer.device, &desc);
        extra->readback_size = size;
        peer_unlock();
    }
    void *encoder = backend.begin();
    backend.copy_to_buffer(encoder, read->from, extra->readback, bench_box_layout(box, 0),
                           read->extent);
    backend.submit(encoder);

    extra->mapped.done = false;
    peer_lock();
    extra->mapped.future =
        wgpuBufferMapAsync(extra->readback, WGPUMapMode_Read, 0, size,
                           (WGPUBufferMapCallbackInfo){NULL, WGPUCallbackMode_AllowProcessEvents,
                                                       on_mapped, &extra->mapped});
    peer_unlock();
}

static void decode_rows(const bench_read *read, const uint8_t *rows, bench_box box) {
    bench_texel texel = bench_texel_of(read->from.texture->desc.format);
    size_t width = read->extent.width;
    for (size_t y = 0; y < box.rows * box.layers; y++)
        loops_decode(&texel, rows + y * box.pitch, (float *)read->data + y * width * texel.channels,
                     width);
}

static const uint8_t *mapped_rows(const bench_read *read) {
    const peer_extra *extra = read->from.texture->extra;
    peer_lock();
    const uint8_t *rows =
        wgpuBufferGetConstMappedRange(extra->readback, 0, bench_box_size(padded_box(read)));
    peer_unlock();
    return rows;
}

const uint8_t *peer_map_read(const bench_read *read, size_t *pitch) {
    peer_start_read(read);
    while (!peer_poll(&peer_extra_of(read->from.texture)->mapped, true)) {
    }
    *pitch = padded_box(read).pitch;
    return mapped_rows(read);
}

void peer_unmap_read(const bench_read *read) {
    peer_lock();
    wgpuBufferUnmap(peer_extra_of(read->from.texture)->readback);
    peer_unlock();
}

static void deliver(const bench_read *read, const uint8_t *rows) {
    bench_box box = padded_box(read);
    if (read->as == WTEX_READ_FLOATS)
        decode_rows(read, rows, box);
    else
        bench_box_copy(read->data, tight_box(read), rows, box, box);
    peer_unmap_read(read);
}

bool peer_poll_read(const bench_read *read) {
    if (!peer_poll(&peer_extra_of(read->from.texture)->mapped, false))
        return false;
    deliver(read, mapped_rows(read));
    return true;
}

void peer_read(const bench_read *read) {
    size_t pitch;
    deliver(read, peer_map_read(read, &pitch));
}
