// Listing and choosing adapters.
#include "calls.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

TEST(adapters_are_listed_with_the_default_first) {
    const wtex_adapter_info chosen = wtex_device_adapter(test_device());
    uint32_t count = 0;
    uint32_t again = 0;
    wtex_adapter_info adapters[2] = {0};
    EXPECT_OK(wtex_list_adapters(NULL, 0, &count, NULL));
    EXPECT_OK(wtex_list_adapters(adapters, 1, &again, NULL));
    CHECK(count >= 1 && again == count && !*adapters[1].name);
    ck_assert_str_eq(adapters->name, chosen.name);
    CHECK(*chosen.name && *chosen.driver && chosen.vendor_id);
    CHECK_EQ(wtex_device_features(test_device()) & ~adapters->features, 0);
}

TEST(an_adapter_is_chosen_by_part_of_its_name_in_any_case) {
    const wtex_adapter_info wanted = wtex_device_adapter(test_device());
    char part[6] = "";
    for (size_t i = 0; i < sizeof part - 1; i++) {
        const unsigned char letter = (unsigned char)wanted.name[i + 1];
        part[i] = (char)(isupper(letter) ? tolower(letter) : toupper(letter));
    }
    test_setup setup = test_default_setup();
    setup.origin = TEST_CREATED;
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
               {"old card", VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU, VK_API_VERSION_1_0},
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
