#include "vk/resource/lease.h"

void wtex_lease_release(wtex_lease *lease) {
    if (--lease->shares)
        return;
    if (!lease->staging->closed)
        wtex_slice_give_back(lease->slice);
    wtex_free(&lease->staging->context->allocator, lease);
}

static void release_for_commands(wtex_context *context, wtex_resource *resource) {
    (void)context;
    wtex_lease_release((wtex_lease *)resource);
}

wtex_lease *wtex_lease_new(const wtex_staging *staging, wtex_slice slice) {
    wtex_lease *lease = wtex_allocate(&staging->context->allocator, sizeof *lease);
    if (lease)
        *lease = (wtex_lease){{release_for_commands, .needs_lock = true}, staging, slice, 1};
    return lease;
}

void wtex_lease_until_submitted_work(wtex_lease *lease) {
    lease->shares++;
    wtex_resource_track_in_flight(lease->staging->lifetimes, &lease->resource);
}

void wtex_lease_until_frames(wtex_lease *lease) {
    lease->shares++;
    wtex_resource_track_briefly(lease->staging->lifetimes, &lease->resource);
}
