// The test harness: main(), cases, skips, checks, seeded data, and validated test devices.
//
// Cases run in one process, in file order, and share a device. A case fails on a failed check, on a
// wtex error that it did not expect, and on any warning or error of the Vulkan validation layer.
// Checks and skips leave the case at once, so use them only on the thread that runs it.
// docs/testing.md lists the environment variables that choose the mode.
#ifndef WTEX_TESTS_HARNESS_H
#define WTEX_TESTS_HARNESS_H

#include "base/compiler.h"

#include <check.h>
#include <wtex/vulkan.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define TEST_PRINTF(index) WTEX_PRINTF(index)

// ---- Cases

// Defines and registers a case: `TEST(name) { ... }`. Its file's name, without ".c", is its Check
// suite and `name` its Check case, so CK_RUN_SUITE and CK_RUN_CASE select them.
#define TEST(name) TEST_LOOP(name, 1)

// The same, run and counted once for each `int _i` from 0 to `count` - 1.
#define TEST_LOOP(name, count)                                                                     \
    static void name(int _i);                                                                      \
    __attribute__((constructor)) static void name##_register(void) {                               \
        test_register(__FILE__, __LINE__, #name, name, (int)(count));                              \
    }                                                                                              \
    static void name(__attribute__((unused)) int _i)

// Ends the case as skipped, and says why.
_Noreturn void test_skip(const char *format, ...) TEST_PRINTF(1);

// Says what the case is working on, such as a format or a seed. A failure's message starts with it.
void test_context(const char *format, ...) TEST_PRINTF(1);

// Calls `cleanup(object)` when the case ends, however it ends, last first.
void test_defer(void (*cleanup)(void *object), void *object);

// The path of a file in the folder of the test program, so that a build can be moved.
char *test_beside_program(const char *name);

// For loops: test_unwind runs now the cleanups that were deferred since test_mark.
size_t test_mark(void);
void test_unwind(size_t mark);

// Zeroed memory of exactly this size, freed when the case ends.
void *test_alloc(size_t size);

// ---- Checks. Unlike ck_assert, which also works, they cost nothing when they pass.

#define FAIL(...) test_fail(__FILE__, __LINE__, __VA_ARGS__)
#define CHECK_MSG(condition, ...) ((condition) ? (void)0 : FAIL(__VA_ARGS__))
#define CHECK(condition) CHECK_MSG(condition, "%s is false", #condition)

