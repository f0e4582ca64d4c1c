// Moves that record, finish and submit commands.
#include "world.h"

#include <math.h>

static void create_encoder(uint32_t slot) {
    forget_encoder(slot);
    wtex_encoder **encoder = REFILL(encoders, slot, wtex_encoder_release, world.home);
    accepted(wtex_encoder_create(OR_NULL(world.devices[world.home]), any_label(), encoder));
}

void move_create_encoder(void) {
    create_encoder(below(SLOTS));
}

static void submit(uint32_t encoder);

// A refused command spoils its encoder, so most are tried on a spare one first. Some are submitted
// at once, before a later move can spoil an operand.
#define COMMAND(function, ...)                                                                     \
    do {                                                                                           \
        wtex_encoder *spare = NULL;                                                                \
        uint32_t slot = ANY_SLOT(encoders);                                                        \
        wtex_encoder_create(world.devices[world.home], NULL, &spare);                              \
        if ((accepted(function(spare, __VA_ARGS__)) || below(16) == 7) &&                          \
            accepted(function(OR_NULL(world.encoders[slot].handle), __VA_ARGS__)) && coin())       \
            submit(slot);                                                                          \
        wtex_encoder_release(spare);                                                               \
    } while (0)

// Two textures rarely match by chance.
static wtex_texture *partner_of(wtex_texture *texture) {
    wtex_texture_desc like = wtex_texture_describe(texture);
    if (!texture || below(4) == 3)
        return ANY(textures);
    if (coin()) {
        wtex_texture_desc other = any_texture_desc();
        wtex_block block = wtex_format_block(like.format, WTEX_ASPECT_ALL);
        like.dimension = other.dimension;
        like.size = (wtex_extent){other.size.width * block.width, other.size.height * block.height,
                                  other.size.depth_or_array_layers};
        like.mip_level_count = other.mip_level_count;
        like.usage = WTEX_USAGE_COPY_SRC | WTEX_USAGE_COPY_DST;
    }
    return add_texture(&like, texture);
}

void move_copy_textures(void) {
    wtex_texture *source = ANY(textures), *destination = partner_of(source);
    box from = any_box(source, NULL);
    box to = any_box(destination, &from);
    COMMAND(wtex_copy_texture_to_texture, OR_NULL(&from.at), OR_NULL(&to.at), to.extent);
}

void move_copy_rows(void) {
    box part = any_box(ANY(textures), NULL);
    uint64_t size;
    wtex_buffer_copy rows = {ANY(buffers), any_data_layout(&part, 256, &size)};
    bool upload = coin();
    if (coin()) // one that the rows just fit
        rows.buffer = add_buffer(size,
                                 upload ? WTEX_BUFFER_USAGE_COPY_SRC | WTEX_BUFFER_USAGE_COPY_DST
                                        : WTEX_BUFFER_USAGE_COPY_DST | WTEX_BUFFER_USAGE_MAP_READ,
                                 false);
    if (upload)
        COMMAND(wtex_copy_buffer_to_texture, OR_NULL(&rows), OR_NULL(&part.at), part.extent);
    else
        COMMAND(wtex_copy_texture_to_buffer, OR_NULL(&part.at), OR_NULL(&rows), part.extent);
}

// Usually of a view that is made for it, whose mip it gives.
static wtex_attachment any_attachment(uint32_t *mip) {
    uint32_t source = ANY_SLOT(textures), slot = below(SLOTS);
    wtex_attachment attachment = {OR_NULL(world.textures[source].handle)};
    wtex_texture_desc of = wtex_texture_describe(attachment.texture);
    wtex_view_desc desc = attachable_view(&of);
    *mip = desc.base_mip_level % 32;
    if (below(4) != 3)
        wtex_view_create(attachment.texture, &desc,
                         REFILL(views, slot, wtex_view_release, world.textures[source].device));
    attachment.view = below(4) != 3 ? world.views[slot].handle : NULL;
    attachment.depth_slice =
        near(of.dimension == WTEX_DIMENSION_3D ? below(of.size.depth_or_array_layers >> *mip) : 0);
    attachment.aspect = below(4) == 3 ? choice(4) : 0;
    return attachment;
}

void move_clear_attachment(void) {
    uint32_t mip;
    wtex_attachment attachment = any_attachment(&mip);
    wtex_clear_value value = {0};
    if (coin()) {
        COMMAND(wtex_discard_attachment, OR_NULL(&attachment));
        return;
    }
    if (coin()) {
        value = (wtex_clear_value){{any_number(), any_number(), any_number(), any_number()},
                                   coin() ? (float)any_number() : 1,
                                   near(below(256))};
        world.computed = true;
    }
    COMMAND(wtex_clear_attachment, OR_NULL(&attachment), OR_NULL(&value));
}

