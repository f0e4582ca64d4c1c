#include "image/meter.h"

#include <stdatomic.h>

// Not thread-local, because MinGW makes such a variable with malloc.
static _Atomic uint64_t allocated, inflated;

// The linker's --wrap sends the program's own calls here, but not those of shared libraries.
// NOLINTBEGIN(bugprone-reserved-identifier): the linker gives the names
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size);
void *__wrap_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *memory, size_t size);

void *__wrap_malloc(size_t size) {
    allocated += size;
    return __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size) {
    allocated += (uint64_t)count * size;
    return __real_calloc(count, size);
}

void *__wrap_realloc(void *memory, size_t size) {
    allocated += size;
    return __real_realloc(memory, size);
}
// NOLINTEND(bugprone-reserved-identifier)

#ifdef __ELF__
#include <dlfcn.h>
#include <string.h>
#include <zlib.h>

// On ELF systems a program's function takes the place of a shared library's, for libpng too.
int inflate(z_streamp strm, int flush) {
    static _Thread_local int (*real)(z_streamp, int);
    if (!real) {
        void *found = dlsym(RTLD_NEXT, "inflate");
        memcpy(&real, &found, sizeof real);
    }
    uInt room = strm->avail_out;
    int result = real(strm, flush);
    inflated += room - strm->avail_out;
    return result;
}

void need_inflate_count(void) {}
#else
void need_inflate_count(void) {
    test_skip("only an ELF program can see libpng's calls to zlib");
}
#endif

cost measure(blob file) {
    wtex_pixels pixels;
    allocated = inflated = 0;
    wtex_status status = wtex_image_decode(file.data, file.size, NULL, &pixels, NULL);
    wtex_image_free(&pixels);
    return (cost){status, allocated, inflated};
}

void expect_cheap_refusal(blob file, const char *words) {
    expect_refused(file, words);
    CHECK(measure(file).allocated < SMALL_COST);
}
