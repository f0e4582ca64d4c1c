// What a load allocates, and what it does when that fails. The linker sends malloc and calloc here.
#include "load/loading.h"

#include <string.h>

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__wrap_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);

// Not thread-local, because MinGW makes such a variable with malloc.
static _Atomic size_t largest, refused_size;

static bool allow(size_t size) {
    largest = size > largest ? size : largest;
    return !size || size != refused_size;
}

void *__wrap_malloc(size_t size) {
    return allow(size) ? __real_malloc(size) : NULL;
}

void *__wrap_calloc(size_t count, size_t size) {
    return allow(count * size) ? __real_calloc(count, size) : NULL;
}
// NOLINTEND(bugprone-reserved-identifier)

TEST(a_size_that_is_only_claimed_allocates_nothing) {
    blob texels = random_blob(3000);
    blob plain = make_ktx2((ktx2_spec){VK_FORMAT_R8G8B8_SRGB, 8192, 8192, .levels = {texels}});
    put_little(plain.data + 88, 8192 * 8192 * 3, 4);
    // A frame that states no size, with one block that repeats a byte.
    blob unsized = make_ktx2((ktx2_spec){VK_FORMAT_R8_UNORM, 8192, 8192,
                                         .levels = {TEXT("\x28\xB5\x2F\xFD\0\x58\x03\0\x10\7")}});
    put_little(unsized.data + 44, 2, 4);
    const blob files[] = {
        plain, unsized,
        make_ktx2((ktx2_spec){VK_FORMAT_R8_UNORM, 8192, 8192, .levels = {texels}, true}),
        make_dds((dds_spec){8192, 8192, 0, 14, texels, .dxgi = 6}),
        make_dds((dds_spec){1024, 1024, 0, 0, texels, .dxgi = 28, .array_size = 256})};
    uint64_t images = wtex_device_stats(test_device()).images;
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        test_context("file %zu", i);
        largest = 0;
        expect_refusal(files[i], (wtex_load_desc){0}, WTEX_OPERATION_ERROR,
                       i == 1 || i == 2 ? "too short" : "truncated");
        CHECK(largest > 0 && largest < 65536);
        CHECK(wtex_device_stats(test_device()).images <= images);
    }
}

TEST(a_plain_container_is_not_copied_on_its_way) {
    blob file = make_dds((dds_spec){512, 512, 0, 1, random_blob(1 << 20), .dxgi = 30});
    load(file, (wtex_load_desc){0});
    largest = 0;
    load(file, (wtex_load_desc){0});
    CHECK(largest < 1 << 19);
}

static void stop_refusing(void *unused) {
    (void)unused;
    refused_size = 0;
}

TEST(each_buffer_of_texels_may_be_refused) {
    const size_t count = (size_t)101 * 103;
    blob ktx2 = make_ktx2(
        (ktx2_spec){VK_FORMAT_R8G8B8_SRGB, 101, 103, .levels = {random_blob(count * 3)}, true});
    blob png = make_png((png_spec){101, 103, 4, .pixels = test_alloc(count * 4)});
    test_device();
    test_defer(stop_refusing, NULL);
    // Distances to an opaque pixel, the inflated level, and the widened one.
    for (size_t bytes = 2; bytes <= 4; bytes++) {
        refused_size = count * bytes;
        expect_refusal(bytes == 2 ? png : ktx2, (wtex_load_desc){0}, WTEX_OUT_OF_MEMORY,
                       "out of memory");
        refused_size = 0;
        load(bytes == 2 ? png : ktx2, (wtex_load_desc){0});
    }
    refused_size = count * 2;
    expect_refusal(png, (wtex_load_desc){.files = &(wtex_file){NULL, png.data, png.size}, 1},
                   WTEX_OUT_OF_MEMORY, "files[0]: ");
}
