// Seeded random programs of valid calls, compared with the CPU model.
#include "pick.h"

#define MOST_COMMANDS 12
#define MOST_RECORDINGS 3
#define MOST_READS 3

// A command buffer that is finished but not yet submitted.
typedef struct recording {
    wtex_commands *handle;
    command commands[MOST_COMMANDS];
    uint32_t count;
    bool lost_texture, lost_buffer; // one that it uses was destroyed
} recording;

typedef struct program {
    pool objects;
    recording recordings[MOST_RECORDINGS];
    twin_read *reads[MOST_READS];
} program;

static twin *any_texture(const program *state) {
    return state->objects.textures[pick_below(POOL_TEXTURES)];
}

static twin_buffer *any_buffer(const program *state) {
    return state->objects.buffers[pick_below(POOL_BUFFERS)];
}

// ---- Writes

static bool is_plain_2d(const twin *texture, wtex_usage usage) {
    const wtex_texture_desc *desc = &texture->desc;
    return desc->format == RGBA8 && desc->dimension == WTEX_DIMENSION_2D &&
           desc->sample_count == 1 && (desc->usage & usage);
}

static void write_box(twin *texture) {
    wtex_extent extent;
    place at = pick_box(texture, &extent);
    if (texture->desc.sample_count > 1 || !texture->facts.planes[at.plane].writable)
        return;
    if (is_plain_2d(texture, WTEX_USAGE_RENDER_ATTACHMENT) && one_in(4))
        twin_write_external(at, (wtex_extent){extent.width, extent.height, 1}, one_in(2));
    else if (one_in(6))
        twin_write_in_place(at, extent);
    else
        twin_write_with(at, extent, pick_write_layout(at, extent));
}

static void write_texture(program *state) {
    write_box(any_texture(state));
}

// Runs of writes to one texture are what wtex merges.
static void write_burst(program *state) {
    twin *texture = any_texture(state);
    for (uint32_t count = 2 + pick_below(state->objects.bytes < 64 * KIB ? 40 : 4); count; count--)
        write_box(one_in(8) ? any_texture(state) : texture);
}

static void write_canvas(program *state) {
    command copy;
    if (pick_command(&state->objects, TEXTURE_TO_TEXTURE, &copy) &&
        is_plain_2d(copy.from.texture, WTEX_USAGE_TEXTURE_BINDING) &&
        is_plain_2d(copy.to.texture, WTEX_USAGE_RENDER_ATTACHMENT))
        twin_write_canvas(copy.from, copy.to, (wtex_extent){copy.extent.width, copy.extent.height},
                          one_in(2));
}

// The model has no filter, so the mips are written over. That still shows a fault of order.
static void generate_mipmaps(program *state) {
    twin *texture = any_texture(state);
    const format_facts *facts = &texture->facts;
    if (!facts->channels || facts->kind == KIND_UINT || facts->kind == KIND_SINT ||
        texture->desc.sample_count > 1 || !(texture->desc.usage & WTEX_USAGE_TEXTURE_BINDING))
        return;
    wtex_encoder *encoder = NULL;
    EXPECT_OK(wtex_encoder_create(texture->device, NULL, &encoder));
    wtex_generate_mipmaps(encoder, texture->handle);
    EXPECT_OK(wtex_encoder_submit(encoder));
    for (uint32_t mip = 1; mip < texture->desc.mip_level_count; mip++)
        twin_write((place){texture, mip}, twin_mip_size(texture, mip));
}

static void write_buffer(program *state) {
    twin_buffer *buffer = any_buffer(state);
    for (uint32_t count = 1 + pick_below(4); count; count--) {
        size_t offset = 0;
        size_t size = 0;
        pick_range(buffer->size, &offset, &size);
        twin_buffer_write(buffer, offset, size);
    }
}

// ---- Command buffers

// The same copy between other boxes, which wtex would like to merge with it.
static command repeated(command what) {
    place *ends[] = {&what.from, &what.to};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        if (!ends[i]->texture || !what.extent.width)
            continue;
        uint32_t block = ends[i]->texture->facts.block_width;
        uint32_t room = twin_mip_size(ends[i]->texture, ends[i]->mip).width - what.extent.width;
        ends[i]->origin.x = pick_below(room / block + 1) * block;
    }
    return what;
}

