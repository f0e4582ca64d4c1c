// Error scopes. Each thread has its own stack, kept in the device.
#include "api/device.h"
#include "base/os.h"

struct wtex_scope {
    wtex_scope *outer;
    pthread_t thread;
    uint64_t first_push;
    wtex_status filter;
    wtex_error first;
};

// A new thread may get the pthread_t of one that ended with a scope open, so a thread is also known
// by the time of its first push.
static _Thread_local uint64_t first_push;

static bool is_mine(const wtex_scope *scope) {
    return scope->first_push == first_push && pthread_equal(scope->thread, pthread_self());
}

bool wtex_scopes_catch(wtex_device *device, const wtex_error *error) {
    for (wtex_scope *scope = device->scopes; scope; scope = scope->outer) {
        if (scope->filter == error->status && is_mine(scope)) {
            if (scope->first.status == WTEX_OK)
                scope->first = *error;
            return true;
        }
    }
    return false;
}

static void drop(wtex_device *device, wtex_scope **link) {
    wtex_scope *scope = *link;
    *link = scope->outer;
    wtex_free(&device->gpu.heap, scope);
}

void wtex_scopes_free(wtex_device *device) {
    while (device->scopes)
        drop(device, &device->scopes);
}

static wtex_status push(wtex_call *call, wtex_status filter) {
    wtex_device *device = call->device;
    WTEX_TRY(wtex_validate_push_error_scope(call->name, filter, &call->error));
    wtex_scope *scope = wtex_allocate(&device->gpu.heap, sizeof *scope);
    if (!scope)
        return wtex_no_memory(&device->gpu);
    scope->outer = device->scopes;
    if (!first_push)
        first_push = wtex_now_ns();
    scope->thread = pthread_self();
    scope->first_push = first_push;
    scope->filter = filter;
    device->scopes = scope;
    return WTEX_OK;
}

wtex_status wtex_push_error_scope(wtex_device *device, wtex_status filter) {
    WTEX_ENTRY(device, device, push(&call, filter));
}

static wtex_status pop(wtex_call *call, wtex_error *error) {
    wtex_device *device = call->device;
    wtex_scope **link = &device->scopes;
    while (*link && !is_mine(*link))
        link = &(*link)->outer;
    // On a lost device every pop succeeds, with no error.
    if (!*link)
        return device->gpu.lost ? WTEX_OK
                                : wtex_validate_pop_error_scope(call->name, 0, &call->error);
    if (error && !device->gpu.lost)
        *error = (*link)->first;
    drop(device, link);
    return WTEX_OK;
}

wtex_status wtex_pop_error_scope(wtex_device *device, wtex_error *error) {
    if (error)
        *error = (wtex_error){0};
    WTEX_ENTRY(device, device, pop(&call, error));
}
