// A group of small copies as one instanced draw for each mip and layer that they go to. The draw
// goes through an integer view, so the bytes are exact, and an sRGB image needs no storage usage.
#include "vk/plan/tiles.h"

#include "tile.spv.h"
#include "tile_buffer.spv.h"
#include "tile_image.spv.h"

// Mirrors `Job` in tile_job.glsl.
typedef struct job {
    uint32_t left, top;
    VkExtent2D size;
    uint32_t first_tile, texel_bytes, blue_first, source_is_raw;
} job;

wtex_variant wtex_drawn_copy_shader(VkFormat view_format, bool from_image) {
    static const wtex_vertex_shader vertex = {wtex_spv_tile, sizeof wtex_spv_tile};
    static const wtex_variant fragments[] = {WTEX_SHADER(tile_buffer, false),
                                             WTEX_SHADER(tile_image, false)};
    wtex_variant variant = fragments[from_image];
    variant.vertex = &vertex;
    variant.target = view_format;
    return variant;
}

wtex_variant wtex_drawn_copy_variant(const wtex_op *op) {
    return wtex_drawn_copy_shader(op->to.place.image->drawn, op->kind == WTEX_OP_IMAGE_TO_IMAGE);
}

// The source's view has all of its image, so that cannot be the target too.
static bool can_draw(const wtex_op *op) {
    if (op->kind != WTEX_OP_IMAGE_TO_IMAGE)
        return op->kind == WTEX_OP_BUFFER_TO_IMAGE;
    const wtex_vk_image *from = op->from.place.image;
    return (from->drawn || (from->raw && !wtex_vk_image_is_3d(from))) && !wtex_op_is_within(op);
}

bool wtex_drawn_copy_may_pay(const wtex_context *context, const wtex_op *op, bool among_others) {
    const uint64_t *profile = context->profile;
    // A copy that covers its mip shares its draw with no other.
    bool shares = among_others && !wtex_place_covered(&op->to.place, op->size);
    return can_draw(op) && (shares || profile[WTEX_LEAST_DRAW_COPY_REGIONS] <= 1) &&
           (uint64_t)op->size.width * op->size.height <= profile[WTEX_LARGEST_DRAWN_REGION];
}

// The target's mips and layers from the lowest that a group writes to the highest.
typedef struct reach {
    uint32_t first_mip, mips, first_layer, layers;
} reach;

static reach reach_of(const wtex_plan *plan, const wtex_group *group) {
    uint32_t first_mip = UINT32_MAX, last_mip = 0, first_layer = UINT32_MAX, layer_end = 0;
    const wtex_op *op = NULL;
    WTEX_EACH_OP (plan, group, op) {
        const wtex_place *to = &op->to.place;
        first_mip = WTEX_MIN(first_mip, (uint32_t)to->mip);
        last_mip = WTEX_MAX(last_mip, (uint32_t)to->mip);
        first_layer = WTEX_MIN(first_layer, to->z);
        layer_end = WTEX_MAX(layer_end, to->z + op->size.depth);
    }
    return (reach){first_mip, last_mip + 1 - first_mip, first_layer, layer_end - first_layer};
}

// The draw for the first layer of an operation. Those for its other layers follow.
static wtex_tile_draw *draw_for(wtex_tile_draw *draws, const reach *all, const wtex_op *op) {
    const wtex_place *to = &op->to.place;
    return &draws[(to->mip - all->first_mip) * all->layers + to->z - all->first_layer];
}

// Gives each draw its bounds and its place in the list of tiles, and returns how many have any.
static uint32_t share_out(const wtex_plan *plan, const wtex_group *group, const reach *all,
                          wtex_tile_draw *draws) {
    const uint32_t count = all->mips * all->layers;
    for (uint32_t i = 0; i < count; i++)
        draws[i] = (wtex_tile_draw){.mip = all->first_mip + i / all->layers,
                                    .layer = all->first_layer + i % all->layers,
                                    .left = UINT32_MAX,
                                    .top = UINT32_MAX};
    const wtex_op *op = NULL;
    WTEX_EACH_OP (plan, group, op) {
        const wtex_place *to = &op->to.place;
        wtex_tile_draw *draw = draw_for(draws, all, op);
        for (uint32_t z = 0; z < op->size.depth; z++, draw++) {
            draw->count += wtex_tiles_in_layer(op->size);
            draw->left = WTEX_MIN(draw->left, to->x);
            draw->top = WTEX_MIN(draw->top, to->y);
            draw->right = WTEX_MAX(draw->right, to->x + op->size.width);
            draw->bottom = WTEX_MAX(draw->bottom, to->y + op->size.height);
        }
    }
    uint32_t used = 0;
    for (uint32_t i = 0, first = 0; i < count; i++) {
        used += draws[i].count != 0;
        draws[i].first = first;
        first += draws[i].count;
        draws[i].count = 0; // it grows again as the tiles are written
    }
    return used;
}

