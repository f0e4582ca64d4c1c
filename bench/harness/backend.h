// What a workload may ask of the library under test. Each executable links one backend. wtex's
// plain descriptions serve as the vocabulary for all of them. A call that fails ends the process.
#ifndef BENCH_BACKEND_H
#define BENCH_BACKEND_H

#include <wtex/wtex.h>

// The settings from the command line.
typedef struct bench_options {
    bool exposed;     // import a device, and expose every texture and buffer
    bool in_frame;    // and record each encoder and each read into a frame's command buffer
    bool in_place;    // and make each write to a texture through staging that the caller fills
    bool unknown_gpu; // take the paths of a GPU whose vendor has no row in the profile table
    uint64_t seed;    // of the shapes that are drawn at random
    wtex_tuning tuning;
    struct {
        const char *name;
        uint64_t value;
    } settings[32]; // of the profile, which replace the table's
    size_t setting_count;
} bench_options;

// The device that a backend opened.
typedef struct bench_adapter {
    char name[256];
    bool cpu;
} bench_adapter;

// A texture. The caller owns the structure and fills `desc`, with no defaults left in it.
typedef struct bench_texture {
    wtex_texture_desc desc;
    void *handle;
    void *extra; // what the backend keeps between calls on this texture
} bench_texture;

// Where in a texture a transfer starts.
typedef struct bench_place {
    bench_texture *texture;
    uint32_t mip;
    wtex_origin origin;
} bench_place;

// A read of a box into tight rows at `data`.
typedef struct bench_read {
    bench_place from;
    wtex_extent extent;
    wtex_read_as as;
    void *data;
    size_t size;
} bench_read;

// A copy of a whole external image to a texture of its size. One of the three sources is set.
typedef struct bench_external {
    const wtex_pixels *pixels;
    const wtex_video_frame *video;
    bench_texture *canvas;
    bench_texture *to;
    bool flip_premultiply;
    bool display_p3;
} bench_external;

// A backend's calls, named after WebGPU's. Buffers and encoders are its own handles. The raw Vulkan
// backend sets only those that its points use.
typedef struct bench_backend {
    void (*add_points)(const bench_options *options);
    bench_adapter (*open)(const bench_options *options);
    void (*close)(void);
    bool (*supports)(const wtex_texture_desc *desc);

    void (*create_texture)(bench_texture *texture);
    void (*destroy_texture)(bench_texture *texture);
    void *(*create_buffer)(size_t size);
    void *(*create_uniform_buffer)(size_t size);
    void (*destroy_buffer)(void *buffer);

    void (*write_texture)(bench_place to, const void *data, size_t size, wtex_data_layout layout,
                          wtex_extent extent);
    void (*write_buffer)(void *buffer, size_t offset, const void *data, size_t size);
    void (*copy_external)(const bench_external *copy);

    void *(*begin)(void);
    void (*copy_texture)(void *encoder, bench_place from, bench_place to, wtex_extent extent);
    void (*copy_from_buffer)(void *encoder, void *from, wtex_data_layout layout, bench_place to,
                             wtex_extent extent);
    void (*copy_to_buffer)(void *encoder, bench_place from, void *to, wtex_data_layout layout,
                           wtex_extent extent);
    void (*copy_buffer)(void *encoder, void *from, size_t from_offset, void *to, size_t to_offset,
                        size_t size);
    void (*clear_texture)(void *encoder, bench_texture *texture, const wtex_clear_value *value);
    void (*clear_buffer)(void *encoder, void *buffer);
    void (*generate_mipmaps)(void *encoder, bench_texture *texture,
                             const wtex_mipmap_options *options);
    void (*blit)(void *encoder, bench_texture *from, bench_texture *to); // whole first mips
    void (*submit)(void *encoder);

    void (*flush)(void);
    void (*finish)(void); // flushes, and waits for the GPU
    void (*read)(const bench_read *read);
    void (*start_read)(const bench_read *read); // at most one at a time for each texture
    bool (*poll_read)(const bench_read *read);  // true once it is delivered

    // Where they are set, transfers in place. One of each kind is open at a time.
    void *(*reserve)(bench_place to, wtex_extent extent); // gives room for tight rows
    void (*commit)(bench_place to, wtex_extent extent);
    const uint8_t *(*map_read)(const bench_read *read, size_t *pitch); // waits, and gives the rows
    void (*unmap_read)(const bench_read *read);

    // These may be NULL in any backend.
    void (*expose)(bench_texture *texture); // the application asks for the VkImage, if it does
    void (*spin)(bool spinning);            // a baseline's waits poll from now on, or sleep again
    void (*share)(bool shared);             // several threads begin or cease to make calls
    bool (*takes_external)(const bench_external *copy); // set if it cannot take all
    void (*note_device)(void); // adds to the answer that describes the device
    wtex_stats (*stats)(void);
    void (*trim)(void); // set only where staging is bounded
} bench_backend;

// The backend of this executable.
extern const bench_backend backend;

#endif
