// Labels become the names that debuggers and the validation layer show.
#include "expect.h"
#include "host.h"

#include <stdio.h>
#include <string.h>

static struct {
    VkObjectType type;
    uint64_t handle;
    char text[64];
} names[64];
static size_t name_count;

static VKAPI_ATTR VkResult VKAPI_CALL note_name(VkDevice device,
                                                const VkDebugUtilsObjectNameInfoEXT *info) {
    size_t i = name_count++ % COUNT_OF(names);
    names[i].type = info->objectType;
    names[i].handle = info->objectHandle;
    snprintf(names[i].text, sizeof names[i].text, "%s", info->pObjectName);
    return TEST_NEXT(vkSetDebugUtilsObjectNameEXT)(device, info);
}

#define CHECK_NAME(type, handle, want) check_name(VK_OBJECT_TYPE_##type, (uint64_t)(handle), want)
static void check_name(VkObjectType type, uint64_t handle, const char *want) {
    const char *found = "no name";
    CHECK(name_count <= COUNT_OF(names));
    for (size_t i = 0; i < name_count; i++)
        if (names[i].type == type && names[i].handle == handle)
            found = names[i].text;
    CHECK_MSG(strcmp(found, want) == 0, "\"%s\" has %s", want, found);
}

static host *naming_host(void) {
    host *h = host_open();
    name_count = 0;
    TEST_INTERCEPT(vkSetDebugUtilsObjectNameEXT, note_name);
    return h;
}

static void check_all_names(wtex_device *device) {
    char label[] = "100%s %n wall";
    wtex_texture_desc desc = small_desc();
    desc.label = label;
    wtex_texture *texture = test_texture(device, &desc);
    label[0] = 'X';
    CHECK_NAME(IMAGE, image_of(texture), "100%s %n wall");
    EXPECT_OK(wtex_texture_resize(texture, 3, 3));
    CHECK_NAME(IMAGE, image_of(texture), "100%s %n wall");
    CHECK_NAME(IMAGE_VIEW, surface_of(texture, &(wtex_view_desc){.label = "side"}).view, "side");

    wtex_buffer *buffer = NULL;
    wtex_buffer_desc mesh = {.label = "mesh", .size = 64, .usage = WTEX_BUFFER_USAGE_VERTEX};
    EXPECT_OK(wtex_buffer_create(device, &mesh, &buffer));
    VkBuffer handle = VK_NULL_HANDLE;
    wtex_buffer_vk_buffer(buffer, &handle);
    wtex_buffer_release(buffer);
    CHECK_NAME(BUFFER, handle, "mesh");
}

TEST(on_an_imported_device) {
    host *h = naming_host();
    h->import.debug_utils = true;
    check_all_names(host_import(h));
}

TEST(on_a_created_device) {
    name_count = 0;
    TEST_INTERCEPT(vkSetDebugUtilsObjectNameEXT, note_name);
    test_setup setup = test_default_setup();
    setup.origin = TEST_CREATED;
    check_all_names(test_private_device(&setup));
}

TEST(not_unless_the_extension_is_enabled) {
    app *a = app_start(host_import(naming_host()));
    surface_of(small_texture(a), &(wtex_view_desc){.label = "side"});
    CHECK_EQ(name_count, 0);
}

TEST(a_changed_label_reaches_captures_messages_and_descriptions) {
    host *h = naming_host();
    h->import.debug_utils = true;
    app *a = app_start(host_import(h));
    wtex_texture *texture = small_texture(a);
    wtex_view *view = test_view(texture, NULL);
    wtex_buffer *buffer = test_buffer(a->device, 4, WTEX_BUFFER_USAGE_VERTEX);
    VkImageView whole, lent;
    VkBuffer handle;
    EXPECT_OK(wtex_texture_vk_view(texture, &whole));
    EXPECT_OK(wtex_view_vk_view(view, &lent));
    EXPECT_OK(wtex_buffer_vk_buffer(buffer, &handle));

    EXPECT_OK(wtex_texture_set_label(texture, "old %n bloom"));
    EXPECT_OK(wtex_texture_set_label(texture, wtex_texture_describe(texture).label + 4));
    EXPECT_OK(wtex_view_set_label(view, "top"));
    EXPECT_OK(wtex_buffer_set_label(buffer, "quad"));
    CHECK_NAME(IMAGE, image_of(texture), "%n bloom");
    CHECK_NAME(IMAGE_VIEW, whole, "%n bloom");
    CHECK_NAME(IMAGE_VIEW, lent, "top");
    CHECK_NAME(BUFFER, handle, "quad");
    ck_assert_str_eq(wtex_buffer_describe(buffer).label, "quad");
    EXPECT_OK(wtex_buffer_set_label(buffer, NULL));
    CHECK_NAME(BUFFER, handle, "");

    EXPECT_OK(wtex_texture_resize(texture, 2, 2));
    CHECK_NAME(IMAGE, image_of(texture), "%n bloom");
    CHECK(strstr(EXPECT_RULE(wtex_view_vk_view(view, &lent), WTEX_RULE_TEXTURE_DESTROYED)->message,
                 "\"%n bloom\""));

    char *text = memset(test_alloc(1000), 'x', 999);
    text[254] = '\xC3'; // a character of two bytes, which would not fit
    text[255] = '\xA9';
    EXPECT_OK(wtex_texture_set_label(texture, text));
    CHECK_EQ(strlen(wtex_texture_describe(texture).label), 254);
}
