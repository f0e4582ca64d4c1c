// Debug groups and encoders' labels become the regions of a capture.
#include "expect.h"
#include "host.h"

#include <stdio.h>
#include <string.h>

// A region is its name and its contents in brackets, and a fill of a buffer is its size in words.
static char capture[512];

static void add(const char *text, const char *end) {
    size_t used = strlen(capture);
    snprintf(capture + used, sizeof capture - used, "%s%s", text, end);
}

static VKAPI_ATTR void VKAPI_CALL note_begin(VkCommandBuffer commands,
                                             const VkDebugUtilsLabelEXT *label) {
    add(label->pLabelName, "(");
    TEST_NEXT(vkCmdBeginDebugUtilsLabelEXT)(commands, label);
}

static VKAPI_ATTR void VKAPI_CALL note_end(VkCommandBuffer commands) {
    add("", ")");
    TEST_NEXT(vkCmdEndDebugUtilsLabelEXT)(commands);
}

static VKAPI_ATTR void VKAPI_CALL note_fill(VkCommandBuffer commands, VkBuffer buffer,
                                            VkDeviceSize offset, VkDeviceSize size, uint32_t data) {
    add((char[]){(char)('0' + size / 4), 0}, "");
    TEST_NEXT(vkCmdFillBuffer)(commands, buffer, offset, size, data);
}

static app *captured_app(bool debug_utils) {
    host *h = host_open();
    h->import.debug_utils = debug_utils;
    TEST_INTERCEPT(vkCmdBeginDebugUtilsLabelEXT, note_begin);
    TEST_INTERCEPT(vkCmdEndDebugUtilsLabelEXT, note_end);
    TEST_INTERCEPT(vkCmdFillBuffer, note_fill);
    return app_start(host_import(h));
}

// In a script a letter pushes a group, ')' pops one, and a digit clears that many words of a buffer
// of the digit's own. Gives the number of barriers.
static uint64_t play(app *a, bool in_frame, const char *script) {
    wtex_buffer *buffers[10];
    for (uint32_t i = 0; i < COUNT_OF(buffers); i++) {
        buffers[i] = test_buffer(a->device, 64, WTEX_BUFFER_USAGE_COPY_DST);
        EXPECT_OK(wtex_buffer_vk_buffer(buffers[i], &(VkBuffer){VK_NULL_HANDLE})); // zeroes it
    }
    capture[0] = '\0';
    uint64_t barriers = wtex_device_stats(a->device).barriers;
    recording r = record_begin(a, in_frame);
    for (; *script; script++) {
        uint64_t words = (uint64_t)(*script - '0');
        if (words < COUNT_OF(buffers))
            EXPECT_OK(wtex_clear_buffer(r.encoder, buffers[words], 0, words * 4));
        else if (*script == ')')
            EXPECT_OK(wtex_pop_debug_group(r.encoder));
        else
            EXPECT_OK(wtex_push_debug_group(r.encoder, (char[]){*script, 0}));
    }
    record_submit(a, &r);
    EXPECT_OK(wtex_wait_idle(a->device));
    return wtex_device_stats(a->device).barriers - barriers;
}

TEST(groups_nest_and_cost_no_barrier) {
    app *a = captured_app(true);
    uint64_t barriers = play(a, false, "12345");
    CHECK_EQ(play(a, false, "1a2b3)c)%4))5"), barriers);
    ck_assert_str_eq(capture, "1a(2b(3)%(4))5");
    play(a, true, "a1)2");
    ck_assert_str_eq(capture, "in frame(a(1)2)");
    // The second clear of a buffer waits for the first, while the other buffer's need not.
    play(a, false, "a11)b2)");
    ck_assert_str_eq(capture, "a(1)b(2)a(1)");
}

TEST(each_command_buffer_has_its_encoders_label) {
    app *a = captured_app(true);
    wtex_commands *commands[3];
    for (uint32_t i = 0; i < 3; i++) {
        wtex_encoder *encoder;
        char label[] = {"x\0z"[i], 0};
        EXPECT_OK(wtex_encoder_create(a->device, label, &encoder));
        label[0] = '?';
        wtex_buffer *buffer = test_buffer(a->device, 4 * i + 4, WTEX_BUFFER_USAGE_COPY_DST);
        EXPECT_OK(wtex_clear_buffer(encoder, buffer, 0, WTEX_WHOLE_SIZE));
        commands[i] = test_finish(encoder);
        wtex_encoder_release(encoder);
    }
    capture[0] = '\0';
    EXPECT_OK(wtex_submit(a->device, 3, commands));
    ck_assert_str_eq(capture, "x(1)2z(3)");
}

TEST(deep_groups_are_counted_but_not_shown) {
    char script[100] = "", want[100] = "";
    memset(script, 'a', 40);
    script[40] = '1';
    memset(script + 41, ')', 40);
    play(captured_app(true), false, script);
    for (size_t i = 0; i < 32; i++) {
        want[2 * i] = 'a';
        want[2 * i + 1] = '(';
        want[65 + i] = ')';
    }
    want[64] = '1';
    ck_assert_str_eq(capture, want);
}

TEST(without_debug_utils_groups_are_only_checked) {
    app *a = captured_app(false);
    play(a, true, "a1)");
    ck_assert_str_eq(capture, "1");
    wtex_encoder *encoder = test_encoder(a->device);
    EXPECT_RULE_AT_FINISH(encoder, wtex_pop_debug_group(encoder), WTEX_RULE_DEBUG_GROUPS);
    EXPECT_OK(wtex_encoder_create(a->device, "open", &encoder));
    EXPECT_OK(wtex_push_debug_group(encoder, ""));
    EXPECT_RULE(wtex_encoder_submit(encoder), WTEX_RULE_DEBUG_GROUPS);
}
