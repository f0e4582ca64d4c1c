// Runs wtex.hpp on a device. Its allocator shows a handle that is released too late or never.
#include <wtex/wtex.hpp>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <type_traits>

static_assert(std::is_nothrow_copy_constructible_v<wtex::Texture>);
static_assert(std::is_nothrow_move_assignable_v<wtex::Encoder>);
static_assert(!std::is_copy_constructible_v<wtex::Encoder>);
static_assert(!std::is_convertible_v<wtex::Texture, wtex_texture *>, "a temporary would dangle");
static_assert(sizeof(wtex::Texture) == sizeof(wtex_texture *));

namespace {

int failures, errors;
std::atomic<int> allocations;

#define CHECK(condition) check(condition, __LINE__, #condition)
void check(bool holds, int line, const char *text) {
    if (!holds) {
        std::printf("line %d: %s is false\n", line, text);
        failures++;
    }
}

wtex::Texture create(wtex_device *device, uint32_t side, wtex_status *status = nullptr) {
    wtex_texture_desc desc{};
    desc.size = {side, side};
    desc.format = WTEX_FORMAT_RGBA8_UNORM;
    desc.mip_level_count = wtex_full_mip_count(WTEX_DIMENSION_2D, desc.size);
    desc.usage = wtex::default_usage(device, desc);
    return wtex::texture_create(device, desc, {0, 0, VK_IMAGE_LAYOUT_GENERAL}, status);
}

void handles_own_their_objects(wtex_device *device) {
    wtex::Texture first = create(device, 4), second = first;
    CHECK(first.get() == second.get());
    CHECK(wtex_texture_vk_layout(second) == VK_IMAGE_LAYOUT_GENERAL);
    first = create(device, 2);
    const wtex::Texture &same = second;
    second = same;
    CHECK(wtex_texture_width(second) == 4 && wtex_device_stats(device).images == 2);
    second = std::move(first);
    CHECK(wtex_texture_width(second) == 2 && wtex_device_stats(device).images == 1);
    second.reset();
    CHECK(!second && wtex_device_stats(device).images == 0);

    wtex_status status = WTEX_OK;
    wtex::Texture invalid = create(device, 0, &status);
    CHECK(invalid && status == WTEX_VALIDATION_ERROR && errors-- == 1);
}

void arguments_reach_their_calls(wtex_device *device) {
    const uint8_t texels[16] = {40, 0, 0, 255, 80, 0, 0, 255, 120, 0, 0, 255, 160, 0, 0, 255};
    wtex::Texture source = create(device, 2), target = create(device, 2);
    wtex::write_texture(device, {source}, texels, sizeof texels, {0, 8}, {2, 2});
    wtex::Encoder encoder = wtex::encoder_create(device, "mips");
    wtex::generate_mipmaps(encoder, source);
    wtex::clear_attachment(
        encoder, {nullptr, wtex::view_create(target, {nullptr, {}, {}, 0, {}, 0, 1}).get()},
        {{0, 1, 0, 1}});
    wtex::blit_texture(encoder, {source, 1}, {target, 0, 0, {1, 0, 1, 1}});
    CHECK(wtex::encoder_submit(std::move(encoder)) == WTEX_OK);

    void *staged = nullptr;
    wtex::Reservation write =
        wtex::reserve_write(device, {target, 0, {0, 1}}, {1, 1}, WTEX_FOREVER, &staged);
    std::memset(staged, 7, 4);
    wtex_reservation_commit(write);
    encoder = wtex::encoder_create(device);
    wtex::copy_texture_to_texture(encoder, {source}, {target, 0, {1, 1}}, {1, 1});
    wtex::Commands commands = wtex::encoder_finish(encoder);
    CHECK(wtex::submit(device, commands) == WTEX_OK);

    const uint8_t want[16] = {0, 255, 0, 255, 100, 0, 0, 255, 7, 7, 7, 7, 40, 0, 0, 255};
    uint8_t found[16] = {};
    wtex::Readback read = wtex::texture_read_async(target);
    wtex_readback_wait(read, found, sizeof found);
    CHECK(std::memcmp(found, want, sizeof want) == 0);

    wtex::Frame frame = wtex::frame_begin(device); // it ends with this scope
    CHECK(frame && wtex::texture_vk_view(target) != VK_NULL_HANDLE);
}

#if HAS_IMAGE
void files_give_what_they_own(wtex_device *device) {
    const uint8_t tga[] = {0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 24, 0, 1, 2, 3};
    wtex::Image image = wtex::image_decode(tga, sizeof tga), kept;
    kept = std::move(image);
    CHECK(kept.width == 1 && *static_cast<const uint8_t *>(kept.data) == 3);
    wtex::Texture loaded = wtex::texture_load(device, {nullptr, tga, sizeof tga});
    CHECK(wtex_texture_width(loaded) == 1);
    wtex_error error;
    kept = wtex::image_load("no such file", {}, &error);
    CHECK(!kept.data && error.status == WTEX_OPERATION_ERROR);
}
#endif

} // namespace

int main() {
    wtex_device_desc desc{};
    desc.on_error = [](void *, const wtex_error *error) {
        std::puts(error->message);
        errors++;
    };
    desc.allocator.allocate = [](void *, size_t size) { return allocations++, std::malloc(size); };
    desc.allocator.free = [](void *, void *memory) { allocations--, std::free(memory); };
    wtex::Device device = wtex::device_create(desc), shared = device;
    if (!device)
        return EXIT_FAILURE;
    device.reset();
    handles_own_their_objects(shared);
    arguments_reach_their_calls(shared);
#if HAS_IMAGE
    files_give_what_they_own(shared);
#endif
    shared.reset();
    CHECK(allocations == 0 && errors == 0);
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
