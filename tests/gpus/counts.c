// What everyday work costs on each GPU, beside what Dawn's Vulkan back end records for it.
//
// Dawn (1e975e28f9) has a command for each write or copy, and before it a barrier for each resource
// that it writes or whose usage changes: see CopyFromStagingToBuffer, CopyFromStagingToTextureImpl
// and CommandBuffer::RecordCommands. One more barrier makes the results ready for the next draw,
// as wtex's last one does. It takes each byte through staging and through one copy on the device.
#include "present.h"
#include "trace.h"

#define DISCRETE .type = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU, .hardware = TEST_DISCRETE
#define COUNT 60U
#define SIDE 256U
#define TILE 16U

typedef enum family {
    DESKTOP, // many regions are one draw
    TILING,
    CPU,
    HOPPER
} family;

static const struct {
    gpu shown;
    family is;
} gpus[] = {{{AMD, DISCRETE}, DESKTOP},
            {{AMD}, DESKTOP},
            {{NVIDIA, DISCRETE}, DESKTOP},
            {{INTEL_MESA, .id = 0x9A49, .driver_version = VERSION(23, 0)}, DESKTOP},
            {{ADRENO, .hardware = TEST_PHONE}, TILING},
            {{TURNIP}, TILING},
            {{MALI}, TILING},
            {{POWERVR}, TILING},
            {{MALEOON}, TILING},
            {{.vendor = 0x106B, .subset_lacks = SUBSET_REINTERPRETATION}, TILING}, // MoltenVK
            {{.vendor = 0x1234, DISCRETE}, TILING}, // an unknown one may be
            {{LAVAPIPE}, CPU},
            {{SWIFTSHADER}, CPU},
            {{H100, DISCRETE}, HOPPER}};

typedef struct counts {
    unsigned barriers, commands;
} counts;

static counts traced(void) {
    static const char *const commands[] = {"upload(", "download(", "copy ", "move(",    "inline(",
                                           "fill(",   "zero(",     "draw(", "dispatch("};
    // NVIDIA's driver needs some barriers said twice (WTEX_WEAK_TRANSITIONS). With no work between
    // them they are one wait, and are counted so.
    counts spent = {count_calls("barrier ") + count_calls("transition ") -
                    count_calls("transition barrier ")};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        spent.commands += count_calls(commands[i]);
    return spent;
}

// Submits the work, checks it against Dawn's counts, and starts a new trace.
static void check_counts(wtex_device *device, family is, const char *work, counts dawn,
                         unsigned commands) {
    test_context("%s", work);
    EXPECT_OK(wtex_wait_idle(device));
    const counts spent = traced();
    CHECK_MSG(spent.barriers <= dawn.barriers && spent.commands <= dawn.commands,
              "%u barriers and %u commands, to Dawn's %u and %u", spent.barriers, spent.commands,
              dawn.barriers, dawn.commands);
    CHECK_EQ(spent.commands, commands);
    if (is != HOPPER) { // no byte makes another pass, through scratch, a command or a tile
        CHECK_EQ(wtex_device_stats(device).scratch_bytes, 0);
        CHECK_CALLS("inline(", 0);
        CHECK(is == DESKTOP || !count_calls("pass("));
    }
    trace_forget();
}

static wtex_texture *exposed_texture(wtex_device *device, wtex_format format) {
    wtex_texture *texture =
        TEXTURE(device, .size = {SIDE, SIDE}, format,
                .usage = WTEX_USAGE_COPY_SRC | WTEX_USAGE_COPY_DST | WTEX_USAGE_TEXTURE_BINDING);
    VkImage image;
    EXPECT_OK(wtex_texture_vk_image(texture, &image));
    return texture;
}

static wtex_texture_copy tile_of(wtex_texture *texture, uint32_t i) {
    return (wtex_texture_copy){texture, 0, {i % 8 * 2 * TILE, i / 8 * 2 * TILE}};
}

static void write_box(wtex_device *device, wtex_texture_copy to, uint32_t side) {
    static const uint8_t data[SIDE * SIDE * 4];
    EXPECT_OK(wtex_write_texture(device, &to, data, sizeof data, &(wtex_data_layout){0, side * 4},
                                 (wtex_extent){side, side}));
}

static void start_counting(wtex_device *device) {
    EXPECT_OK(wtex_wait_idle(device));
    trace_forget();
}

