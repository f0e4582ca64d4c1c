// The table of rules, and the error that breaking one gives.
#include "validation/check.h"

#include <stdarg.h>
#include <stdio.h>

typedef struct rule_info {
    const char *name;
    const char *text;
    wtex_status status;
} rule_info;

static const rule_info *info_of(wtex_rule rule) {
    static const rule_info rules[WTEX_RULE_COUNT] = {{"NONE", "", WTEX_OK},
#define RULE_INFO(id, kind, text) {#id, text, WTEX_##kind##_ERROR},
                                                     WTEX_RULES(RULE_INFO)
#undef RULE_INFO
    };
    return &rules[(uint32_t)rule < WTEX_RULE_COUNT ? rule : WTEX_RULE_NONE];
}

const char *wtex_rule_name(wtex_rule rule) {
    return info_of(rule)->name;
}

const char *wtex_rule_text(wtex_rule rule) {
    return info_of(rule)->text;
}

wtex_status wtex_rule_status(wtex_rule rule) {
    return info_of(rule)->status;
}

void wtex_refuse(wtex_check check, wtex_rule rule, const char *kind, const char *label,
                 const char *format, ...) {
    wtex_error *error = check.error;
    if (!error)
        return;
    error->status = wtex_rule_status(rule);
    error->rule = rule;
    // The call and the subject are both cut short, so the rest always has room.
    size_t length = (size_t)snprintf(error->message, sizeof error->message, "%.64s: %s%s",
                                     check.call ? check.call : "wtex",
                                     kind ? wtex_subject(kind, label).text : "", kind ? " " : "");
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message + length, sizeof error->message - length, format, arguments);
    va_end(arguments);
}

wtex_status wtex_validate_pointer(const char *call, const char *name, const void *pointer,
                                  wtex_error *error) {
    return check_pointer((wtex_check){call, error}, name, pointer);
}
