// The ways to a device: listing adapters, creating a VkDevice, and importing the application's.
#include "api/device.h"

static const wtex_device_desc default_desc = {0};

// Delivers the failure of a call that has no device to report to. If `cause` names no rule, the
// failure is the back end's.
static wtex_status conclude(const char *call, wtex_status status, const wtex_error *cause,
                            const wtex_device_desc *desc, wtex_error *error) {
    wtex_error told = {0};
    if (status != WTEX_OK && cause->rule == WTEX_RULE_NONE)
        wtex_fail(&told, status, "%s: %.400s", call, wtex_fault_text());
    else if (status != WTEX_OK)
        told = *cause;
    if (error)
        *error = told;
    else if (status != WTEX_OK)
        wtex_tell(desc->on_error, desc->user, &told);
    return status;
}

static wtex_context plain_context(void) {
    return (wtex_context){.allocator = wtex_allocator_or_default(&default_desc.allocator)};
}

static wtex_status list_adapters(wtex_adapter_info *adapters, uint32_t capacity, uint32_t *count) {
    wtex_context context = plain_context();
    WTEX_TRY(wtex_context_create_instance(&context, NULL));
    wtex_adapter *found;
    wtex_status status = wtex_context_list_adapters(&context, false, &found, count);
    for (uint32_t i = 0; i < WTEX_MIN(*count, capacity); i++)
        adapters[i] = found[i].info;
    wtex_free(&context.allocator, found);
    wtex_context_close(&context);
    return status;
}

wtex_status wtex_list_adapters(wtex_adapter_info *adapters, uint32_t capacity, uint32_t *count,
                               wtex_error *error) {
    wtex_error cause = {0};
    wtex_status status;
    if (count)
        *count = 0;
    if (!count || (capacity && !adapters))
        status = wtex_validate_pointer(__func__, count ? "adapters" : "count", NULL, &cause);
    else
        status = list_adapters(adapters, capacity, count);
    return conclude(__func__, status, &cause, &default_desc, error);
}

// The first handle that is NULL, of those up to the physical device or of all.
static const char *missing_handle(const wtex_vulkan_handles *handles, bool all) {
    if (!handles->get_instance_proc_addr)
        return "get_instance_proc_addr";
    if (!handles->instance)
        return "instance";
    if (!handles->physical_device)
        return "physical_device";
    if (all && !handles->device)
        return "device";
    return all && !handles->queue ? "queue" : NULL;
}

static wtex_status get_wishes(const char *call, const wtex_vulkan_import *import,
                              wtex_vulkan_wishes *wishes, wtex_error *error) {
    if (!wishes)
        return wtex_validate_pointer(call, "wishes", NULL, error);
    *wishes = (wtex_vulkan_wishes){0};
    const char *missing = missing_handle(&import->handles, false);
    if (missing)
        return wtex_validate_pointer(call, missing, NULL, error);
    wtex_context context = plain_context();
    WTEX_TRY(wtex_context_borrow(&context, import));
    const char *lacks = wtex_adapter_lacks(&context.adapter);
    if (lacks)
        return wtex_fault(WTEX_UNAVAILABLE, "%s lacks %s", context.adapter.info.name, lacks);
    wtex_wish_for(&context.adapter.supported, context.adapter.api_version, wishes);
    wishes->transfer_queue_family = context.adapter.transfer_family;
    return WTEX_OK;
}

wtex_status wtex_vulkan_get_wishes(PFN_vkGetInstanceProcAddr get_instance_proc_addr,
                                   VkInstance instance, VkPhysicalDevice physical_device,
                                   wtex_vulkan_wishes *wishes, wtex_error *error) {
    wtex_error cause = {0};
    wtex_vulkan_import import = {.handles = {.get_instance_proc_addr = get_instance_proc_addr,
                                             .instance = instance,
                                             .physical_device = physical_device}};
    return conclude(__func__, get_wishes(__func__, &import, wishes, &cause), &cause, &default_desc,
                    error);
}

// One request for a device: `import`, or else a new VkDevice through `loader`.
typedef struct request {
    const char *call;
    const wtex_device_desc *desc;
    const wtex_vulkan_import *import;
    PFN_vkGetInstanceProcAddr loader;
    const char *missing; // the name of a required argument that is NULL
    wtex_error cause;
} request;

static wtex_status create_vk_device(request *r, wtex_device *device) {
    wtex_context *context = &device->gpu.context;
    WTEX_TRY(wtex_context_create_instance(context, r->loader));
    WTEX_TRY(wtex_context_choose_adapter(context, r->desc));
    WTEX_TRY(wtex_validate_device_request(r->call, r->desc, &context->adapter.info, 0,
                                          &device->info, &r->cause));
    return wtex_context_create_device(context, &r->desc->tuning);
}

