// The backend for Dawn and wgpu-native: resources and commands.
#include "backends/webgpu/peer.h"
#include "workloads/workloads.h"

// The peers' header predates the 16-bit normalised formats, so its values differ from wtex's. An
// integer format of the same size stands in for each of those, and holds the same bytes.
static const WGPUTextureFormat formats[WTEX_FORMAT_LAST + 1] = {
    [WTEX_FORMAT_R8_UNORM] = WGPUTextureFormat_R8Unorm,
    [WTEX_FORMAT_R8_SNORM] = WGPUTextureFormat_R8Snorm,
    [WTEX_FORMAT_R16_UNORM] = WGPUTextureFormat_R16Uint,
    [WTEX_FORMAT_R16_SNORM] = WGPUTextureFormat_R16Sint,
    [WTEX_FORMAT_R16_FLOAT] = WGPUTextureFormat_R16Float,
    [WTEX_FORMAT_RG8_UNORM] = WGPUTextureFormat_RG8Unorm,
    [WTEX_FORMAT_RG8_SNORM] = WGPUTextureFormat_RG8Snorm,
    [WTEX_FORMAT_R32_FLOAT] = WGPUTextureFormat_R32Float,
    [WTEX_FORMAT_RG16_UNORM] = WGPUTextureFormat_RG16Uint,
    [WTEX_FORMAT_RG16_SNORM] = WGPUTextureFormat_RG16Sint,
    [WTEX_FORMAT_RG16_FLOAT] = WGPUTextureFormat_RG16Float,
    [WTEX_FORMAT_RGBA8_UNORM] = WGPUTextureFormat_RGBA8Unorm,
    [WTEX_FORMAT_RGBA8_UNORM_SRGB] = WGPUTextureFormat_RGBA8UnormSrgb,
    [WTEX_FORMAT_RGBA8_SNORM] = WGPUTextureFormat_RGBA8Snorm,
    [WTEX_FORMAT_BGRA8_UNORM] = WGPUTextureFormat_BGRA8Unorm,
    [WTEX_FORMAT_BGRA8_UNORM_SRGB] = WGPUTextureFormat_BGRA8UnormSrgb,
    [WTEX_FORMAT_RGB10A2_UNORM] = WGPUTextureFormat_RGB10A2Unorm,
    [WTEX_FORMAT_RG11B10_UFLOAT] = WGPUTextureFormat_RG11B10Ufloat,
    [WTEX_FORMAT_RGB9E5_UFLOAT] = WGPUTextureFormat_RGB9E5Ufloat,
    [WTEX_FORMAT_RG32_FLOAT] = WGPUTextureFormat_RG32Float,
    [WTEX_FORMAT_RGBA16_UNORM] = WGPUTextureFormat_RGBA16Uint,
    [WTEX_FORMAT_RGBA16_SNORM] = WGPUTextureFormat_RGBA16Sint,
    [WTEX_FORMAT_RGBA16_FLOAT] = WGPUTextureFormat_RGBA16Float,
    [WTEX_FORMAT_RGBA32_FLOAT] = WGPUTextureFormat_RGBA32Float,
    [WTEX_FORMAT_BC1_RGBA_UNORM] = WGPUTextureFormat_BC1RGBAUnorm,
    [WTEX_FORMAT_BC1_RGBA_UNORM_SRGB] = WGPUTextureFormat_BC1RGBAUnormSrgb,
    [WTEX_FORMAT_BC3_RGBA_UNORM] = WGPUTextureFormat_BC3RGBAUnorm,
    [WTEX_FORMAT_BC4_R_UNORM] = WGPUTextureFormat_BC4RUnorm,
    [WTEX_FORMAT_BC5_RG_UNORM] = WGPUTextureFormat_BC5RGUnorm,
    [WTEX_FORMAT_BC6H_RGB_UFLOAT] = WGPUTextureFormat_BC6HRGBUfloat,
    [WTEX_FORMAT_BC7_RGBA_UNORM] = WGPUTextureFormat_BC7RGBAUnorm,
    [WTEX_FORMAT_BC7_RGBA_UNORM_SRGB] = WGPUTextureFormat_BC7RGBAUnormSrgb,
};

static void add_points(const bench_options *options) {
    bench_add_headline();
    bench_add_everyday();
    bench_add_in_place();
    bench_add_width(options->seed);
    bench_add_sweep();
    bench_add_scaling();
}

static bool supports(const wtex_texture_desc *desc) {
    return formats[desc->format] && (desc->format < WTEX_FORMAT_BC1_RGBA_UNORM || peer.has_bc);
}

static void create_texture(bench_texture *texture) {
    const wtex_texture_desc *desc = &texture->desc;
    WGPUTextureDescriptor peer_desc = {.usage = desc->usage,
                                       .dimension = (WGPUTextureDimension)desc->dimension,
                                       .size = *PEER_SIZE(desc->size),
                                       .format = formats[desc->format],
                                       .mipLevelCount = desc->mip_level_count,
                                       .sampleCount = 1};
    // Rendering to it takes a feature, and the peers only ever upload to it.
    if (desc->format == WTEX_FORMAT_RG11B10_UFLOAT)
        peer_desc.usage &= ~WGPUTextureUsage_RenderAttachment;
    peer_lock();
    texture->handle = wgpuDeviceCreateTexture(peer.device, &peer_desc);
    peer_unlock();
}

peer_extra *peer_extra_of(bench_texture *texture) {
    if (!texture->extra)
        texture->extra = bench_zeroed(sizeof(peer_extra));
    return texture->extra;
}

static void destroy_handle(WGPUTexture handle) {
    wgpuTextureDestroy(handle);
    wgpuTextureRelease(handle);
}

static void destroy_buffer(void *buffer) {
    wgpuBufferDestroy(buffer);
    wgpuBufferRelease(buffer);
}

