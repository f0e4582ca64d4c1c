#include "vk/resource/resources.h"

wtex_status wtex_resources_open(wtex_resources *resources, wtex_context *context,
                                uint64_t staging_cap, const char *label) {
    resources->timeline = (wtex_timeline){.context = context, .open_batch = 1};
    resources->stream = (wtex_timeline){.context = context};
    resources->lifetimes.timeline = &resources->timeline;
    resources->arenas.lifetimes = &resources->lifetimes;
    resources->spares.lifetimes = &resources->lifetimes;
    wtex_staging_init(&resources->staging, &resources->lifetimes, staging_cap);
    WTEX_TRY(wtex_pipelines_open(&resources->pipelines, context));
    WTEX_TRY(wtex_timeline_open(&resources->stream, label));
    return wtex_timeline_open(&resources->timeline, label);
}

void wtex_resources_close(wtex_resources *resources) {
    wtex_lifetimes_close(&resources->lifetimes);
    resources->spares.first = NULL;
    wtex_staging_close(&resources->staging);
    wtex_garbage_free(resources->timeline.context,
                      wtex_lifetimes_take_garbage(&resources->lifetimes));
    (void)wtex_memory_trim(resources->timeline.context);
    wtex_pipelines_close(&resources->pipelines);
    wtex_timeline_close(&resources->stream);
    wtex_timeline_close(&resources->timeline);
}
