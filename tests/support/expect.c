// Checks of a call's status and of the error that it raised.
#include "internal.h"

static void expect_no_error(const char *file, int line, const char *call) {
    wtex_error error;
    if (test_take_error(&error))
        test_fail(file, line, "%s: unexpected %s (%s): %s", call, wtex_status_name(error.status),
                  wtex_rule_name(error.rule), error.message);
}

void test_expect_ok(const char *file, int line, const char *call, wtex_status got) {
    expect_no_error(file, line, call);
    if (got != WTEX_OK)
        test_fail(file, line, "%s: %s", call, wtex_status_name(got));
}

static const wtex_error *take_only_error(const char *file, int line, const char *call,
                                         wtex_status got) {
    static wtex_error error;
    if (!test_take_error(&error))
        test_fail(file, line, "%s raised no error, and returned: %s", call, wtex_status_name(got));
    expect_no_error(file, line, call);
    if (error.status != got)
        test_fail(file, line, "%s returned %s, but raised %s: %s", call, wtex_status_name(got),
                  wtex_status_name(error.status), error.message);
    return &error;
}

const wtex_error *test_expect_rule(const char *file, int line, const char *call, wtex_status got,
                                   wtex_rule rule) {
    const wtex_error *error = take_only_error(file, line, call, got);
    if (error->rule != rule)
        test_fail(file, line, "%s broke %s, not %s: %s", call, wtex_rule_name(error->rule),
                  wtex_rule_name(rule), error->message);
    return error;
}

const wtex_error *test_expect_error(const char *file, int line, const char *call, wtex_status got,
                                    wtex_status want) {
    const wtex_error *error = take_only_error(file, line, call, got);
    if (got != want)
        test_fail(file, line, "%s gave %s, not %s: %s", call, wtex_status_name(got),
                  wtex_status_name(want), error->message);
    return error;
}

const wtex_error *test_expect_rule_at_finish(const char *file, int line, const char *call,
                                             wtex_status got, wtex_encoder *encoder,
                                             wtex_rule rule) {
    expect_no_error(file, line, call);
    if (got != WTEX_VALIDATION_ERROR)
        test_fail(file, line, "%s was not refused: %s", call, wtex_status_name(got));
    wtex_commands *commands = NULL;
    wtex_status finished = wtex_encoder_finish(encoder, &commands);
    wtex_commands_release(commands);
    return test_expect_rule(file, line, call, finished, rule);
}
