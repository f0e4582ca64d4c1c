#include "guard.h"

typedef struct mapping {
    void *memory;
    size_t size;
} mapping;

static struct {
    void *page;
    size_t size;
    void (*touched)(void);
} guard;

static bool is_guarded(uintptr_t address) {
    return address - (uintptr_t)guard.page < guard.size;
}

static void round_to_pages(size_t page_bytes) {
    guard.size = (guard.size + page_bytes - 1) / page_bytes * page_bytes;
}

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

static void unmap(void *object) {
    VirtualFree(((mapping *)object)->memory, 0, MEM_RELEASE);
}

static void *map(size_t size) {
    return VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

static LONG CALLBACK on_fault(EXCEPTION_POINTERS *fault) {
    const EXCEPTION_RECORD *record = fault->ExceptionRecord;
    if (record->ExceptionCode != EXCEPTION_ACCESS_VIOLATION ||
        !is_guarded(record->ExceptionInformation[1]))
        return EXCEPTION_CONTINUE_SEARCH;
    guard.touched();
    VirtualProtect(guard.page, guard.size, PAGE_READWRITE, &(DWORD){0});
    return EXCEPTION_CONTINUE_EXECUTION;
}

static void remove_handler(void *handler) {
    RemoveVectoredExceptionHandler(handler);
}

static void protect(void) {
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    round_to_pages(system.dwPageSize);
    test_defer(remove_handler, AddVectoredExceptionHandler(1, on_fault));
    CHECK(VirtualProtect(guard.page, guard.size, PAGE_NOACCESS, &(DWORD){0}));
}

#else

#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

static struct sigaction before;

static void unmap(void *object) {
    const mapping *pages = object;
    munmap(pages->memory, pages->size);
}

static void *map(size_t size) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

// NOLINTBEGIN(bugprone-signal-handler, cert-sig30-c): it interrupts nothing but a copy of bytes
static void on_fault(int number, siginfo_t *info, void *context) {
    (void)context;
    if (!is_guarded((uintptr_t)info->si_addr)) {
        sigaction(number, &before, NULL); // a real crash, which now comes again
        return;
    }
    guard.touched();
    mprotect(guard.page, guard.size, PROT_READ | PROT_WRITE);
}
// NOLINTEND(bugprone-signal-handler, cert-sig30-c)

static void remove_handler(void *unused) {
    (void)unused;
    sigaction(SIGSEGV, &before, NULL);
}

static void protect(void) {
    round_to_pages((size_t)sysconf(_SC_PAGESIZE));
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO},
              &before);
    test_defer(remove_handler, NULL);
    CHECK_EQ(mprotect(guard.page, guard.size, PROT_NONE), 0);
}

#endif

uint8_t *test_map_pages(size_t size) {
    mapping *pages = test_alloc(sizeof *pages);
    *pages = (mapping){map(size), size};
    CHECK(pages->memory);
    test_defer(unmap, pages);
    return pages->memory;
}

void test_guard_pages(void *page, size_t size, void (*touched)(void)) {
    guard.page = page;
    guard.size = size;
    guard.touched = touched;
    protect();
}