void move_resolve(void) {
    uint32_t mip;
    wtex_attachment target = any_attachment(&mip), source = {ANY(textures)};
    wtex_texture_desc of = wtex_texture_describe(target.texture);
    uint32_t width = of.size.width >> mip, height = of.size.height >> mip;
    const wtex_texture_desc desc = {.size = {width ? width : 1, height ? height : 1},
                                    .format = of.format,
                                    .usage = WTEX_USAGE_RENDER_ATTACHMENT |
                                             (coin() ? WTEX_USAGE_TRANSIENT_ATTACHMENT : 0),
                                    .sample_count = 4};
    wtex_texture *samples = NULL;
    if (below(4) != 3) {
        accepted(wtex_texture_create(world.devices[world.home], &desc, &samples));
        source.texture = samples;
    }
    COMMAND(wtex_resolve_attachment, OR_NULL(&source), OR_NULL(&target));
    wtex_texture_release(samples);
}

void move_generate_mipmaps(void) {
    wtex_texture *texture = ANY(textures);
    world.computed = true;
    if (coin()) {
        COMMAND(wtex_generate_mipmaps, texture);
        return;
    }
    wtex_mipmap_options options = {.weight_by_alpha = coin()};
    options.base_mip_level = near(below(2));
    options.mip_level_count = near(below(4));
    options.base_array_layer = near(below(2));
    options.array_layer_count = near(below(2));
    options.alpha_cutoff = hostile() ? NAN : (float)near(below(3)) / 2;
    options.normals = coin() ? WTEX_NORMALS_NONE : choice(3);
    COMMAND(wtex_generate_mipmaps_with_options, texture, OR_NULL(&options));
}

static wtex_blit_region any_region(void) {
    box part = any_box(ANY(textures), NULL);
    wtex_rect rect = {part.at.origin.x, part.at.origin.y, part.extent.width, part.extent.height};
    return (wtex_blit_region){part.at.texture, part.at.mip_level, part.at.origin.z,
                              coin() ? rect : (wtex_rect){0}, coin()};
}

void move_blit(void) {
    const wtex_blit_region source = any_region(), destination = any_region();
    world.computed = true;
    COMMAND(wtex_blit_texture, OR_NULL(&source), OR_NULL(&destination));
}

void move_copy_canvas(void) {
    box from = any_box(ANY(textures), NULL), to = any_box(ANY(textures), &from);
    const wtex_canvas canvas = {from.at.texture, from.at.mip_level, from.at.origin.z, choice(4),
                                choice(3)};
    const wtex_external_source source = {.canvas = OR_NULL(&canvas),
                                         .origin = {near(from.at.origin.x), near(from.at.origin.y)},
                                         .flip_y = coin()};
    const wtex_external_dest destination = {
        to.at.texture, to.at.mip_level, to.at.origin, to.at.aspect, choice(4), coin(), coin()};
    to.extent.depth_or_array_layers = near(1);
    world.computed = true;
    COMMAND(wtex_copy_canvas_to_texture, OR_NULL(&source), OR_NULL(&destination), to.extent);
}

void move_allow_bindings(void) {
    uint32_t slot = frame_encoder_slot();
    accepted(wtex_encoder_allow_bindings(OR_NULL(world.encoders[slot].handle)));
}

static wtex_commands *finish(uint32_t encoder) {
    uint32_t slot = below(SLOTS);
    accepted(finish_encoder(encoder, REFILL(commands, slot, wtex_commands_release, world.home)));
    return world.commands[slot].handle;
}

void move_finish(void) {
    uint32_t encoder = ANY_SLOT(encoders);
    finish(encoder);
    if (coin())
        create_encoder(encoder);
}

static void submit(uint32_t encoder) {
    if (below(4) == 3) {
        bool null = hostile();
        accepted(wtex_encoder_submit(null ? NULL : world.encoders[encoder].handle));
        if (!null)
            world.encoders[encoder].handle = NULL;
    } else {
        wtex_commands *finished = finish(encoder);
        wtex_commands *list[] = {ANY(commands), ANY(commands), finished};
        size_t count = below(4) == 3 ? below(4) : 1;
        accepted(wtex_submit(any_device(), count, OR_NULL(list + COUNT_OF(list) - count)));
    }
    create_encoder(encoder);
}

void move_submit(void) {
    submit(ANY_SLOT(encoders));
}
