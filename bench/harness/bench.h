// Points and runs. A point is a named workload with its parameters; a run is one measurement of it.
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#include "harness/backend.h"

#define BENCH_COUNT(array) (sizeof(array) / sizeof *(array))

// The usage of every texture, unless its workload needs more.
#define BENCH_USAGE (WTEX_USAGE_COPY_SRC | WTEX_USAGE_COPY_DST | WTEX_USAGE_TEXTURE_BINDING)

// One end of a transfer.
typedef enum bench_end {
    BENCH_TEXTURE = 0,
    BENCH_MEMORY,
    BENCH_BUFFER,
    BENCH_VIDEO
} bench_end;

// Where a batch of small transfers lands.
typedef enum bench_order {
    BENCH_GRID = 0, // side by side
    BENCH_RANDOM,   // anywhere, in sizes up to `part`
    BENCH_PILED     // likewise, within a corner four parts wide, so that most overlap
} bench_order;

// The shape of a point's work. Each workload reads the fields that it needs.
typedef struct bench_params {
    wtex_format format; // default rgba8unorm
    wtex_extent size;   // of each texture
    wtex_dimension dimension;
    bool mips;
    uint32_t textures;   // used in turn; default 1
    uint32_t bystanders; // live textures that the work does not touch
    uint32_t calls;      // in one sample; default `textures`
    wtex_extent part;    // that each call covers; default `size`
    bench_order order;
    bench_end from, to;
    uint32_t padding;  // bytes after each row of a source in memory
    uint32_t misalign; // bytes before its first row
    bool cold;         // it is not in the CPU's cache
    bool expose_at_once;
    wtex_read_as as;
    bool polled;
    uint32_t buffers, buffer_bytes; // that each frame writes
    bool waited;                    // each frame, before the next begins
    wtex_channels channels;
    wtex_channel_type type;
    wtex_video_format video;
    bool flip_premultiply;
    bool display_p3;
    uint32_t variant;                   // the workload's own choice
    const struct bench_workload *inner; // the workload that this one wraps
} bench_params;

// What a run owns. All of it is freed when the run ends.
typedef struct bench_run {
    bench_params params; // with defaults filled in
    void *state;         // the workload's own
    const char *skipped; // set by `setup` if this device or backend cannot do the work
    bench_texture *textures;
    size_t texture_count;
    void *buffers[2];
    void *allocations[8];
} bench_run;

// One kind of work, written once for every backend. Work that moves no bytes has only `sample`.
typedef struct bench_workload {
    void (*setup)(bench_run *run);
    uint32_t (*sample)(bench_run *run); // timed until the GPU is done; gives the operations made
    bool (*check)(bench_run *run);      // whether the bytes are right after the samples
    void (*teardown)(bench_run *run);   // optional; not called after a skip
    bool once;                          // one sample, with no warm-up
    bool own_waits; // it waits in the same way on every backend, so no baseline may poll instead
} bench_workload;

// The ratio of a point that is 10% behind its baseline.
#define BENCH_LEVEL (1 / 1.1)

// What a point should reach. A ratio is the fastest baseline's time over wtex's, and 0 sets none.
typedef struct bench_target {
    double gpu;
    double lavapipe;
    double lavapipe_exposed; // default `lavapipe`
    double gpu_us;           // the longest that an operation may take on a GPU
    double gpu_cpu_us;       // and the most CPU time
    const char *against;     // the baseline is this other point of wtex's, and not another backend
} bench_target;

// A measurement that the driver can ask for by name.
typedef struct bench_point {
    const char *suite;
    char name[64];
    const bench_workload *workload;
    bench_params params;
    bench_target target;
} bench_point;

// Registers a point under a name made as by printf.
__attribute__((format(printf, 4, 5))) void bench_add(const char *suite,
                                                     const bench_workload *workload,
                                                     bench_params params, const char *name, ...);

// Gives the point that was added last its target.
void bench_aim(bench_target target);

// The three steps of measuring a point, which note their figures. Only the second is timed, so the
// others may overlap with another backend's. A run takes fewer samples once it has used `cap_us`.
void bench_prepare(const bench_point *point, double cap_us);
void bench_time(void);
void bench_conclude(bool check);

// Prints a figure as the next member of the answer's JSON object.
void bench_note(const char *key, double value);

// Prints the message and ends the process.
__attribute__((format(printf, 1, 2))) _Noreturn void bench_fail(const char *message, ...);

// A monotonic clock, in microseconds.
double bench_now(void);

// What the main thread does between these is left out of the sample's time and CPU time.
void bench_pause(void);
void bench_resume(void);

// Sorts numbers. The second also gives their median.
void bench_sort(double *values, size_t count);
double bench_median(double *values, size_t count);

// Sets a run up, and frees it.
void bench_run_begin(bench_run *run, const bench_workload *workload, bench_params params);
void bench_run_end(bench_run *run, const bench_workload *workload);

// Zeroed memory that lasts as long as the run.
void *bench_allocate(bench_run *run, size_t size);

// The first `size` bytes of one fixed, incompressible sequence. Only for the main thread.
const uint8_t *bench_noise(size_t size);

// Noise for a whole texture. Each of the `calls` starts at its own offset, so that a check sees
// whether the last one landed.
const uint8_t *bench_source_of_call(const bench_params *p, size_t call);

// The next number of the sequence that `*state` seeds.
uint64_t bench_random(uint64_t *state);

// The same, from `least` to `greatest`.
uint32_t bench_between(uint64_t *seed, uint32_t least, uint32_t greatest);

// The description of the run's textures.
wtex_texture_desc bench_describe(const bench_params *params, wtex_usage usage);

// Creates the run's long-lived textures, exposed if that is being measured. Call it once.
void bench_create_textures(bench_run *run, size_t count, const wtex_texture_desc *desc);

// In its place: a source like the run's and a target of this format and size, both attachments.
// The target is not exposed.
void bench_create_pair(bench_run *run, wtex_format format, wtex_extent size);

// A box of blocks in memory.
typedef struct bench_box {
    size_t row_bytes; // of texels in one row
    size_t pitch;     // from one row to the next
    size_t rows;      // in one layer
    size_t layers;
} bench_box;

// The bytes of an extent with no padding.
size_t bench_bytes_of(wtex_format format, wtex_extent extent);

// The tight box that holds an extent, the bytes from a box's start to its end, and its layout.
bench_box bench_box_of(wtex_format format, wtex_extent extent);
size_t bench_box_size(bench_box box);
wtex_data_layout bench_box_layout(bench_box box, size_t offset);

// The offset of a texel in a box.
size_t bench_box_offset(bench_box box, wtex_format format, wtex_origin origin);

// Copies the rows of `part` between two boxes, each given by the address of the first row.
void bench_box_copy(uint8_t *to, bench_box to_box, const uint8_t *from, bench_box from_box,
                    bench_box part);

// The size of a mip, rounded up to whole blocks.
wtex_extent bench_mip_extent(const wtex_texture_desc *desc, uint32_t mip);

// Writes a whole mip from tight rows, and gives the bytes that it took.
size_t bench_fill(bench_texture *texture, uint32_t mip, const void *data);

// Reads a whole mip into memory for bench_free.
uint8_t *bench_contents(bench_texture *texture, uint32_t mip);

// Whether a whole mip holds these tight rows.
bool bench_holds(bench_texture *texture, uint32_t mip, const void *expected);

// Zeroed memory, and its release. Blocks of 64 KiB or more are only for the main thread.
void *bench_zeroed(size_t size);
void bench_free(void *memory);

#endif
