// Adapters, devices and errors.
#include "call.h"

#include <stdlib.h>

// A device and the JavaScript object that hears from it.
typedef struct owned_device {
    wtex_device *device;
    napi_env env;
    napi_ref listener; // weak, since it refers back to the device's owner
} owned_device;

static void release_device(napi_env env, void *handle, void *hint) {
    (void)hint;
    owned_device *owned = handle;
    napi_delete_reference(env, owned->listener);
    owned->listener = NULL;
    wtex_device_release(owned->device);
    free(owned);
}

static const handle_kind device_kind = {"expected a GPUDevice", release_device};

wtex_device *to_device(call *c, napi_value object) {
    owned_device *owned = unwrap(c, object, &device_kind);
    return owned ? owned->device : NULL;
}

// Two of C's validation errors are exceptions in JavaScript. For a second map, that is the CTS's
// reading; the specification has since added a validation error to it.
static wtex_status javascript_status(const wtex_error *error) {
    switch (error->rule) {
    case WTEX_RULE_FORMAT_FEATURE:
        return WTEX_TYPE_ERROR;
    case WTEX_RULE_MAP_ALREADY_PENDING:
        return WTEX_OPERATION_ERROR;
    default:
        return error->status;
    }
}

// {name, message}, with the name of the class that JavaScript has for the error.
static napi_value new_error(call *c, const wtex_error *error) {
    static const char *const names[] = {
        [WTEX_VALIDATION_ERROR] = "GPUValidationError",
        [WTEX_OUT_OF_MEMORY] = "GPUOutOfMemoryError",
        [WTEX_INTERNAL_ERROR] = "GPUInternalError",
        [WTEX_DEVICE_LOST] = "AbortError",
        [WTEX_OPERATION_ERROR] = "OperationError",
        [WTEX_TYPE_ERROR] = "TypeError",
        [WTEX_RANGE_ERROR] = "RangeError",
        [WTEX_UNAVAILABLE] = "OperationError",
    };
    napi_value object = new_object(c);
    set_text(c, object, "name", names[javascript_status(error)]);
    set_text(c, object, "message", error->message);
    return object;
}

// What the listener's method throws comes out of the call that led here.
static void notify(owned_device *owned, const char *method, napi_value argument) {
    call c = {.env = owned->env};
    napi_value listener = NULL;
    napi_get_reference_value(c.env, owned->listener, &listener);
    if (listener)
        napi_call_function(c.env, listener, member(&c, listener, method), 1, &argument, NULL);
}

static void on_error(void *user, const wtex_error *error) {
    owned_device *owned = user;
    notify(owned, "error", new_error(&(call){.env = owned->env}, error));
}

static void on_lost(void *user, wtex_lost_reason reason, const char *message) {
    owned_device *owned = user;
    if (!owned->listener)
        return;
    call c = {.env = owned->env};
    napi_value info = new_object(&c);
    set_text(&c, info, "reason", reason == WTEX_LOST_DESTROYED ? "destroyed" : "unknown");
    set_text(&c, info, "message", message);
    notify(owned, "lost", info);
}

// {features, limits}
static napi_value new_capabilities(call *c, wtex_features features, wtex_limits limits) {
    napi_value names = NULL;
    napi_create_array(c->env, &names);
    for (wtex_features bit = 1; bit <= WTEX_FEATURES_ALL; bit <<= 1)
        if (features & bit)
            napi_set_element(c->env, names, length_of(c, names),
                             new_text(c, wtex_feature_name(bit)));
    napi_value values = new_object(c);
    set_number(c, values, "maxTextureDimension1D", limits.max_texture_dimension_1d);
    set_number(c, values, "maxTextureDimension2D", limits.max_texture_dimension_2d);
    set_number(c, values, "maxTextureDimension3D", limits.max_texture_dimension_3d);
    set_number(c, values, "maxTextureArrayLayers", limits.max_texture_array_layers);
    set_number(c, values, "maxBufferSize", (double)limits.max_buffer_size);
    napi_value result = new_object(c);
    napi_set_named_property(c->env, result, "features", names);
    napi_set_named_property(c->env, result, "limits", values);
    return result;
}

// () => the best adapter's capabilities, name and driver, or undefined.
static napi_value best_adapter(call *c) {
    wtex_adapter_info info;
    uint32_t count = 0;
    if (wtex_list_adapters(&info, 1, &count, NULL) != WTEX_OK || !count)
        return NULL;
    napi_value adapter = new_capabilities(c, info.features, info.limits);
    set_text(c, adapter, "name", info.name);
    set_text(c, adapter, "driver", info.driver);
    return adapter;
}

static wtex_features to_features(call *c, napi_value array) {
    const char *names[33] = {NULL};
    for (unsigned i = 0; (1U << i) <= WTEX_FEATURES_ALL; i++)
        names[i] = wtex_feature_name(1U << i);
    wtex_features features = 0;
    for (uint32_t i = 0, count = length_of(c, array); i < count; i++)
        features |= 1U << to_enum(c, element(c, array, i), names, 0);
    return features;
}

// JavaScript's limits are all 64 bits wide.
static uint32_t to_limit(call *c, napi_value limits, const char *name) {
    uint64_t value = to_u64(c, member(c, limits, name), 0);
    return value > UINT32_MAX ? UINT32_MAX : (uint32_t)value;
}