static wtex_draw draw_of(const wtex_group *group, const wtex_tile_draw *tiles) {
    wtex_vk_image *image = group->head.to.place.image;
    return (wtex_draw){
        {image, tiles->left, tiles->top, tiles->layer, (uint16_t)tiles->mip, WTEX_PLANE_COLOR},
        {tiles->right - tiles->left, tiles->bottom - tiles->top},
        image->drawn,
        VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
        .instances = tiles->count};
}

static void record(wtex_plan *plan, const wtex_group *group) {
    for (uint32_t i = 0; i < group->draw_count; i++) {
        const wtex_tile_draw *tiles = &plan->tile_draws.at[group->first_draw + i];
        if (!tiles->count)
            continue;
        wtex_draw draw = draw_of(group, tiles);
        job constants = {tiles->left,
                         tiles->top,
                         draw.size,
                         group->first_tile + tiles->first,
                         draw.to.image->format_info->block_bytes,
                         draw.format == VK_FORMAT_B8G8R8A8_UINT,
                         group->head.kind == WTEX_OP_IMAGE_TO_IMAGE &&
                             group->head.from.place.image->raw};
        wtex_record_draw(plan, group, &draw, &constants, sizeof constants);
        plan->stats.draw_copies++;
    }
}

// All of the source, through its integer view.
static wtex_status bind_source(wtex_plan *plan, wtex_bindings *bindings, wtex_vk_image *image) {
    wtex_view_key key = {.type = VK_IMAGE_VIEW_TYPE_2D_ARRAY,
                         .format = image->drawn ? image->drawn
                                                : wtex_raw_format(image->format_info->block_bytes),
                         .usage = VK_IMAGE_USAGE_SAMPLED_BIT,
                         .range = wtex_vk_image_whole(image)};
    return wtex_bind_view(plan, bindings, WTEX_BIND_SOURCE_IMAGE, image, &key,
                          VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
}

static wtex_status prepare_draws(wtex_plan *plan, wtex_group *group, const wtex_tile_sum *sum,
                                 const reach *all) {
    wtex_tile_draw *draws = &plan->tile_draws.at[group->first_draw];
    bool from_image = group->head.kind == WTEX_OP_IMAGE_TO_IMAGE;
    wtex_bindings bindings = {0};
    if (from_image)
        WTEX_TRY(bind_source(plan, &bindings, group->head.from.place.image));
    wtex_tile_list list;
    WTEX_TRY(wtex_tiles_begin(plan, group, sum, &bindings, &list));
    const wtex_op *op = NULL;
    WTEX_EACH_OP (plan, group, op) {
        wtex_tile_draw *draw = draw_for(draws, all, op);
        for (uint32_t z = 0; z < op->size.depth; z++, draw++) {
            wtex_tile *next = (wtex_tile *)list.at + draw->first + draw->count;
            uint32_t mip = from_image ? op->from.place.mip : 0;
            draw->count += (uint32_t)(wtex_tiles_write(op, z, list.base, mip, next) - next);
        }
    }
    for (uint32_t i = 0; i < group->draw_count; i++) {
        wtex_draw draw = draw_of(group, &draws[i]);
        if (draw.instances)
            WTEX_TRY(wtex_prepare_draw(plan, &draw));
    }
    return wtex_tiles_end(plan, group, &bindings, &list);
}

wtex_status wtex_prepare_drawn_copies(wtex_plan *plan, wtex_group *group) {
    const uint64_t *profile = plan->context->profile;
    const wtex_op *head = &group->head;
    if (!can_draw(head) || group->count < profile[WTEX_LEAST_DRAW_COPY_REGIONS])
        return WTEX_OK;
    wtex_variant variant = wtex_drawn_copy_variant(head);
    VkPipeline pipeline = wtex_pipelines_find(&plan->resources->pipelines, &variant);
    wtex_tile_sum sum = wtex_tiles_add_up(plan, group);
    uint64_t texels = sum.bytes / head->to.place.image->format_info->block_bytes;
    if (!pipeline || !wtex_tiles_fit(&sum) ||
        texels / WTEX_MAX(sum.regions, 1) > profile[WTEX_LARGEST_DRAWN_REGION])
        return WTEX_OK;
    reach all = reach_of(plan, group);
    uint32_t count = all.mips * all.layers;
    if (!WTEX_RESERVE(plan->allocator, plan->tile_draws, count))
        return wtex_no_memory();
    uint32_t used = share_out(plan, group, &all, &plan->tile_draws.at[plan->tile_draws.count]);
    if (sum.regions < used * profile[WTEX_LEAST_DRAW_COPY_REGIONS])
        return WTEX_OK;
    group->pipeline = pipeline;
    group->draws = true;
    group->record = record;
    group->first_draw = (uint32_t)plan->tile_draws.count;
    group->draw_count = count;
    plan->tile_draws.count += count;
    return prepare_draws(plan, group, &sum, &all);
}
