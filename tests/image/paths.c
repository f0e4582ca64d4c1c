// wtex_image_load: names, pipes, and files that outgrow the read buffer.
#include "image/decode.h"
#include "support/system.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

TEST_LOOP(the_name_does_not_matter, SAMPLE_COUNT) {
    const char *names[] = {"is-not.gif", "no extension", "caf\xC3\xA9 \xE5\x86\x99\xE7\x9C\x9F.png",
                           "\xF0\x9F\x96\xBC.png", "%s%n.webp"};
    blob file = make_sample(_i);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        expect_same(load(save_as(names[i], file)), decode(file));
}

TEST(a_name_that_is_not_utf8_is_the_systems_to_judge) {
#if defined(_WIN32) || defined(__APPLE__)
    expect_failure(try_load(test_temporary_path("latin-\xE9.jpg")), WTEX_OPERATION_ERROR,
                   "cannot be read");
#else
    blob file = make_sample(0);
    expect_same(load(save_as("latin-\xE9.jpg", file)), decode(file));
#endif
}

TEST(a_path_that_cannot_be_read_is_named) {
    expect_failure(try_load(test_temporary_path("%s.png")), WTEX_OPERATION_ERROR,
                   "/%s.png\" cannot be read: No such file or directory");
    expect_failure(try_load(""), WTEX_OPERATION_ERROR, "No such file");
    const char *folder = test_temporary_path("folder.png");
    CHECK(test_make_folder(folder));
    expect_failure(try_load(folder), WTEX_OPERATION_ERROR, "Is a directory");
    expect_failure(try_load(save_as("a.png", (blob){0})), WTEX_OPERATION_ERROR, "a.png\" is empty");
#ifndef _WIN32
    expect_failure(try_load("/dev/zero"), WTEX_OPERATION_ERROR, "unknown format");
#endif
}

TEST(a_long_path_leaves_room_for_the_cause) {
    blob path = blob_join(blob_repeat(TEXT("\xE5\x86\x99/"), 400), TEXT("end.pn\0"));
    const outcome *result = try_load((const char *)path.data);
    expect_failure(result, WTEX_OPERATION_ERROR, "/end.pn\" cannot be read: No such file");
    expect_failure(result, WTEX_OPERATION_ERROR, "wtex_image_load: \".../\xE5\x86\x99/");
}

static blob make_large(int index) {
    if (index == 0)
        return make_png((png_spec){300, 200});
    if (index == 1)
        return make_webp((webp_spec){300, 200});
    // Markers that are skipped across refills.
    blob comments =
        blob_repeat(blob_join(TEXT("\xFF\xFE\xC0\2"), blob_repeat(TEXT("c"), 0xC000)), 3);
    return blob_insert(make_jpeg((jpeg_spec){300, 200, .progressive = index == 2}), 2, comments);
}

TEST_LOOP(a_large_file_equals_its_bytes, 4) {
    blob file = make_large(_i);
    expect_same(load(save_as("large", file)), decode(file));
    for (size_t size = 1000; size < file.size - 12; size += 50000)
        expect_failure(try_load(save_as("cut", (blob){file.data, size})), WTEX_OPERATION_ERROR,
                       "cut\" is a truncated");
}

#ifdef _WIN32
TEST(a_pipe_is_read_only_as_far_as_its_image) {
    test_skip("Windows has no FIFOs");
}
#else
typedef struct feed {
    const char *path;
    blob file;
    bool endless;
} feed;

// Writes in small, odd pieces, until the file is sent or the reader leaves.
static void *write_pipe(void *argument) {
    const feed *f = argument;
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    int fd = open(f->path, O_WRONLY);
    for (size_t at = 0; at < f->file.size;) {
        size_t piece = 1 + at % 997, left = f->file.size - at;
        ssize_t written = write(fd, f->file.data + at, piece < left ? piece : left);
        if (written < 0)
            break;
        at += (size_t)written;
        if (f->endless && at == f->file.size)
            at = 0;
    }
    close(fd);
    return NULL;
}

static void join(void *thread) {
    pthread_join(*(pthread_t *)thread, NULL);
}

TEST_LOOP(a_pipe_is_read_only_as_far_as_its_image, 8) {
    feed *f = test_alloc(sizeof *f);
    *f = (feed){test_temporary_path("pipe"), make_large(_i % 4), _i >= 4};
    CHECK_EQ(mkfifo(f->path, 0600), 0);
    pthread_t *writer = test_alloc(sizeof *writer);
    CHECK_EQ(pthread_create(writer, NULL, write_pipe, f), 0);
    test_defer(join, writer);
    const wtex_pixels *got = load(f->path);
    expect_same(got, decode(f->file));
}
#endif
