// One call from JavaScript: its arguments as C values, and wtex's handles as JavaScript objects.
//
// A value that cannot be converted throws a TypeError and reads as zero, so a function converts all
// of its arguments and then asks `converted` once.
#ifndef WTEX_PROVIDER_CALL_H
#define WTEX_PROVIDER_CALL_H

#include <node_api.h>
#include <wtex/wtex.h>

enum {
    MAX_ARGUMENTS = 6,
    TEXT_SIZE = 256
};

typedef struct call {
    napi_env env;
    napi_value args[MAX_ARGUMENTS]; // undefined past those that were given
} call;

// A function of the addon. It returns NULL for undefined. A table of them ends with a NULL name.
typedef struct binding {
    const char *name;
    napi_value (*run)(call *c);
} binding;

// The tables of device.c, resources.c and commands.c.
extern const binding device_bindings[], resource_bindings[], command_bindings[];

// Whether nothing has been thrown yet.
bool converted(call *c);

// A dictionary's member or an array's element; undefined if `object` is omitted.
napi_value member(call *c, napi_value object, const char *name);
napi_value element(call *c, napi_value array, uint32_t index);

// An array's length; 0 if it is omitted.
uint32_t length_of(call *c, napi_value array);

// Whether the value is other than undefined.
bool given(call *c, napi_value value);

// WebIDL's conversions. An omitted value is false, 0 or `omitted`.
bool to_bool(call *c, napi_value value);
double to_double(call *c, napi_value value);
uint32_t to_u32(call *c, napi_value value);
uint64_t to_u64(call *c, napi_value value, uint64_t omitted);

// A count field, which tells an explicit 0 from an omitted member.
uint32_t to_count(call *c, napi_value value);

// The value as a string in `text`, cut to fit. NULL if it is omitted.
const char *to_text(call *c, napi_value value, char text[TEXT_SIZE]);

// `first` plus the value's place among `names`, which end with NULL; 0 if it is omitted.
int to_enum(call *c, napi_value value, const char *const *names, int first);
wtex_format to_format(call *c, napi_value value);
wtex_aspect to_aspect(call *c, napi_value value);

// Either form, array or dictionary.
wtex_extent to_extent(call *c, napi_value value);
wtex_origin to_origin(call *c, napi_value value);
void to_color(call *c, napi_value value, double color[4]);

// The memory of a Uint8Array, and its size.
const void *to_bytes(call *c, napi_value value, size_t *size);

// Zeroed memory for `count` items, to be freed. NULL if it throws.
void *allocate(call *c, size_t count, size_t size);

// Results.
napi_value new_object(call *c);
napi_value new_text(call *c, const char *text);
void set_number(call *c, napi_value object, const char *name, double number);
void set_text(call *c, napi_value object, const char *name, const char *text);

// A kind of handle. Its address is its identity.
typedef struct handle_kind {
    const char *mismatch; // the message for an object of another kind
    napi_finalize release;
} handle_kind;

// The kinds that more than one file takes.
extern const handle_kind texture_kind, view_kind, buffer_kind;

// Makes `object` own `handle` until it is collected. Does nothing for NULL.
void wrap(call *c, napi_value object, const handle_kind *kind, void *handle);

// Whether `object` owns a handle of this kind, and that handle.
bool is_kind(call *c, napi_value object, const handle_kind *kind);
void *unwrap(call *c, napi_value object, const handle_kind *kind);
wtex_device *to_device(call *c, napi_value object);

#endif