// Overwriting a recording that was never submitted drops it.
static recording *record(program *state) {
    recording *list = &state->recordings[pick_below(MOST_RECORDINGS)];
    wtex_commands_release(list->handle);
    *list = (recording){0};
    size_t mark = test_mark();
    wtex_encoder *encoder = test_encoder(state->objects.device);
    for (uint32_t tries = 1 + pick_below(one_in(2) ? 3 : MOST_COMMANDS); tries; tries--) {
        command *what = &list->commands[list->count];
        if (list->count > 0 && one_in(3))
            *what = repeated(what[-1]);
        else if (!pick_command(&state->objects, pick_kind(), what))
            continue;
        twin_encode(encoder, what);
        list->count++;
    }
    EXPECT_OK(wtex_encoder_finish(encoder, &list->handle));
    test_unwind(mark);
    return list;
}

static void submit_lists(program *state, recording *const *lists, size_t count) {
    wtex_commands *handles[MOST_RECORDINGS] = {0};
    bool lost_texture = false;
    bool lost_buffer = false;
    for (size_t i = 0; i < count; i++) {
        handles[i] = lists[i]->handle;
        lost_texture |= lists[i]->lost_texture;
        lost_buffer |= lists[i]->lost_buffer;
    }
    wtex_status submitted = wtex_submit(state->objects.device, count, handles);
    if (lost_texture || lost_buffer) {
        wtex_rule rule = EXPECT_ERROR(submitted, WTEX_VALIDATION_ERROR)->rule;
        CHECK((lost_texture && rule == WTEX_RULE_TEXTURE_DESTROYED) ||
              (lost_buffer && rule == WTEX_RULE_BUFFER_DESTROYED));
    } else {
        EXPECT_OK(submitted);
    }
    for (size_t i = 0; i < count; i++) {
        for (uint32_t j = 0; submitted == WTEX_OK && j < lists[i]->count; j++)
            twin_apply(&lists[i]->commands[j]);
        wtex_commands_release(lists[i]->handle);
        *lists[i] = (recording){0};
    }
}

static void record_for_later(program *state) {
    record(state);
}

static void record_and_submit(program *state) {
    recording *list = record(state);
    submit_lists(state, &list, 1);
}

static void submit_some(program *state) {
    recording *lists[MOST_RECORDINGS];
    size_t count = 0;
    for (uint32_t i = 0, first = pick_below(MOST_RECORDINGS); i < MOST_RECORDINGS; i++) {
        recording *list = &state->recordings[(first + i) % MOST_RECORDINGS];
        if (list->handle && !one_in(3))
            lists[count++] = list;
    }
    submit_lists(state, lists, count);
}

// ---- Reads

static void read_box(program *state) {
    twin *texture = any_texture(state);
    wtex_extent extent;
    place at = pick_box(texture, &extent);
    if (texture->desc.sample_count > 1 || !texture->facts.planes[at.plane].readable)
        return;
    if (one_in(2)) {
        twin_check_box(at, extent);
        return;
    }
    twin_read **read = &state->reads[pick_below(MOST_READS)];
    if (*read) {
        if (!one_in(8))
            twin_read_check(*read);
        wtex_readback_release((*read)->readback);
        (*read)->readback = NULL;
    }
    *read = twin_read_start(at, extent);
}

static void read_buffer(program *state) {
    twin_buffer_check(any_buffer(state));
}

// ---- Lifetimes

static void note_destroyed(program *state, const twin *texture, const twin_buffer *buffer) {
    for (recording *list = state->recordings; list < state->recordings + MOST_RECORDINGS; list++) {
        for (const command *what = list->commands; what < list->commands + list->count; what++) {
            list->lost_texture |=
                texture && (what->from.texture == texture || what->to.texture == texture);
            list->lost_buffer |=
                buffer && (what->from_buffer == buffer || what->to_buffer == buffer);
        }
    }
}

static void replace_texture(program *state) {
    twin **slot = &state->objects.textures[pick_below(POOL_TEXTURES)];
    if (one_in(2))
        twin_check(*slot);
    wtex_texture_destroy((*slot)->handle);
    note_destroyed(state, *slot, NULL);
    *slot = pick_new_texture(&state->objects);
}

static void replace_buffer(program *state) {
    twin_buffer **slot = &state->objects.buffers[pick_below(POOL_BUFFERS)];
    wtex_buffer_destroy((*slot)->handle);
    note_destroyed(state, NULL, *slot);
    *slot = pick_new_buffer(&state->objects);
}

