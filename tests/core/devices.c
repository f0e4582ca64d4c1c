// Adapters, features and limits.
#include "calls.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static wtex_error failure_of(const test_setup *setup) {
    wtex_device *device = (wtex_device *)setup;
    wtex_error error = {0};
    wtex_status status = test_device_open(setup, &device, &error);
    CHECK(status != WTEX_OK && status == error.status && !device);
    return error;
}

static test_setup created_setup(void) {
    test_setup setup = test_default_setup();
    setup.origin = TEST_CREATED;
    return setup;
}

// ---- Adapters

TEST(adapters_are_listed_with_the_default_first) {
    const wtex_adapter_info chosen = wtex_device_adapter(test_device());
    uint32_t count = 0;
    uint32_t again = 0;
    wtex_adapter_info adapters[2] = {0};
    EXPECT_OK(wtex_list_adapters(NULL, 0, &count, NULL));
    EXPECT_OK(wtex_list_adapters(adapters, 1, &again, NULL));
    CHECK(count >= 1 && again == count && !*adapters[1].name);
    ck_assert_str_eq(adapters->name, chosen.name);
    CHECK(*chosen.name && *chosen.driver && chosen.vendor_id == adapters->vendor_id);
    CHECK_EQ(wtex_device_features(test_device()) & ~adapters->features, 0);
}

TEST(an_adapter_is_chosen_by_part_of_its_name_in_any_case) {
    const wtex_adapter_info wanted = wtex_device_adapter(test_device());
    char part[6] = "";
    for (size_t i = 0; i < sizeof part - 1; i++) {
        const unsigned char letter = (unsigned char)wanted.name[i + 1];
        part[i] = (char)(isupper(letter) ? tolower(letter) : toupper(letter));
    }
    test_setup setup = created_setup();
    setup.desc.adapter = part;
    const wtex_adapter_info chosen = wtex_device_adapter(test_private_device(&setup));
    ck_assert_str_eq(chosen.name, wanted.name);

    setup.desc.adapter_index = 99;
    CHECK_EQ(failure_of(&setup).status, WTEX_UNAVAILABLE);
    setup.desc = (wtex_device_desc){.adapter = "abacus"};
    const wtex_error error = failure_of(&setup);
    CHECK(error.status == WTEX_UNAVAILABLE && strstr(error.message, "abacus"));
}

// A machine with four adapters. Each is the driver's one, seen through an instance of its own.
static struct {
    const char *name;
    VkPhysicalDeviceType type;
    uint32_t version; // 0 for the driver's own
    VkPhysicalDevice handle;
} machine[] = {{"soft", VK_PHYSICAL_DEVICE_TYPE_CPU},
               {"old card", VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU, VK_API_VERSION_1_1},
               {"built-in", VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU},
               {"new card", VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU}};

static VKAPI_ATTR VkResult VKAPI_CALL list_machine(VkInstance instance, uint32_t *count,
                                                   VkPhysicalDevice *adapters) {
    (void)instance;
    if (!adapters || *count > COUNT_OF(machine))
        *count = COUNT_OF(machine);
    for (uint32_t i = 0; adapters && i < *count; i++)
        adapters[i] = machine[i].handle;
    return *count < COUNT_OF(machine) ? VK_INCOMPLETE : VK_SUCCESS;
}

static void disguise(VkPhysicalDevice adapter, VkPhysicalDeviceProperties *properties) {
    for (size_t i = 0; i < COUNT_OF(machine); i++) {
        if (machine[i].handle != adapter)
            continue;
        snprintf(properties->deviceName, sizeof properties->deviceName, "%s", machine[i].name);
        properties->deviceType = machine[i].type;
        if (machine[i].version)
            properties->apiVersion = machine[i].version;
    }
}

static VKAPI_ATTR void VKAPI_CALL describe(VkPhysicalDevice adapter,
                                           VkPhysicalDeviceProperties *properties) {
    TEST_NEXT(vkGetPhysicalDeviceProperties)(adapter, properties);
    disguise(adapter, properties);
}

static VKAPI_ATTR void VKAPI_CALL describe2(VkPhysicalDevice adapter,
                                            VkPhysicalDeviceProperties2 *properties) {
    TEST_NEXT(vkGetPhysicalDeviceProperties2)(adapter, properties);
    disguise(adapter, &properties->properties);
}

static void destroy_instance(void *instance) {
    vkDestroyInstance(instance, NULL);
}

static VkPhysicalDevice adapter_of_new_instance(void) {
    const VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                       .pApplicationInfo = &application};
    VkInstance instance = VK_NULL_HANDLE;
    CHECK_EQ(vkCreateInstance(&info, NULL, &instance), VK_SUCCESS);
    test_defer(destroy_instance, instance);
    VkPhysicalDevice adapter = VK_NULL_HANDLE;
    CHECK(vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &adapter) >= 0);
    return adapter;
}

static const char *chosen_name;

// Notes the choice and stops there, since the adapter is not of wtex's instance.
static VKAPI_ATTR VkResult VKAPI_CALL note_choice(VkPhysicalDevice adapter,
                                                  const VkDeviceCreateInfo *info,
                                                  const VkAllocationCallbacks *allocator,
                                                  VkDevice *device) {
    (void)info, (void)allocator, (void)device;
    for (size_t i = 0; i < COUNT_OF(machine); i++)
        if (machine[i].handle == adapter)
            chosen_name = machine[i].name;
    return VK_ERROR_INITIALIZATION_FAILED;
}

