#include "vk/gpu.h"

// What a retired resource counts for at least, so that many small ones also cause a submit.
#define LEAST_BYTES (16 * WTEX_KIB)

static void append(wtex_resources *list, wtex_resource *resource) {
    resource->previous = list->last;
    resource->next = NULL;
    *(list->last ? &list->last->next : &list->first) = resource;
    list->last = resource;
}

static wtex_resource *unlink_from(wtex_resources *list, wtex_resource *resource) {
    *(resource->previous ? &resource->previous->next : &list->first) = resource->next;
    *(resource->next ? &resource->next->previous : &list->last) = resource->previous;
    return resource;
}

static void await_submit(wtex_lifetimes *lifetimes, wtex_resource *resource) {
    append(&lifetimes->unstamped, resource);
    lifetimes->unstamped_bytes += WTEX_MAX(resource->bytes, LEAST_BYTES);
}

void wtex_resource_add(wtex_gpu *gpu, wtex_resource *resource,
                       void (*free)(wtex_gpu *, wtex_resource *)) {
    resource->free = free;
    append(&gpu->lifetimes.live, resource);
}

bool wtex_resource_idle(wtex_gpu *gpu, const wtex_resource *resource) {
    return resource->queued_in != gpu->queue.epoch && wtex_queue_done(gpu, resource->last_use);
}

void wtex_resource_retire(wtex_gpu *gpu, wtex_resource *resource) {
    wtex_lifetimes *lifetimes = &gpu->lifetimes;
    resource->retired = true;
    if (resource->pins)
        return;
    unlink_from(&lifetimes->live, resource);
    if (resource->exposed && lifetimes->frames) {
        resource->due = lifetimes->frames_begun;
        append(&lifetimes->framed, resource);
    } else if (resource->exposed || resource->queued_in == gpu->queue.epoch) {
        // Only a later signal can vouch for what the application has submitted by itself.
        await_submit(lifetimes, resource);
    } else if (wtex_queue_done(gpu, resource->last_use)) {
        resource->free(gpu, resource);
    } else {
        resource->due = gpu->queue.submitted;
        append(&lifetimes->dying, resource);
    }
}

void wtex_resource_add_briefly(wtex_gpu *gpu, wtex_resource *resource,
                               void (*free)(wtex_gpu *, wtex_resource *)) {
    resource->exposed = true;
    wtex_resource_add(gpu, resource, free);
    wtex_resource_retire(gpu, resource);
}

void wtex_resource_unpin(wtex_gpu *gpu, wtex_resource *resource) {
    if (!--resource->pins && resource->retired)
        wtex_resource_retire(gpu, resource);
}

void wtex_lifetimes_stamp(wtex_lifetimes *lifetimes, uint64_t ticket) {
    while (lifetimes->unstamped.first) {
        wtex_resource *resource = unlink_from(&lifetimes->unstamped, lifetimes->unstamped.first);
        resource->due = ticket;
        append(&lifetimes->dying, resource);
    }
    lifetimes->unstamped_bytes = 0;
}

static void free_first(wtex_gpu *gpu, wtex_resources *list) {
    wtex_resource *resource = unlink_from(list, list->first);
    resource->free(gpu, resource);
}

void wtex_lifetimes_collect(wtex_gpu *gpu) {
    wtex_resources *dying = &gpu->lifetimes.dying;
    while (dying->first && dying->first->due <= gpu->queue.completed)
        free_first(gpu, dying);
}

void wtex_lifetimes_close(wtex_gpu *gpu) {
    wtex_lifetimes *lifetimes = &gpu->lifetimes;
    wtex_resources *lists[] = {&lifetimes->dying, &lifetimes->unstamped, &lifetimes->framed,
                               &lifetimes->live};
    for (size_t i = 0; i < WTEX_LENGTH(lists); i++)
        while (lists[i]->first)
            free_first(gpu, lists[i]);
    lifetimes->unstamped_bytes = 0;
}

void wtex_lifetimes_open_frame(wtex_lifetimes *lifetimes, wtex_open_frame *frame) {
    *frame = (wtex_open_frame){.number = ++lifetimes->frames_begun};
    wtex_open_frame **link = &lifetimes->frames;
    while (*link)
        link = &(*link)->next;
    *link = frame;
}

void wtex_lifetimes_close_frame(wtex_lifetimes *lifetimes, wtex_open_frame *frame) {
    wtex_open_frame **link = &lifetimes->frames;
    while (*link != frame)
        link = &(*link)->next;
    *link = frame->next;
    uint64_t oldest = lifetimes->frames ? lifetimes->frames->number : UINT64_MAX;
    while (lifetimes->framed.first && lifetimes->framed.first->due < oldest)
        await_submit(lifetimes, unlink_from(&lifetimes->framed, lifetimes->framed.first));
}