static const char *missing_member(const wtex_vulkan_import *import) {
    const char *handle = missing_handle(&import->handles, true);
    if (handle || import->enabled)
        return handle;
    if (!import->features)
        return "enabled, or features in its place,";
    return import->extension_count && !import->extensions ? "extensions" : NULL;
}

static wtex_status import_vk_device(request *r, wtex_device *device) {
    const wtex_vulkan_import *import = r->import;
    wtex_import_info given = {missing_member(import), import->lock_queue != NULL,
                              import->unlock_queue != NULL, import->single_threaded};
    WTEX_TRY(wtex_validate_import(r->call, &given, &r->cause));
    wtex_context *context = &device->gpu.context;
    WTEX_TRY(wtex_context_borrow(context, import));
    uint32_t version = wtex_context_version(context);
    uint32_t family = import->handles.queue_family;
    // Graphics and compute each imply transfers.
    const VkQueueFlags copies =
        VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT;
    VkQueueFamilyProperties lent = wtex_adapter_family(
        &context->instance_vk, context->adapter.handle, import->transfer_queue_family);
    wtex_imported_info found = {
        VK_API_VERSION_MAJOR(version),
        VK_API_VERSION_MINOR(version),
        context->enabled.timeline && wtex_context_has(context, WTEX_EXT_TIMELINE),
        family,
        wtex_adapter_family_fits(&context->instance_vk, context->adapter.handle, family),
        import->transfer_queue_family,
        import->transfer_queue && !(lent.queueFlags & copies)};
    WTEX_TRY(wtex_validate_imported(r->call, &found, &r->cause));
    wtex_features not_enabled = wtex_context_keep_enabled_features(context);
    return wtex_validate_device_request(r->call, r->desc, &context->adapter.info, not_enabled,
                                        &device->info, &r->cause);
}

static wtex_status start(request *r, wtex_device *device) {
    wtex_gpu *gpu = &device->gpu;
    WTEX_TRY(r->import ? import_vk_device(r, device) : create_vk_device(r, device));
    device->info.no_cube_arrays = !gpu->context.enabled.features.imageCubeArray;
    return wtex_gpu_open(gpu, &r->desc->tuning, r->desc->label);
}

static wtex_status open_device(request *r, wtex_device **out) {
    if (out)
        *out = NULL;
    if (!out || r->missing)
        return wtex_validate_pointer(r->call, out ? r->missing : "device", NULL, &r->cause);
    WTEX_TRY(wtex_validate_device_desc(r->call, r->desc, &r->cause));
    wtex_allocator allocator = wtex_allocator_or_default(&r->desc->allocator);
    wtex_device *device = wtex_allocate(&allocator, sizeof *device);
    if (!device)
        return wtex_fault(WTEX_OUT_OF_MEMORY, "host memory ran out");
    wtex_gpu_init(&device->gpu, &allocator);
    device->refs = device->handles = 1;
    // A driver's threads may inherit this thread's mode, and those of a CPU device compute with it.
    wtex_float_mode callers_mode = wtex_float_mode_reset();
    wtex_status status = start(r, device);
    wtex_float_mode_restore(callers_mode);
    if (status != WTEX_OK) {
        wtex_device_release(device);
        return status;
    }
    device->on_error = r->desc->on_error;
    device->on_lost = r->desc->on_lost;
    device->user = r->desc->user;
    *out = device;
    return WTEX_OK;
}

static wtex_status answer(request *r, wtex_device **device, wtex_error *error) {
    if (!r->desc)
        r->desc = &default_desc;
    return conclude(r->call, open_device(r, device), &r->cause, r->desc, error);
}

wtex_status wtex_device_create(const wtex_device_desc *desc, wtex_device **device,
                               wtex_error *error) {
    return answer(&(request){.call = __func__, .desc = desc}, device, error);
}

wtex_status wtex_device_create_with_loader(const wtex_device_desc *desc,
                                           PFN_vkGetInstanceProcAddr get_instance_proc_addr,
                                           wtex_device **device, wtex_error *error) {
    return answer(&(request){.call = __func__,
                             .desc = desc,
                             .loader = get_instance_proc_addr,
                             .missing = get_instance_proc_addr ? NULL : "get_instance_proc_addr"},
                  device, error);
}

wtex_status wtex_device_import(const wtex_device_desc *desc, const wtex_vulkan_import *import,
                               wtex_device **device, wtex_error *error) {
    return answer(
        &(request){
            .call = __func__, .desc = desc, .import = import, .missing = import ? NULL : "import"},
        device, error);
}