static wtex_limits to_limits(call *c, napi_value limits) {
    return (wtex_limits){
        to_limit(c, limits, "maxTextureDimension1D"), to_limit(c, limits, "maxTextureDimension2D"),
        to_limit(c, limits, "maxTextureDimension3D"), to_limit(c, limits, "maxTextureArrayLayers"),
        to_u64(c, member(c, limits, "maxBufferSize"), 0)};
}

static wtex_path to_path(call *c, napi_value flags, const char *name) {
    static const char *const names[] = {"auto", "never", "always", NULL};
    return (wtex_path)to_enum(c, member(c, flags, name), names, WTEX_PATH_AUTO);
}

static wtex_tuning to_tuning(call *c, napi_value flags) {
    return (wtex_tuning){.staging_cap = to_u64(c, member(c, flags, "staging_cap"), 0),
                         .worker_threads = to_count(c, member(c, flags, "worker_threads")),
                         .host_copy = to_path(c, flags, "host_copy"),
                         .compute_copy = to_path(c, flags, "compute_copy"),
                         .shader_convert = to_path(c, flags, "shader_convert"),
                         .bands = to_path(c, flags, "bands"),
                         .draw_copy = to_path(c, flags, "draw_copy"),
                         .inline_write = to_path(c, flags, "inline_write"),
                         .transfer_queue = to_path(c, flags, "transfer_queue")};
}

// (owner, descriptor, flags, listener) => the device's capabilities, or an error.
static napi_value create_device(call *c) {
    char label[TEXT_SIZE];
    wtex_device_desc desc = {
        .label = to_text(c, member(c, c->args[1], "label"), label),
        .required_features = to_features(c, member(c, c->args[1], "requiredFeatures")),
        .required_limits = to_limits(c, member(c, c->args[1], "requiredLimits")),
        .on_error = on_error,
        .on_lost = on_lost,
        .tuning = to_tuning(c, c->args[2])};
    owned_device *owned = converted(c) ? allocate(c, 1, sizeof *owned) : NULL;
    if (!owned)
        return NULL;
    owned->env = c->env;
    napi_create_reference(c->env, c->args[3], 0, &owned->listener);
    desc.user = owned;
    wtex_error error;
    if (wtex_device_create(&desc, &owned->device, &error) != WTEX_OK) {
        release_device(c->env, owned, NULL);
        return new_error(c, &error);
    }
    napi_value result =
        new_capabilities(c, wtex_device_features(owned->device), wtex_device_limits(owned->device));
    wrap(c, c->args[0], &device_kind, owned);
    return result;
}

// (device)
static napi_value destroy_device(call *c) {
    wtex_device *device = to_device(c, c->args[0]);
    if (converted(c))
        wtex_device_destroy(device);
    return NULL;
}

// (device, filter)
static napi_value push_error_scope(call *c) {
    static const char *const filters[] = {"validation", "out-of-memory", "internal", NULL};
    wtex_device *device = to_device(c, c->args[0]);
    wtex_status filter = (wtex_status)to_enum(c, c->args[1], filters, WTEX_VALIDATION_ERROR);
    if (converted(c))
        wtex_push_error_scope(device, filter);
    return NULL;
}

// (device) => the error that the scope caught, or undefined.
static napi_value pop_error_scope(call *c) {
    wtex_device *device = to_device(c, c->args[0]);
    wtex_error error;
    if (!converted(c) || wtex_pop_error_scope(device, &error) != WTEX_OK || !error.status)
        return NULL;
    return new_error(c, &error);
}

// (device) => a ticket for all work so far.
static napi_value flush(call *c) {
    wtex_device *device = to_device(c, c->args[0]);
    uint64_t ticket = 0;
    if (converted(c))
        wtex_flush(device, &ticket);
    napi_value result = NULL;
    napi_create_int64(c->env, (int64_t)ticket, &result);
    return result;
}

// (device, ticket)
static napi_value wait_for(call *c) {
    wtex_device *device = to_device(c, c->args[0]);
    uint64_t ticket = to_u64(c, c->args[1], 0);
    if (converted(c))
        wtex_wait(device, ticket, WTEX_FOREVER);
    return NULL;
}

// (device) => how often each optional path was taken.
static napi_value path_counts(call *c) {
    wtex_stats stats = wtex_device_stats(to_device(c, c->args[0]));
    napi_value counts = new_object(c);
    set_number(c, counts, "host_copy", (double)stats.host_copies);
    set_number(c, counts, "compute_copy", (double)stats.compute_copies);
    set_number(c, counts, "shader_convert", (double)stats.shader_conversions);
    set_number(c, counts, "draw_copy", (double)stats.draw_copies);
    set_number(c, counts, "bands", (double)stats.bands);
    return counts;
}

const binding device_bindings[] = {
    {"bestAdapter", best_adapter},
    {"createDevice", create_device},
    {"destroyDevice", destroy_device},
    {"pushErrorScope", push_error_scope},
    {"popErrorScope", pop_error_scope},
    {"flush", flush},
    {"wait", wait_for},
    {"pathCounts", path_counts},
    {NULL, NULL},
};