TEST_LOOP(texture_transfers_cost_no_more_than_dawns, 3 * COUNT_OF(gpus)) {
    static const wtex_format formats[] = {WTEX_FORMAT_RGBA8_UNORM, WTEX_FORMAT_RGBA8_UNORM_SRGB,
                                          WTEX_FORMAT_BC7_RGBA_UNORM};
    const family is = gpus[_i / 3].is;
    const bool compressed = _i % 3 == 2, patched = compressed && is == HOPPER;
    const bool drawn = !compressed && (is == DESKTOP || (is == HOPPER && _i % 3));
    wtex_device *device = present(gpus[_i / 3].shown);
    wtex_texture *from = exposed_texture(device, formats[_i % 3]);
    wtex_texture *to = exposed_texture(device, formats[_i % 3]);
    start_counting(device);

    write_box(device, tile_of(from, 0), SIDE);
    check_counts(device, is, "a whole write", (counts){2, 1}, 1);
    write_box(device, tile_of(from, 9), TILE);
    check_counts(device, is, "a small write", (counts){2, 1}, 1);
    for (uint32_t i = 0; i < COUNT; i++)
        write_box(device, tile_of(from, i), TILE);
    check_counts(device, is, "many small writes", (counts){COUNT + 1, COUNT}, patched ? 3 : 1);

    RUN(device, wtex_copy_texture_to_texture(encoder, &(wtex_texture_copy){from},
                                             &(wtex_texture_copy){to}, (wtex_extent){SIDE, SIDE}));
    check_counts(device, is, "a whole copy", (counts){3, 1}, 1);
    wtex_encoder *encoder = test_encoder(device);
    for (uint32_t i = 0; i < COUNT; i++) {
        const wtex_texture_copy a = tile_of(from, i * 7 % COUNT), b = tile_of(to, i);
        EXPECT_OK(wtex_copy_texture_to_texture(encoder, &a, &b, (wtex_extent){TILE, TILE}));
    }
    test_submit(device, encoder);
    check_counts(device, is, "many small copies", (counts){COUNT + 2, COUNT}, patched ? 4 : 1);
    CHECK_EQ(wtex_device_stats(device).draw_copies, drawn ? 2 : 0);

    // Dawn also has a barrier before it copies to its buffer, and one before it maps that.
    (void)read_box(device, tile_of(to, 1), (wtex_extent){TILE, TILE}, (size_t)TILE * TILE * 4);
    check_counts(device, is, "a read", (counts){4, 1}, 1);
}

TEST_LOOP(buffer_writes_cost_no_more_than_dawns, COUNT_OF(gpus)) {
    static const uint8_t data[192];
    const wtex_buffer_usage usage = WTEX_BUFFER_USAGE_COPY_DST | WTEX_BUFFER_USAGE_UNIFORM;
    const family is = gpus[_i].is;
    wtex_device *device = present(gpus[_i].shown);
    wtex_texture *texture = exposed_texture(device, WTEX_FORMAT_RGBA8_UNORM_SRGB);
    wtex_buffer *buffers[COUNT + 1];
    for (uint32_t i = 0; i <= COUNT; i++) {
        VkBuffer handle;
        buffers[i] = test_buffer(device, i < COUNT ? sizeof data : (size_t)COUNT * 256, usage);
        EXPECT_OK(wtex_buffer_vk_buffer(buffers[i], &handle));
    }
    start_counting(device);

    write_box(device, tile_of(texture, 9), TILE);
    EXPECT_OK(wtex_write_buffer(device, buffers[0], 0, data, sizeof data));
    check_counts(device, is, "a quiet frame", (counts){3, 2}, 2);
    for (uint32_t i = 0; i < COUNT; i++)
        EXPECT_OK(wtex_write_buffer(device, buffers[i * 7 % COUNT], 0, data, sizeof data));
    check_counts(device, is, "many uniform buffers", (counts){COUNT + 1, COUNT}, 1);
    for (uint32_t i = 0; i < COUNT; i++)
        EXPECT_OK(wtex_write_buffer(device, buffers[COUNT], (uint64_t)i * 256, data, sizeof data));
    check_counts(device, is, "many parts of a buffer", (counts){COUNT + 1, COUNT}, 1);
    CHECK_EQ(wtex_device_stats(device).compute_copies, is == CPU ? 0 : 2);
}
