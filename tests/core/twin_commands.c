// Encoder commands on twins.
#include "twin.h"

#include <string.h>

static wtex_attachment attachment_at(place at, wtex_aspect aspect) {
    bool volume = at.texture->desc.dimension == WTEX_DIMENSION_3D;
    const wtex_view_desc desc = {.dimension =
                                     volume ? WTEX_VIEW_DIMENSION_3D : WTEX_VIEW_DIMENSION_2D,
                                 .base_mip_level = at.mip,
                                 .mip_level_count = 1,
                                 .base_array_layer = volume ? 0 : at.origin.z};
    return (wtex_attachment){.view = test_view(at.texture->handle, &desc),
                             .depth_slice = volume ? at.origin.z : 0,
                             .aspect = aspect};
}

static wtex_status encode_attachment(wtex_encoder *encoder, const command *what) {
    const wtex_attachment to = attachment_at(what->to, what->aspect);
    if (what->kind == CLEAR)
        return wtex_clear_attachment(encoder, &to, &what->clear.value);
    if (what->kind == DISCARD)
        return wtex_discard_attachment(encoder, &to);
    const wtex_attachment from = attachment_at(what->from, WTEX_ASPECT_ALL);
    return wtex_resolve_attachment(encoder, &from, &to);
}

wtex_status twin_try_encode(wtex_encoder *encoder, const command *what) {
    wtex_texture_copy from = what->from.texture ? twin_copy_of(what->from) : (wtex_texture_copy){0};
    wtex_texture_copy to = what->to.texture ? twin_copy_of(what->to) : (wtex_texture_copy){0};
    wtex_buffer_copy source = {what->from_buffer ? what->from_buffer->handle : NULL, what->layout};
    wtex_buffer_copy target = {what->to_buffer ? what->to_buffer->handle : NULL, what->layout};
    switch (what->kind) {
    case TEXTURE_TO_TEXTURE:
        from.aspect = to.aspect = WTEX_ASPECT_ALL;
        return wtex_copy_texture_to_texture(encoder, &from, &to, what->extent);
    case BUFFER_TO_TEXTURE:
        return wtex_copy_buffer_to_texture(encoder, &source, &to, what->extent);
    case TEXTURE_TO_BUFFER:
        return wtex_copy_texture_to_buffer(encoder, &from, &target, what->extent);
    case BUFFER_TO_BUFFER:
        return wtex_copy_buffer_to_buffer(encoder, source.buffer, what->from_offset, target.buffer,
                                          what->to_offset, what->size);
    case CLEAR_BUFFER:
        return wtex_clear_buffer(encoder, target.buffer, what->to_offset, what->size);
    default:
        return encode_attachment(encoder, what);
    }
}

// Views are released as soon as the command is recorded, which it must survive.
void twin_encode(wtex_encoder *encoder, const command *what) {
    size_t mark = test_mark();
    EXPECT_OK(twin_try_encode(encoder, what));
    test_unwind(mark);
}

static wtex_extent layer_size(place at) {
    wtex_extent size = twin_mip_size(at.texture, at.mip);
    return (wtex_extent){size.width, size.height, 1};
}

static void copy_planes(place from, place to, wtex_extent extent) {
    for (uint32_t plane = 0; plane < from.texture->facts.plane_count; plane++) {
        from.plane = to.plane = plane;
        wtex_data_layout tight = twin_layout(from, extent, 1);
        uint8_t *data = test_alloc(twin_data_size(from, extent, tight));
        model_load(from, extent, data, tight);
        model_store(to, extent, data, tight);
    }
}

static void fill_planes(place to, wtex_aspect aspect, const exact_clear *clear) {
    for (to.plane = 0; to.plane < to.texture->facts.plane_count; to.plane++) {
        const plane_facts *plane = &to.texture->facts.planes[to.plane];
        if (aspect > WTEX_ASPECT_ALL && aspect != plane->aspect)
            continue;
        wtex_data_layout tight = twin_layout(to, layer_size(to), 1);
        size_t size = twin_data_size(to, layer_size(to), tight);
        uint8_t *data = test_alloc(size);
        for (size_t i = 0; i < size; i += plane->bytes)
            memcpy(data + i, clear->texels[to.plane], plane->bytes);
        model_store(to, layer_size(to), data, tight);
    }
}

void twin_apply(const command *what) {
    size_t mark = test_mark();
    switch (what->kind) {
    case TEXTURE_TO_TEXTURE:
        copy_planes(what->from, what->to, what->extent);
        break;
    case BUFFER_TO_TEXTURE:
        model_store(what->to, what->extent, what->from_buffer->bytes, what->layout);
        break;
    case TEXTURE_TO_BUFFER:
        model_load(what->from, what->extent, what->to_buffer->bytes, what->layout);
        break;
    case BUFFER_TO_BUFFER:
        memcpy(what->to_buffer->bytes + what->to_offset,
               what->from_buffer->bytes + what->from_offset, what->size);
        break;
    case CLEAR_BUFFER:
        memset(what->to_buffer->bytes + what->to_offset, 0, what->size);
        break;
    case CLEAR:
        fill_planes(what->to, what->aspect, &what->clear);
        break;
    case DISCARD:
        fill_planes(what->to, what->aspect, &(exact_clear){0});
        break;
    case RESOLVE:
        copy_planes(what->from, what->to, layer_size(what->to));
        break;
    }
    test_unwind(mark);
}

wtex_device *twin_device_of(const command *what) {
    return what->to_buffer ? what->to_buffer->device : what->to.texture->device;
}

void twin_run_all(const command *list, size_t count) {
    size_t mark = test_mark();
    wtex_device *device = twin_device_of(list);
    wtex_encoder *encoder = test_encoder(device);
    for (size_t i = 0; i < count; i++) {
        twin_encode(encoder, &list[i]);
        twin_apply(&list[i]);
    }
    wtex_commands *commands = test_finish(encoder);
    EXPECT_OK(wtex_submit(device, 1, &commands));
    test_unwind(mark);
}

void twin_run(command what) {
    twin_run_all(&what, 1);
}

void twin_copy(place from, place to, wtex_extent extent) {
    twin_run((command){TEXTURE_TO_TEXTURE, from, to, extent});
}

void twin_clear(place at, wtex_aspect aspect) {
    twin_run((command){CLEAR, .to = at, .aspect = aspect,
                       .clear = pick_exact_clear(at.texture->desc.format)});
}
