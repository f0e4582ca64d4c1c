// WebIDL's conversions, and the module's entry point.
#include "call.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MAX_SAFE_INTEGER 9007199254740991.0

bool converted(call *c) {
    bool pending = false;
    napi_is_exception_pending(c->env, &pending);
    return !pending;
}

static void type_error(call *c, const char *message) {
    if (converted(c))
        napi_throw_type_error(c->env, NULL, message);
}

static bool has_type(call *c, napi_value value, napi_valuetype wanted) {
    napi_valuetype type = napi_undefined;
    napi_typeof(c->env, value, &type);
    return type == wanted;
}

bool given(call *c, napi_value value) {
    return !has_type(c, value, napi_undefined);
}

napi_value member(call *c, napi_value object, const char *name) {
    napi_value value = NULL;
    if (given(c, object))
        napi_get_named_property(c->env, object, name, &value);
    return value;
}

napi_value element(call *c, napi_value array, uint32_t index) {
    napi_value value = NULL;
    napi_get_element(c->env, array, index, &value);
    return value;
}

uint32_t length_of(call *c, napi_value array) {
    uint32_t length = 0;
    if (given(c, array) && napi_get_array_length(c->env, array, &length) != napi_ok)
        type_error(c, "expected an array");
    return length;
}

bool to_bool(call *c, napi_value value) {
    bool result = false;
    if (napi_coerce_to_bool(c->env, value, &value) == napi_ok)
        napi_get_value_bool(c->env, value, &result);
    return result;
}

double to_double(call *c, napi_value value) {
    double number = 0;
    if (given(c, value) && napi_coerce_to_number(c->env, value, &value) == napi_ok)
        napi_get_value_double(c->env, value, &number);
    if (isfinite(number))
        return number;
    type_error(c, "expected a finite number");
    return 0;
}

// [EnforceRange].
static uint64_t to_integer(call *c, napi_value value, double max) {
    double number = trunc(to_double(c, value));
    if (number >= 0 && number <= max)
        return (uint64_t)number;
    type_error(c, "an integer is out of range");
    return 0;
}

uint32_t to_u32(call *c, napi_value value) {
    return (uint32_t)to_integer(c, value, UINT32_MAX);
}

uint64_t to_u64(call *c, napi_value value, uint64_t omitted) {
    return given(c, value) ? to_integer(c, value, MAX_SAFE_INTEGER) : omitted;
}

uint32_t to_count(call *c, napi_value value) {
    if (!given(c, value))
        return 0;
    // UINT32_MAX would mean omitted, and its neighbour is as far past every limit.
    uint32_t n = to_u32(c, value);
    return wtex_count(n == UINT32_MAX ? n - 1 : n);
}

const char *to_text(call *c, napi_value value, char text[TEXT_SIZE]) {
    if (!given(c, value) || napi_coerce_to_string(c->env, value, &value) != napi_ok)
        return NULL;
    napi_get_value_string_utf8(c->env, value, text, TEXT_SIZE, NULL);
    return text;
}

int to_enum(call *c, napi_value value, const char *const *names, int first) {
    char text[TEXT_SIZE];
    if (!to_text(c, value, text))
        return 0;
    for (int i = 0; names[i]; i++)
        if (strcmp(names[i], text) == 0)
            return first + i;
    type_error(c, "a string is not a value of its enumeration");
    return 0;
}

wtex_format to_format(call *c, napi_value value) {
    char text[TEXT_SIZE];
    wtex_format format = wtex_format_from_name(to_text(c, value, text));
    if (!format && given(c, value))
        type_error(c, "expected a GPUTextureFormat");
    return format;
}

wtex_aspect to_aspect(call *c, napi_value value) {
    static const char *const names[] = {"all", "stencil-only", "depth-only", NULL};
    return (wtex_aspect)to_enum(c, value, names, WTEX_ASPECT_ALL);
}

static napi_value component(call *c, napi_value value, uint32_t index, const char *name) {
    bool array = false;
    napi_is_array(c->env, value, &array);
    return array ? element(c, value, index) : member(c, value, name);
}