static void destroy_texture(bench_texture *texture) {
    peer_extra *extra = texture->extra;
    peer_lock();
    if (extra) {
        if (extra->readback)
            destroy_buffer(extra->readback);
        if (extra->view)
            wgpuTextureViewRelease(extra->view);
        if (extra->upload.handle)
            destroy_handle(extra->upload.handle);
        bench_free(extra->converted);
        bench_free(extra);
        texture->extra = NULL;
    }
    destroy_handle(texture->handle);
    peer_unlock();
}

static void *create_buffer_with(size_t size, WGPUBufferUsage usage) {
    usage |= WGPUBufferUsage_CopySrc | WGPUBufferUsage_CopyDst;
    return wgpuDeviceCreateBuffer(peer.device,
                                  &(WGPUBufferDescriptor){.usage = usage, .size = size});
}

static void *create_buffer(size_t size) {
    return create_buffer_with(size, WGPUBufferUsage_None);
}

static void *create_uniform_buffer(size_t size) {
    return create_buffer_with(size, WGPUBufferUsage_Uniform);
}

static WGPUTexelCopyBufferLayout layout_of(wtex_data_layout layout) {
    return (WGPUTexelCopyBufferLayout){layout.offset, layout.bytes_per_row, layout.rows_per_image};
}

static void write_texture(bench_place to, const void *data, size_t size, wtex_data_layout layout,
                          wtex_extent extent) {
    WGPUTexelCopyBufferLayout peer_layout = layout_of(layout);
    peer_lock();
    wgpuQueueWriteTexture(peer.queue, PEER_AT(to), data, size, &peer_layout, PEER_SIZE(extent));
    peer_unlock();
}

static void write_buffer(void *buffer, size_t offset, const void *data, size_t size) {
    wgpuQueueWriteBuffer(peer.queue, buffer, offset, data, size);
}

static void *begin(void) {
    peer_lock();
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(peer.device, NULL);
    peer_unlock();
    return encoder;
}

// Dawn lets each thread record its own encoder without the lock.
static void copy_texture(void *encoder, bench_place from, bench_place to, wtex_extent extent) {
    wgpuCommandEncoderCopyTextureToTexture(encoder, PEER_AT(from), PEER_AT(to), PEER_SIZE(extent));
}

static void copy_from_buffer(void *encoder, void *from, wtex_data_layout layout, bench_place to,
                             wtex_extent extent) {
    wgpuCommandEncoderCopyBufferToTexture(encoder,
                                          &(WGPUTexelCopyBufferInfo){layout_of(layout), from},
                                          PEER_AT(to), PEER_SIZE(extent));
}

static void copy_to_buffer(void *encoder, bench_place from, void *to, wtex_data_layout layout,
                           wtex_extent extent) {
    wgpuCommandEncoderCopyTextureToBuffer(encoder, PEER_AT(from),
                                          &(WGPUTexelCopyBufferInfo){layout_of(layout), to},
                                          PEER_SIZE(extent));
}

static void copy_buffer(void *encoder, void *from, size_t from_offset, void *to, size_t to_offset,
                        size_t size) {
    wgpuCommandEncoderCopyBufferToBuffer(encoder, from, from_offset, to, to_offset, size);
}

static void clear_texture(void *encoder, bench_texture *texture, const wtex_clear_value *value) {
    peer_extra *extra = peer_extra_of(texture);
    if (!extra->view)
        extra->view = wgpuTextureCreateView(texture->handle, NULL);
    WGPURenderPassColorAttachment attachment = {
        .view = extra->view,
        .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
        .loadOp = WGPULoadOp_Clear,
        .storeOp = WGPUStoreOp_Store,
        .clearValue = {value->color[0], value->color[1], value->color[2], value->color[3]}};
    WGPURenderPassEncoder pass = wgpuCommandEncoderBeginRenderPass(
        encoder,
        &(WGPURenderPassDescriptor){.colorAttachmentCount = 1, .colorAttachments = &attachment});
    wgpuRenderPassEncoderEnd(pass);
    wgpuRenderPassEncoderRelease(pass);
}

static void clear_buffer(void *encoder, void *buffer) {
    wgpuCommandEncoderClearBuffer(encoder, buffer, 0, wgpuBufferGetSize(buffer));
}

static void submit(void *encoder) {
    peer_lock();
    WGPUCommandBuffer commands = wgpuCommandEncoderFinish(encoder, NULL);
    wgpuQueueSubmit(peer.queue, 1, &commands);
    wgpuCommandBufferRelease(commands);
    wgpuCommandEncoderRelease(encoder);
    peer_unlock();
}

const bench_backend backend = {
    .add_points = add_points,
    .open = peer_open,
    .close = peer_close,
    .supports = supports,
    .create_texture = create_texture,
    .destroy_texture = destroy_texture,
    .create_buffer = create_buffer,
    .create_uniform_buffer = create_uniform_buffer,
    .destroy_buffer = destroy_buffer,
    .write_texture = write_texture,
    .write_buffer = write_buffer,
    .takes_external = peer_takes_external,
    .copy_external = peer_copy_external,
    .begin = begin,
    .copy_texture = copy_texture,
    .copy_from_buffer = copy_from_buffer,
    .copy_to_buffer = copy_to_buffer,
    .copy_buffer = copy_buffer,
    .clear_texture = clear_texture,
    .clear_buffer = clear_buffer,
    .submit = submit,
    .flush = peer_flush,
    .finish = peer_finish,
    .read = peer_read,
    .start_read = peer_start_read,
    .poll_read = peer_poll_read,
    .map_read = peer_map_read,
    .unmap_read = peer_unmap_read,
    .spin = peer_spin,
    .share = peer_share,
};