static void resize(program *state) {
    twin *texture = any_texture(state);
    const wtex_extent old = texture->desc.size;
    wtex_extent size =
        one_in(4) ? old : pick_size(&state->objects, texture->desc.format, texture->desc.dimension);
    twin_resize(texture, size.width, size.height);
    if (size.width != old.width || size.height != old.height)
        note_destroyed(state, texture, NULL);
}

static void expose(program *state) {
    VkImage image = VK_NULL_HANDLE;
    VkBuffer buffer = VK_NULL_HANDLE;
    if (one_in(3))
        EXPECT_OK(wtex_buffer_vk_buffer(any_buffer(state)->handle, &buffer));
    else
        EXPECT_OK(wtex_texture_vk_image(any_texture(state)->handle, &image));
}

static void settle(program *state) {
    if (one_in(2))
        EXPECT_OK(wtex_flush(state->objects.device, NULL));
    else
        EXPECT_OK(wtex_wait_idle(state->objects.device));
    if (one_in(8))
        wtex_device_trim(state->objects.device);
}

// ---- Programs

static void take_step(program *state) {
    static const struct {
        void (*take)(program *state);
        uint32_t percent;
    } steps[] = {{write_texture, 13},
                 {write_canvas, 4},
                 {generate_mipmaps, 1},
                 {write_burst, 8},
                 {write_buffer, 8},
                 {record_for_later, 10},
                 {submit_some, 8},
                 {record_and_submit, 16},
                 {read_box, 14},
                 {read_buffer, 3},
                 {resize, 3},
                 {replace_texture, 4},
                 {replace_buffer, 2},
                 {expose, 2},
                 {settle, 4}};
    uint32_t roll = pick_below(100);
    size_t i = 0;
    for (; roll >= steps[i].percent; i++)
        roll -= steps[i].percent;
    steps[i].take(state);
}

static void drop_recordings(void *state) {
    for (size_t i = 0; i < MOST_RECORDINGS; i++)
        wtex_commands_release(((program *)state)->recordings[i].handle);
}

static void run_program(wtex_device *device, uint32_t number, size_t bytes, uint32_t steps) {
    size_t mark = test_mark();
    program *state = test_alloc(sizeof *state);
    test_defer(drop_recordings, state);
    pool *objects = &state->objects;
    *objects = (pool){device, pick_format(device), bytes};
    for (size_t i = 0; i < POOL_TEXTURES; i++)
        objects->textures[i] = pick_new_texture(objects);
    for (size_t i = 0; i < POOL_BUFFERS; i++)
        objects->buffers[i] = pick_new_buffer(objects);

    for (uint32_t step = 0; step < steps; step++) {
        test_context("program %u, step %u", number, step);
        take_step(state);
    }

    test_context("program %u, at its end", number);
    for (size_t i = 0; i < MOST_READS; i++)
        if (state->reads[i])
            twin_read_check(state->reads[i]);
    for (size_t i = 0; i < POOL_TEXTURES; i++)
        twin_check(objects->textures[i]);
    for (size_t i = 0; i < POOL_BUFFERS; i++)
        twin_buffer_check(objects->buffers[i]);
    test_unwind(mark);
}

TEST_LOOP(small_programs_match_the_model, 10) {
    for (uint32_t i = 0; i < test_scaled(10); i++)
        run_program(test_device(), i, (size_t)16 << pick_below(10), 60);
}

// Transfers of 256 KiB and more take their own route.
TEST_LOOP(medium_programs_match_the_model, 4) {
    for (uint32_t i = 0; i < test_scaled(3); i++)
        run_program(test_device(), i, 300 * KIB + pick_below(400 * KIB), 40);
}

// Transfers of 4 MiB and more are cut into bands.
TEST_LOOP(large_programs_match_the_model, 2) {
    for (uint32_t i = 0; i < test_scaled(1); i++)
        run_program(test_device(), i, 5 * MIB, 25);
}

// Staging that is always full makes writes wait and reuse it at awkward moments.
TEST(programs_match_the_model_with_little_staging) {
    test_setup setup = test_default_setup();
    setup.desc.tuning.staging_cap = 256 * KIB;
    setup.desc.tuning.worker_threads = 3;
    wtex_device *device = test_private_device(&setup);
    for (uint32_t i = 0; i < test_scaled(6); i++)
        run_program(device, i, 16 * KIB << i % 6, 40);
}