TEST(the_best_adapter_that_can_run_wtex_is_chosen) {
    static const struct {
        wtex_device_desc desc;
        const char *name;
    } cases[] = {{{0}, "new card"},
                 {{.low_power = true}, "built-in"},
                 {{.adapter_index = 1}, "built-in"},
                 {{.adapter_index = 2}, "soft"},
                 {{.adapter_index = 3}, "none"},
                 {{.adapter = "T", .adapter_index = 1}, "soft"},
                 {{.adapter = "old"}, "none"}};
    for (size_t i = 0; i < COUNT_OF(machine); i++)
        machine[i].handle = adapter_of_new_instance();
    TEST_INTERCEPT(vkEnumeratePhysicalDevices, list_machine);
    TEST_INTERCEPT(vkGetPhysicalDeviceProperties, describe);
    TEST_INTERCEPT(vkGetPhysicalDeviceProperties2, describe2);
    TEST_INTERCEPT(vkCreateDevice, note_choice);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_context("case %zu", i);
        chosen_name = "none";
        failure_of(&(test_setup){cases[i].desc});
        ck_assert_str_eq(chosen_name, cases[i].name);
    }
}

// ---- Features and limits

TEST(features_are_off_until_asked_for_and_bring_those_they_imply) {
    const wtex_features tier2 = WTEX_FEATURE_TEXTURE_FORMATS_TIER2;
    test_setup setup = test_default_setup();
    setup.desc.optional_features = 0;
    wtex_device *plain = test_private_device(&setup);
    CHECK_EQ(wtex_device_features(plain), 0);
    invalid_texture(plain,
                    (wtex_texture_desc){.size = {4, 4}, WTEX_FORMAT_BC1_RGBA_UNORM, COPY_USAGE},
                    WTEX_RULE_FORMAT_FEATURE);

    test_require_features(test_device(), tier2);
    setup.desc.required_features = tier2;
    CHECK_EQ(wtex_device_features(test_private_device(&setup)),
             tier2 | WTEX_FEATURE_TEXTURE_FORMATS_TIER1 | WTEX_FEATURE_RG11B10_UFLOAT_RENDERABLE);
}

TEST(a_required_feature_that_the_adapter_lacks_is_named) {
    const wtex_features missing = WTEX_FEATURES_ALL & ~wtex_device_adapter(test_device()).features;
    if (!missing)
        test_skip("the adapter has every feature");
    test_setup setup = created_setup();
    setup.desc.required_features = missing & (0U - missing);
    const wtex_error error = failure_of(&setup);
    CHECK_EQ(error.rule, WTEX_RULE_DEVICE_FEATURE);
    CHECK(strstr(error.message, wtex_feature_name(setup.desc.required_features)));

    wtex_device *device = NULL; // with nowhere to put the error, it goes to the callback
    EXPECT_RULE(test_device_open(&setup, &device, NULL), WTEX_RULE_DEVICE_FEATURE);
}

TEST(limits_are_the_defaults_unless_more_is_asked_for) {
    wtex_limits limits = wtex_device_limits(test_device());
    CHECK(limits.max_texture_dimension_1d == 8192 && limits.max_texture_dimension_2d == 8192);
    CHECK(limits.max_texture_dimension_3d == 2048 && limits.max_texture_array_layers == 256);
    CHECK_EQ(limits.max_buffer_size, 256 * MIB);

    const wtex_limits best = wtex_device_adapter(test_device()).limits;
    test_setup setup = test_default_setup();
    setup.desc.required_limits = (wtex_limits){
        .max_texture_dimension_2d = 16, .max_texture_array_layers = best.max_texture_array_layers};
    limits = wtex_device_limits(test_private_device(&setup));
    CHECK_EQ(limits.max_texture_dimension_2d, 8192);
    CHECK_EQ(limits.max_texture_array_layers, best.max_texture_array_layers);
    setup.desc.required_limits.max_texture_array_layers++;
    CHECK_EQ(failure_of(&setup).rule, WTEX_RULE_DEVICE_LIMIT);
}

TEST(textures_work_at_the_adapters_own_limits) {
    test_setup setup = test_default_setup();
    setup.desc.best_limits = true;
    wtex_device *device = test_private_device(&setup);
    const wtex_limits limits = wtex_device_limits(device);
    const wtex_limits best = wtex_device_adapter(device).limits;
    CHECK_BYTES(&limits, &best, sizeof best);
    const wtex_texture_desc descs[] = {
        {.size = {limits.max_texture_dimension_1d, 1}, .dimension = WTEX_DIMENSION_1D},
        {.size = {limits.max_texture_dimension_2d, 2}, .usage = TARGET_USAGE},
        {.size = {2, limits.max_texture_dimension_2d}, .usage = TARGET_USAGE},
        {.size = {2, 2, limits.max_texture_array_layers}, .usage = TARGET_USAGE},
        {.size = {2, 2, limits.max_texture_dimension_3d}, .dimension = WTEX_DIMENSION_3D}};
    for (size_t i = 0; i < COUNT_OF(descs); i++) {
        test_context("shape %zu", i);
        twin *texture = twin_new(device, descs[i]);
        const wtex_extent size = texture->desc.size;
        const place corner = {
            texture, 0, {size.width - 1, size.height - 1, size.depth_or_array_layers - 1}};
        twin_write(corner, EXTENT(1, 1));
        twin_check(texture);
        twin_fill(texture);
        twin_write(corner, EXTENT(1, 1));
        twin_check(texture);
    }
}

static void free_nothing(void *user, void *memory) {
    (void)user, (void)memory;
}

TEST(half_an_allocator_is_refused) {
    test_setup setup = test_default_setup();
    setup.desc.allocator.free = free_nothing;
    CHECK_EQ(failure_of(&setup).rule, WTEX_RULE_DEVICE_ALLOCATOR);
}
