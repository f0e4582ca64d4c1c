// Values in words, for messages. Only a refusal calls these.
#ifndef WTEX_NAMES_H
#define WTEX_NAMES_H

#include "format/format.h"

// A short text that is returned by value, and so lasts to the end of the expression that uses it.
typedef struct wtex_text {
    char text[128];
} wtex_text;

// An object: its label in quotes, cut if it is long, or without one "the <kind>".
wtex_text wtex_subject(const char *kind, const char *label);

// The length of as much of `text` as fits in `most` bytes, with no UTF-8 character cut in two.
size_t wtex_text_length(const char *text, size_t most);

// How to raise a device's limit to the adapter's, as the end of a message; "" if that is no higher.
wtex_text wtex_limit_advice(uint64_t limit, uint64_t adapter_limit);

// A set of flags, such as "COPY_SRC|COPY_DST". Unknown bits are in hexadecimal.
wtex_text wtex_usage_text(wtex_usage usage);
wtex_text wtex_buffer_usage_text(wtex_buffer_usage usage);

// " without the feature <name>" where a feature gives the format the capability, else "".
wtex_text wtex_without_feature(const wtex_format_info *format_info, wtex_capability capability);

// WebGPU's names for known values.
const char *wtex_aspect_name(wtex_aspect aspect);
const char *wtex_view_dimension_name(wtex_view_dimension dimension);

#endif
