// copyExternalImageToTexture: a plain write, a conversion while staging is filled, or a dispatch.
#include "vk/transfer.h"

// Fewer pixels than this are converted on the CPU, where they need no pipeline and merge with other
// small writes.
#define LEAST_SHADER_PIXELS 65536U

typedef struct request {
    const wtex_external_source *source;
    const wtex_external_dest *destination;
    const wtex_place *to;
    wtex_size size;
} request;

static wtex_status convert_canvas(wtex_gpu *gpu, const request *copy, wtex_surface *canvas,
                                  const wtex_conversion *conversion) {
    // SwiftShader decodes blocks only for draws and blits, so a dispatch would read stale memory.
    if (wtex_format_is_compressed(canvas->row) &&
        gpu->link.adapter.info.vendor_id == WTEX_VENDOR_SWIFTSHADER)
        return wtex_vk_check(gpu, VK_ERROR_FORMAT_NOT_SUPPORTED,
                             "sampling a compressed canvas in a compute shader on SwiftShader");
    if (!wtex_ops_reserve(&gpu->heap, &gpu->queue.writes, 1, 1))
        return wtex_no_memory(gpu);
    const wtex_canvas *source = copy->source->canvas;
    wtex_op op = {.kind = WTEX_OP_CONVERT_IMAGE,
                  .size = copy->size,
                  .from.place = {canvas, .z = source->layer, .mip = (uint16_t)source->mip_level,
                                 .planes = WTEX_PLANE_COLOR},
                  .to.place = *copy->to};
    wtex_queue_write(gpu, &op, &(wtex_detail){.kernel = conversion->params}, 0);
    return WTEX_OK;
}

// Each piece is the conversion of a strip of its own, whose input fits one binding.
static wtex_status convert_in_shader(wtex_gpu *gpu, const request *copy, uint64_t input_bytes) {
    wtex_size size = copy->size;
    uint32_t strip = wtex_blocks(size.height, (uint32_t)(input_bytes / WTEX_PIECE + 1));
    wtex_op op = {.kind = WTEX_OP_CONVERT_BUFFER,
                  .size = size,
                  .to.place = *copy->to,
                  .completes = wtex_place_covered(copy->to, size)};
    wtex_upload upload = {0};
    wtex_status status = WTEX_OK;
    for (uint32_t row = 0; row < size.height && status == WTEX_OK; row += strip) {
        op.size.height = WTEX_MIN(strip, size.height - row);
        op.to.place.y = copy->to->y + row;
        wtex_external_source source = *copy->source;
        source.origin.y += source.flip_y ? size.height - row - op.size.height : row;
        wtex_conversion conversion;
        wtex_conversion_init(&conversion, &source, WTEX_FORMAT_UNDEFINED, copy->destination,
                             copy->to->surface->desc.format, size.width, op.size.height);
        wtex_rows input = {.shape = {conversion.unit_bytes, conversion.unit_count, 1},
                           .conversion = &conversion,
                           .packed = true};
        status = wtex_upload_piece(gpu, &upload, &input, 0, conversion.unit_count, true, op,
                                   &(wtex_detail){.kernel = conversion.params});
    }
    return wtex_upload_finish(gpu, &upload, status);
}

wtex_status wtex_upload_external(wtex_gpu *gpu, const wtex_external_source *source,
                                 wtex_surface *canvas, const wtex_external_dest *destination,
                                 const wtex_place *to, wtex_size size) {
    const request copy = {source, destination, to, size};
    wtex_conversion conversion;
    wtex_conversion_init(&conversion, source, canvas ? canvas->desc.format : WTEX_FORMAT_UNDEFINED,
                         destination, to->surface->desc.format, size.width, size.height);
    if (canvas)
        return convert_canvas(gpu, &copy, canvas, &conversion);
    bool worth_a_dispatch = (uint64_t)size.width * size.height >= LEAST_SHADER_PIXELS ||
                            gpu->tuning.shader_convert == WTEX_PATH_ALWAYS;
    if (conversion.verbatim || !gpu->traits.shader_convert || !worth_a_dispatch)
        return wtex_upload_rows(gpu, to, size,
                                &(wtex_rows){.shape = wtex_shape_of(to, size),
                                             .data = conversion.verbatim,
                                             .row_step = conversion.verbatim_step,
                                             .conversion = &conversion});
    to->surface->resource.pins++;
    wtex_status status =
        convert_in_shader(gpu, &copy, (uint64_t)conversion.unit_bytes * conversion.unit_count);
    wtex_resource_unpin(gpu, &to->surface->resource);
    return status;
}
