#include "vk/resource/lifetime.h"

static void append(wtex_resource_list *list, wtex_resource *resource) {
    resource->previous = list->last;
    resource->next = NULL;
    *(list->last ? &list->last->next : &list->first) = resource;
    list->last = resource;
}

static wtex_resource *take_from(wtex_resource_list *list, wtex_resource *resource) {
    *(resource->previous ? &resource->previous->next : &list->first) = resource->next;
    *(resource->next ? &resource->next->previous : &list->last) = resource->previous;
    return resource;
}

static bool first_is_due(const wtex_resource_list *list, uint64_t reached) {
    return list->first && list->first->due <= reached;
}

// Each counts for at least a few pages, so that many small resources also add up to a submit.
static uint64_t weight(const wtex_resource *resource) {
    return WTEX_MAX(resource->bytes, 16 * WTEX_KIB);
}

static void await_batch(wtex_lifetimes *lifetimes, wtex_resource *resource) {
    resource->due = lifetimes->timeline->open_batch;
    append(&lifetimes->unsubmitted, resource);
    lifetimes->unsubmitted_bytes += weight(resource);
}

void wtex_resource_track_in_flight(wtex_lifetimes *lifetimes, wtex_resource *resource) {
    resource->due = lifetimes->timeline->submitted;
    append(&lifetimes->unfinished, resource);
}

static bool is_done_by_now(wtex_ticket ticket) {
    return wtex_ticket_is_done(ticket) ||
           (wtex_timeline_read(ticket.timeline) == WTEX_OK && wtex_ticket_is_done(ticket));
}

bool wtex_resource_is_idle(const wtex_resource *resource) {
    return !wtex_resource_is_batched(resource) && is_done_by_now(resource->last_use) &&
           is_done_by_now(resource->streamed);
}

void wtex_resource_track(wtex_lifetimes *lifetimes, wtex_resource *resource) {
    append(&lifetimes->live, resource);
}

void wtex_resource_discard(wtex_lifetimes *lifetimes, wtex_resource *resource) {
    if (resource->needs_lock) {
        resource->free(lifetimes->timeline->context, resource);
        return;
    }
    append(&lifetimes->garbage, resource);
    lifetimes->garbage_bytes += weight(resource);
    lifetimes->garbage_has_views |= resource->has_views;
}

// An image that the main queue never acquired may outlast all of that queue's work.
static void await_stream(wtex_lifetimes *lifetimes, wtex_resource *resource) {
    if (is_done_by_now(resource->streamed))
        wtex_resource_discard(lifetimes, resource);
    else
        append(&lifetimes->streaming, resource);
}

void wtex_resource_retire(wtex_lifetimes *lifetimes, wtex_resource *resource) {
    resource->retiring = resource->pins;
    if (resource->retiring)
        return;
    take_from(&lifetimes->live, resource);
    if (resource->exposed && lifetimes->frames) {
        resource->due = lifetimes->frames_begun;
        append(&lifetimes->framed, resource);
    } else if (resource->exposed || wtex_resource_is_batched(resource)) {
        // wtex cannot see what the application has submitted by itself, but a signal that is
        // submitted later comes after it.
        await_batch(lifetimes, resource);
    } else if (is_done_by_now(resource->last_use)) {
        await_stream(lifetimes, resource);
    } else {
        wtex_resource_track_in_flight(lifetimes, resource);
    }
}

void wtex_resource_track_briefly(wtex_lifetimes *lifetimes, wtex_resource *resource) {
    resource->exposed = true;
    wtex_resource_track(lifetimes, resource);
    wtex_resource_retire(lifetimes, resource);
}

void wtex_lifetimes_open_frame(wtex_lifetimes *lifetimes, wtex_open_frame *frame) {
    *frame = (wtex_open_frame){.number = ++lifetimes->frames_begun};
    wtex_open_frame **at = &lifetimes->frames;
    while (*at)
        at = &(*at)->next;
    *at = frame;
}

void wtex_lifetimes_close_frame(wtex_lifetimes *lifetimes, wtex_open_frame *frame) {
    wtex_open_frame **at = &lifetimes->frames;
    while (*at != frame)
        at = &(*at)->next;
    *at = frame->next;
    uint64_t ended = lifetimes->frames ? lifetimes->frames->number - 1 : UINT64_MAX;
    while (first_is_due(&lifetimes->framed, ended))
        await_batch(lifetimes, take_from(&lifetimes->framed, lifetimes->framed.first));
}

void wtex_lifetimes_advance(wtex_lifetimes *lifetimes) {
    wtex_resource_list *unsubmitted = &lifetimes->unsubmitted, *unfinished = &lifetimes->unfinished;
    while (first_is_due(unsubmitted, lifetimes->timeline->submitted_batch)) {
        lifetimes->unsubmitted_bytes -= weight(unsubmitted->first);
        wtex_resource_track_in_flight(lifetimes, take_from(unsubmitted, unsubmitted->first));
    }
    while (first_is_due(unfinished, lifetimes->timeline->completed)) {
        wtex_resource *resource = take_from(unfinished, unfinished->first);
        resource->retiring = resource->pins;
        if (resource->retiring)
            wtex_resource_track(lifetimes, resource);
        else
            await_stream(lifetimes, resource);
    }
    wtex_resource_list *streaming = &lifetimes->streaming;
    while (streaming->first && wtex_ticket_is_done(streaming->first->streamed))
        wtex_resource_discard(lifetimes, take_from(streaming, streaming->first));
}

wtex_resource *wtex_lifetimes_take_garbage(wtex_lifetimes *lifetimes) {
    wtex_resource *garbage = lifetimes->garbage.first;
    lifetimes->garbage = (wtex_resource_list){0};
    lifetimes->garbage_bytes = 0;
    lifetimes->garbage_has_views = false;
    return garbage;
}

void wtex_garbage_free(wtex_context *context, wtex_resource *garbage) {
    while (garbage) {
        wtex_resource *next = garbage->next;
        garbage->free(context, garbage);
        garbage = next;
    }
}

void wtex_lifetimes_close(wtex_lifetimes *lifetimes) {
    wtex_resource_list *lists[] = {&lifetimes->streaming, &lifetimes->unfinished,
                                   &lifetimes->unsubmitted, &lifetimes->framed, &lifetimes->live};
    for (size_t i = 0; i < WTEX_LENGTH(lists); i++)
        while (lists[i]->first)
            wtex_resource_discard(lifetimes, take_from(lists[i], lists[i]->first));
    lifetimes->unsubmitted_bytes = 0;
}
