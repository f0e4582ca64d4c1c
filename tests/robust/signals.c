// A fault in the caller's memory must reach the application's handler on a worker too: garbage
// collectors and emulators make pages writable that way.
#include "common.h"

#ifdef _WIN32
TEST(a_fault_on_a_worker_reaches_the_handler) {
    test_skip("Windows has no signal masks");
}
#else
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <time.h>

#define SIDE 1024U
#define BYTES ((size_t)SIDE * SIDE * 4)

static uint8_t *memory;
static pthread_t caller;
static atomic_bool worker_faulted;
static struct sigaction before;

// NOLINTBEGIN(bugprone-signal-handler, cert-sig30-c): it interrupts nothing but a copy of bytes
static void on_fault(int number, siginfo_t *info, void *context) {
    (void)context;
    if ((uintptr_t)info->si_addr - (uintptr_t)memory >= BYTES) {
        sigaction(number, &before, NULL); // a real crash, which now comes again
        return;
    }
    if (!pthread_equal(pthread_self(), caller))
        worker_faulted = true;
    // The caller lets a worker be first. It gives up after two minutes, and the case then fails.
    for (int i = 0; i < 120000 && !worker_faulted; i++)
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    mprotect(memory, BYTES, PROT_READ | PROT_WRITE);
}
// NOLINTEND(bugprone-signal-handler, cert-sig30-c)

static void remove_handler(void *unused) {
    (void)unused;
    sigaction(SIGSEGV, &before, NULL);
    munmap(memory, BYTES);
}

TEST(a_fault_on_a_worker_reaches_the_handler) {
    test_setup setup = setup_for(PLAIN);
    wtex_device *device = test_private_device(&setup);
    wtex_texture *texture = test_texture(device, RGBA8({SIDE, SIDE}));
    const uint8_t *texels = test_random_bytes(BYTES);
    EXPECT_OK(write_box(device, AT(texture), (wtex_extent){SIDE, SIDE}, texels));
    memory = mmap(NULL, BYTES, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(memory != MAP_FAILED);
    caller = pthread_self();
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO},
              &before);
    test_defer(remove_handler, NULL);
    EXPECT_OK(wtex_texture_read(texture, memory, BYTES));
    CHECK(worker_faulted);
    CHECK_BYTES(memory, texels, BYTES);
}
#endif
