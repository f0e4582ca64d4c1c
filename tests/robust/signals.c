// A fault in the caller's memory must reach the application's handler on a worker too: garbage
// collectors and emulators make pages writable that way.
#include "common.h"
#include "support/guard.h"

#ifdef _WIN32
TEST(a_fault_on_a_worker_reaches_the_handler) {
    test_skip("Windows has no signal masks");
}
#else
#include <pthread.h>
#include <time.h>

#define SIDE 1024U
#define BYTES ((size_t)SIDE * SIDE * 4)

static pthread_t caller;
static atomic_bool worker_faulted;

static void on_fault(void) {
    if (!pthread_equal(pthread_self(), caller))
        worker_faulted = true;
    // The caller lets a worker be first. It gives up after two minutes, and the case then fails.
    for (int i = 0; i < 120000 && !worker_faulted; i++)
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
}

TEST(a_fault_on_a_worker_reaches_the_handler) {
    test_setup setup = setup_for(PLAIN);
    wtex_device *device = test_private_device(&setup);
    wtex_texture *texture = test_texture(device, RGBA8({SIDE, SIDE}));
    const uint8_t *texels = test_random_bytes(BYTES);
    EXPECT_OK(write_box(device, AT(texture), (wtex_extent){SIDE, SIDE}, texels));
    uint8_t *memory = test_map_pages(BYTES);
    caller = pthread_self();
    test_guard_pages(memory, BYTES, on_fault);
    EXPECT_OK(wtex_texture_read(texture, memory, BYTES));
    CHECK(worker_faulted);
    CHECK_BYTES(memory, texels, BYTES);
}
#endif