// Two integers are equal.
#define CHECK_EQ(got, want)                                                                        \
    test_check_equal(__FILE__, __LINE__, #got, (uint64_t)(got), (uint64_t)(want))

// Two runs of bytes are equal. A failure gives the first difference and how many there are.
#define CHECK_BYTES(got, want, size) test_check_bytes(__FILE__, __LINE__, got, want, size)

// `call` returns WTEX_OK, and no error is waiting to be taken.
#define EXPECT_OK(call) test_expect_ok(__FILE__, __LINE__, #call, call)

// `call` fails, and raises exactly one uncaptured error, with this rule and the status returned.
// Takes the error, and gives it as a `const wtex_error *` that lasts until the next is taken.
#define EXPECT_RULE(call, rule) test_expect_rule(__FILE__, __LINE__, #call, call, rule)

// The same for an error that is known by its status, such as WTEX_OUT_OF_MEMORY.
#define EXPECT_ERROR(call, status) test_expect_error(__FILE__, __LINE__, #call, call, status)

// `call`, a command of `encoder`, is refused and raises nothing; finishing then raises `rule`.
#define EXPECT_RULE_AT_FINISH(encoder, call, rule)                                                 \
    test_expect_rule_at_finish(__FILE__, __LINE__, #call, call, encoder, rule)

// ---- Errors and messages. Any that is left when the case ends fails it.

// The error callback of test devices. Thread-safe; `user` is ignored.
void test_on_error(void *user, const wtex_error *error);

// Takes the oldest uncaptured error into `error` (optional). False if there is none.
bool test_take_error(wtex_error *error);

// Takes the validation layer's messages that contain `text`, and says how many there were.
unsigned test_take_vulkan_messages(const char *text);

// ---- Seeded data

// A random number generator. Any value is a good seed, and each thread may have its own.
typedef struct test_rng {
    uint64_t state;
} test_rng;

// The case's generator, seeded from WTEX_TEST_SEED, the case's name and `_i`.
test_rng *test_random(void);

// The next 64 bits, a number below `limit` (not 0), and `size` bytes.
uint64_t test_rng_next(test_rng *rng);
uint32_t test_rng_below(test_rng *rng, uint32_t limit);
void test_rng_fill(test_rng *rng, void *data, size_t size);

// test_alloc, filled from the case's generator.
uint8_t *test_random_bytes(size_t size);

// `count` times WTEX_TEST_SCALE, and at least 1: the rounds of a randomised case.
uint32_t test_scaled(uint32_t count);

// `count`, or WTEX_TEST_REPEATS if that is less: for a loop that is too long under an emulator.
uint32_t test_repeats(uint32_t count);

// ---- Devices. Their memory is dirtied when it is allocated.

// How a test device comes to be.
typedef enum test_origin {
    TEST_CREATED,  // wtex_device_create_with_loader
    TEST_IMPORTED, // with all wishes, any transfer queue and synchronization2, and lock callbacks
    TEST_BASELINE  // imported; Vulkan 1.2, no extension, no features but the compression ones
} test_origin;

// Hardware that the harness can present in place of the driver's, as a set of bits.
enum {
    TEST_NON_COHERENT = 1 << 0, // with a large atom; a missed flush or invalidate gives wrong bytes
    TEST_UNCACHED = 1 << 1,     // no cached host memory
    TEST_NO_S8 = 1 << 2,
    TEST_NO_D24 = 1 << 3,
    TEST_NO_D32S8 = 1 << 4,
    TEST_ALIGNED = 1 << 5,    // large optimal copy alignments
    TEST_SMALL_HEAP = 1 << 6, // TEST_SMALL_HEAP_BYTES in each heap
    TEST_DISCRETE = 1 << 7,   // a discrete GPU, whose own memory the host cannot map
    TEST_HOPPER = 1 << 8,     // an H100's ids, for which wtex has paths and workarounds
    TEST_INTEGRATED = 1 << 9, // an integrated GPU, whose fastest memory the host does not cache
    TEST_PHONE = 1 << 10, // Vulkan 1.1 with its least workgroups, a tiler's memory, an Adreno's ids
    // A second family that only copies, where the driver has one family. Its granularity is one
    // block, 16x16x8 blocks, or whole mips.
    TEST_TRANSFER_QUEUE = 1 << 11,
    TEST_COARSE_QUEUE = 1 << 12,
    TEST_WHOLE_MIP_QUEUE = 1 << 13,
    TEST_RESIZABLE_BAR = 1 << 14 // with TEST_DISCRETE: the host can write all of its memory
};
#define TEST_SMALL_HEAP_BYTES (512U << 20)

// All that makes a test device. Without `desc.on_error`, errors go to test_on_error.
typedef struct test_setup {
    wtex_device_desc desc;
    test_origin origin;
    uint32_t hardware;
} test_setup;

// The suite's mode, from the environment, with every feature as an optional one.
test_setup test_default_setup(void);

// The shared device, made from test_default_setup. Do not destroy it, or leave a scope open on it.
wtex_device *test_device(void);

// A device of the case's own, released when it ends. Start from test_default_setup. These are slow
// to make on a GPU, so prefer the shared one.
wtex_device *test_private_device(const test_setup *setup);

// The two halves of test_private_device, for a case in which creation may fail or that releases the
// device early. Close every device that opened; closing NULL does nothing.
wtex_status test_device_open(const test_setup *setup, wtex_device **device, wtex_error *error);
void test_device_close(wtex_device *device);

// The feature that a format needs, or 0.
wtex_features test_format_features(wtex_format format);

// Skip the case unless the device has these features, or the feature that this format needs.
void test_require_features(wtex_device *device, wtex_features features);
void test_require_format(wtex_device *device, wtex_format format);

// Objects that must be created without error, and are released when the case ends.
wtex_texture *test_texture(wtex_device *device, const wtex_texture_desc *desc);
wtex_view *test_view(wtex_texture *texture, const wtex_view_desc *desc);
wtex_buffer *test_buffer(wtex_device *device, uint64_t size, wtex_buffer_usage usage);
wtex_encoder *test_encoder(wtex_device *device);

// Finishes an encoder without error. The commands are released when the case ends.
wtex_commands *test_finish(wtex_encoder *encoder);

// Finishes an encoder and submits its commands, without error.
void test_submit(wtex_device *device, wtex_encoder *encoder);

// For test_defer, with an object that a case has made itself.
void test_release_texture(void *object);
void test_release_view(void *object);
void test_release_buffer(void *object);
void test_release_encoder(void *object);
void test_release_commands(void *object);
void test_release_readback(void *object);
void test_release_reservation(void *object);
void test_release_device(void *object);

// The queue of a family that the hardware presents; VK_NULL_HANDLE for VK_QUEUE_FAMILY_IGNORED.
VkQueue test_transfer_queue(const wtex_vulkan_handles *handles, uint32_t family);

// Holds up the device's queue, so that work submitted from now on stays pending until
// test_queue_resume (which any thread may call) or the end of the case. One at a time. Resume it
// before waiting on it, and do not destroy the device before the case ends.
void test_queue_pause(wtex_device *device);
void test_queue_resume(void);

// ---- Vulkan
//
// Tests link the Vulkan loader, so they may call it directly on wtex_device_vulkan's handles. Such
// calls are validated, but see neither intercepts nor the presented hardware.

// The entry point that test devices use. Any instance made through it gets the validation layer
// and VK_EXT_debug_utils; to add the layer's checks to a program's own instance, create and destroy
// it through this.
VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL test_get_instance_proc_addr(VkInstance instance,
                                                                     const char *name);

// Whether the validation layer is on. It is, unless WTEX_TEST_VALIDATION=off.
bool test_validation_enabled(void);

// Whether it is on without being asked for, or even listed: WTEX_TEST_VALIDATION=imposed.
bool test_validation_is_imposed(void);

// Puts `replacement` in front of a Vulkan command, for the private devices that the case makes from
// now on. It carries on with `TEST_NEXT(vkName)(...)`.
#define TEST_INTERCEPT(name, replacement)                                                          \
    test_intercept(#name, (PFN_vkVoidFunction)(PFN_##name){replacement})
#define TEST_NEXT(name) ((PFN_##name)test_next(#name))

// ---- What the macros call

void test_register(const char *file, int line, const char *name, void (*body)(int), int count);
_Noreturn void test_fail(const char *file, int line, const char *format, ...) TEST_PRINTF(3);
void test_check_equal(const char *file, int line, const char *text, uint64_t got, uint64_t want);
void test_check_bytes(const char *file, int line, const void *got, const void *want, size_t size);
void test_expect_ok(const char *file, int line, const char *call, wtex_status got);
const wtex_error *test_expect_rule(const char *file, int line, const char *call, wtex_status got,
                                   wtex_rule rule);
const wtex_error *test_expect_error(const char *file, int line, const char *call, wtex_status got,
                                    wtex_status want);
const wtex_error *test_expect_rule_at_finish(const char *file, int line, const char *call,
                                             wtex_status got, wtex_encoder *encoder,
                                             wtex_rule rule);
void test_intercept(const char *name, PFN_vkVoidFunction replacement);
PFN_vkVoidFunction test_next(const char *name);

#endif
