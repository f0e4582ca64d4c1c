// Every rule that wtex checks: its id, the status that breaking it gives, and its text.
#ifndef WTEX_RULES_H
#define WTEX_RULES_H

typedef enum wtex_rule {
    WTEX_RULE_NONE = 0,
    WTEX_RULE_COUNT
} wtex_rule;

#endif
