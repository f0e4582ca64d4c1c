#include "calls.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

void check_message(const char *file, int line, const wtex_error *error, const char *text) {
    if (!strstr(error->message, text))
        test_fail(file, line, "'%s' is not in: %s", text, error->message);
}

wtex_device *own_device(void) {
    const test_setup setup = test_default_setup();
    return test_private_device(&setup);
}

wtex_device *tuned_device(wtex_tuning tuning) {
    test_setup setup = test_default_setup();
    setup.desc.tuning = tuning;
    return test_private_device(&setup);
}

wtex_stats trimmed(wtex_device *device) {
    EXPECT_OK(wtex_wait_idle(device));
    wtex_device_trim(device);
    return wtex_device_stats(device);
}

const wtex_texture_desc mebibyte = {.label = "sky",
                                    .size = {512, 512},
                                    .format = WTEX_FORMAT_RGBA8_UNORM,
                                    .usage = WTEX_USAGE_TEXTURE_BINDING | WTEX_USAGE_COPY_SRC |
                                             WTEX_USAGE_COPY_DST};

wtex_error failure_of(const test_setup *setup) {
    wtex_device *device = (wtex_device *)setup;
    wtex_error error = {0};
    wtex_status status = test_device_open(setup, &device, &error);
    CHECK(status != WTEX_OK && status == error.status && !device);
    return error;
}

wtex_texture *invalid_texture(wtex_device *device, wtex_texture_desc desc, wtex_rule rule) {
    wtex_texture *texture = NULL;
    wtex_status created = wtex_texture_create(device, &desc, &texture);
    test_defer(test_release_texture, texture);
    EXPECT_RULE(created, rule);
    CHECK(texture);
    return texture;
}

wtex_buffer *try_buffer(wtex_device *device, wtex_buffer_desc desc, wtex_status *status) {
    wtex_buffer *buffer = NULL;
    *status = wtex_buffer_create(device, &desc, &buffer);
    test_defer(test_release_buffer, buffer);
    return buffer;
}

wtex_buffer *invalid_buffer(wtex_device *device) {
    const wtex_buffer_usage usage = BUFFER_COPY_USAGE | WTEX_BUFFER_USAGE_MAP_READ;
    wtex_status created = WTEX_OK;
    wtex_buffer *buffer = try_buffer(device, (wtex_buffer_desc){NULL, 1024, usage}, &created);
    EXPECT_RULE(created, WTEX_RULE_BUFFER_MAP_USAGE);
    CHECK(buffer);
    return buffer;
}

void expose(twin *texture) {
    VkImage image = VK_NULL_HANDLE;
    EXPECT_OK(wtex_texture_vk_image(texture->handle, &image));
    CHECK(image);
}

wtex_status try_write(place at, size_t size, wtex_data_layout layout, wtex_extent extent) {
    const wtex_texture_copy to = twin_copy_of(at);
    return wtex_write_texture(at.texture->device, &to, test_random_bytes(size), size, &layout,
                              extent);
}

void expect_refused(command what, wtex_rule rule) {
    wtex_encoder *encoder = test_encoder(twin_device_of(&what));
    EXPECT_RULE_AT_FINISH(encoder, twin_try_encode(encoder, &what), rule);
}

wtex_commands *recorded(const command *what) {
    wtex_encoder *encoder = test_encoder(twin_device_of(what));
    twin_encode(encoder, what);
    return test_finish(encoder);
}

static FILE *capture;
static int real_stderr;
static char captured[8192];

static void end_capture(void *unused) {
    (void)unused;
    if (!capture)
        return;
    fflush(stderr);
    dup2(real_stderr, STDERR_FILENO);
    close(real_stderr);
    rewind(capture);
    captured[fread(captured, 1, sizeof captured - 1, capture)] = '\0';
    fclose(capture);
    capture = NULL;
}

void capture_stderr(void) {
    capture = tmpfile();
    real_stderr = dup(STDERR_FILENO);
    CHECK(capture && real_stderr >= 0 && dup2(fileno(capture), STDERR_FILENO) >= 0);
    test_defer(end_capture, NULL);
}

const char *stderr_text(void) {
    end_capture(NULL);
    return captured;
}

bool all_bytes_are(const void *data, size_t size, uint8_t value) {
    const uint8_t *bytes = data;
    return size == 0 || (bytes[0] == value && memcmp(bytes, bytes + 1, size - 1) == 0);
}