wtex_extent to_extent(call *c, napi_value value) {
    napi_value height = component(c, value, 1, "height");
    return (wtex_extent){to_u32(c, component(c, value, 0, "width")),
                         given(c, height) ? to_u32(c, height) : 1,
                         to_count(c, component(c, value, 2, "depthOrArrayLayers"))};
}

wtex_origin to_origin(call *c, napi_value value) {
    return (wtex_origin){to_u32(c, component(c, value, 0, "x")),
                         to_u32(c, component(c, value, 1, "y")),
                         to_u32(c, component(c, value, 2, "z"))};
}

void to_color(call *c, napi_value value, double color[4]) {
    static const char *const names[] = {"r", "g", "b", "a"};
    for (uint32_t i = 0; i < 4; i++)
        color[i] = to_double(c, component(c, value, i, names[i]));
}

const void *to_bytes(call *c, napi_value value, size_t *size) {
    void *data = NULL;
    *size = 0;
    if (napi_get_typedarray_info(c->env, value, NULL, size, &data, NULL, NULL) != napi_ok)
        type_error(c, "expected a Uint8Array");
    return data;
}

void *allocate(call *c, size_t count, size_t size) {
    void *memory = calloc(count + 1, size);
    if (!memory)
        napi_throw_range_error(c->env, NULL, "out of memory");
    return memory;
}

napi_value new_object(call *c) {
    napi_value object = NULL;
    napi_create_object(c->env, &object);
    return object;
}

napi_value new_text(call *c, const char *text) {
    napi_value value = NULL;
    if (text)
        napi_create_string_utf8(c->env, text, NAPI_AUTO_LENGTH, &value);
    return value;
}

void set_number(call *c, napi_value object, const char *name, double number) {
    napi_value value = NULL;
    napi_create_double(c->env, number, &value);
    napi_set_named_property(c->env, object, name, value);
}

void set_text(call *c, napi_value object, const char *name, const char *text) {
    napi_set_named_property(c->env, object, name, new_text(c, text));
}

void wrap(call *c, napi_value object, const handle_kind *kind, void *handle) {
    if (!handle)
        return;
    if (napi_wrap(c->env, object, handle, kind->release, NULL, NULL) == napi_ok)
        napi_type_tag_object(c->env, object, &(napi_type_tag){(uintptr_t)kind, 1});
    else
        kind->release(c->env, handle, NULL);
}

bool is_kind(call *c, napi_value object, const handle_kind *kind) {
    bool tagged = false;
    if (has_type(c, object, napi_object))
        napi_check_object_type_tag(c->env, object, &(napi_type_tag){(uintptr_t)kind, 1}, &tagged);
    return tagged;
}

void *unwrap(call *c, napi_value object, const handle_kind *kind) {
    void *handle = NULL;
    if (is_kind(c, object, kind))
        napi_unwrap(c->env, object, &handle);
    else
        type_error(c, kind->mismatch);
    return handle;
}

static napi_value dispatch(napi_env env, napi_callback_info info) {
    call c = {.env = env};
    size_t count = MAX_ARGUMENTS;
    void *entry = NULL;
    napi_get_cb_info(env, info, &count, c.args, NULL, &entry);
    return ((const binding *)entry)->run(&c);
}

static void export_all(napi_env env, napi_value exports, const binding *table) {
    for (; table->name; table++) {
        napi_value function = NULL;
        napi_create_function(env, table->name, NAPI_AUTO_LENGTH, dispatch, (void *)table,
                             &function);
        napi_set_named_property(env, exports, table->name, function);
    }
}

// NAPI_MODULE_INIT defines this without declaring it.
NAPI_MODULE_EXPORT int32_t NODE_API_MODULE_GET_API_VERSION(void);

NAPI_MODULE_INIT() {
    export_all(env, exports, device_bindings);
    export_all(env, exports, resource_bindings);
    export_all(env, exports, command_bindings);
    return exports;
}
