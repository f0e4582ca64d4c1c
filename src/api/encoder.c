// An encoder's life, and that of its command buffer: create, finish, submit, release.
#include "api/encoder.h"
#include "validation/names.h"

#include <stdio.h>
#include <string.h>

struct wtex_commands {
    wtex_device *device;
    wtex_commands_info info;
    uint64_t submit; // the serial of the last submit that listed it
    wtex_recording recording;
};

static void free_encoder(wtex_encoder *encoder) {
    wtex_recording_clear(encoder->device, &encoder->recording);
    wtex_free(wtex_allocator_of(encoder->device), encoder->stated.at);
    if (encoder->frame)
        wtex_frame_unref(encoder->frame);
    wtex_object_free(encoder->device, encoder);
}

wtex_status wtex_encoder_new(wtex_call *call, const char *label, wtex_encoder **encoder) {
    wtex_device *device = call->device;
    WTEX_NEED(call, encoder);
    call->label = label;
    wtex_encoder *made = wtex_object_new(device, sizeof *made, &label);
    if (!made)
        return wtex_no_memory();
    made->device = device;
    made->info = (wtex_encoder_info){.label = label, .device = &device->info};
    made->serial = ++device->serial;
    made->recording.ops = device->spare_ops;
    device->spare_ops = (wtex_ops){0};
    if (label && *label && wtex_ops_open_label(&device->gpu.context, &made->recording.ops, label)) {
        free_encoder(made);
        return WTEX_OUT_OF_MEMORY;
    }
    *encoder = made;
    return wtex_gpu_alive(&device->gpu);
}

wtex_status wtex_encoder_create(wtex_device *device, const char *label, wtex_encoder **encoder) {
    if (encoder)
        *encoder = NULL;
    WTEX_ENTRY(device, device, wtex_encoder_new(&call, label, encoder));
}

// Whether the encoder may be finished, and then its first error.
static wtex_status verdict(wtex_call *call, const wtex_encoder *encoder) {
    call->label = encoder->info.label;
    WTEX_TRY(wtex_validate_finish(call->name, &encoder->info,
                                  encoder->frame && encoder->frame->ended, &call->error));
    if (encoder->error.status != WTEX_OK) {
        call->error = encoder->error;
        char *message = call->error.message;
        size_t used = strlen(message);
        wtex_text name = wtex_subject("encoder", call->label);
        if (call->label && *call->label &&
            used + strlen(name.text) + sizeof " (encoder )" <= WTEX_MESSAGE_SIZE)
            (void)snprintf(message + used, WTEX_MESSAGE_SIZE - used, " (encoder %s)", name.text);
        return call->error.status;
    }
    WTEX_TRY(wtex_validate_debug_groups(call->name, &encoder->info, &call->error));
    return wtex_gpu_alive(wtex_gpu_of(call));
}

// Whether a call that gave this status has left its handles as they were.
static bool may_repeat(wtex_status status) {
    return status == WTEX_OUT_OF_MEMORY || status == WTEX_AGAIN;
}

static wtex_status finish_unlocking(wtex_call *call, wtex_encoder *encoder,
                                    wtex_commands **commands) {
    wtex_device *device = call->device;
    if (!encoder->frame)
        WTEX_NEED(call, commands);
    wtex_status status = verdict(call, encoder);
    if (encoder->frame) {
        if (status == WTEX_OK)
            status = wtex_frame_record_unlocking(call, encoder);
        if (may_repeat(status))
            return status;
    } else {
        const char *label = encoder->info.label;
        wtex_commands *made = *commands = wtex_object_new(device, sizeof *made, &label);
        if (!made)
            return wtex_no_memory();
        *made = (wtex_commands){.device = device,
                                .info = {label, &device->info, status != WTEX_OK, false},
                                .recording = encoder->recording};
        encoder->recording = (wtex_recording){0};
        (void)wtex_keep_cause(call, status, &made->info.cause);
    }
    encoder->info.finished = true;
    wtex_recording_clear(device, &encoder->recording);
    return status;
}

wtex_status wtex_encoder_finish(wtex_encoder *encoder, wtex_commands **commands) {
    if (commands)
        *commands = NULL;
    WTEX_ENTRY(encoder, encoder->device, finish_unlocking(&call, encoder, commands));
}

static wtex_status run_unlocking(wtex_call *call, size_t count, wtex_commands *const *commands) {
    wtex_device *device = call->device;
    uint64_t serial = ++device->serial;
    for (size_t i = 0; i < count; i++) {
        wtex_commands *one = commands[i];
        bool repeated = one->device == device && one->submit == serial;
        WTEX_TRY(
            wtex_validate_submit(call->name, &device->info, &one->info, repeated, &call->error));
        WTEX_TRY(wtex_recording_check(call, &one->recording, NULL));
        one->submit = serial;
    }
    for (size_t i = 0; i < count; i++)
        commands[i]->recording.ops.next = i + 1 < count ? &commands[i + 1]->recording.ops : NULL;
    return wtex_queue_try_submit_unlocking(&device->gpu.queue,
                                           count ? &commands[0]->recording.ops : NULL, NULL);
}

static wtex_status submit_unlocking(wtex_call *call, size_t count, wtex_commands *const *commands) {
    for (size_t i = 0; i < count; i++) {
        WTEX_NEED(call, commands);
        WTEX_NEED(call, commands[i]);
    }
    wtex_status status = run_unlocking(call, count, commands);
    for (size_t i = 0; i < count && !may_repeat(status); i++) {
        if (commands[i]->device != call->device)
            continue;
        commands[i]->info.used = true;
        wtex_recording_clear(call->device, &commands[i]->recording);
    }
    return status;
}

wtex_status wtex_submit(wtex_device *device, size_t count, wtex_commands *const *commands) {
    WTEX_ENTRY(device, device, submit_unlocking(&call, count, commands));
}

static wtex_status run_encoder_unlocking(wtex_call *call, wtex_encoder *encoder) {
    WTEX_TRY(wtex_validate_encoder_submit(call->name, &encoder->info, &call->error));
    WTEX_TRY(verdict(call, encoder));
    WTEX_TRY(wtex_recording_check(call, &encoder->recording, NULL));
    return wtex_queue_try_submit_unlocking(&wtex_gpu_of(call)->queue, &encoder->recording.ops,
                                           NULL);
}

static wtex_status submit_encoder_unlocking(wtex_call *call, wtex_encoder *encoder) {
    wtex_status status;
    WTEX_REPEAT(status, run_encoder_unlocking(call, encoder));
    call->label = NULL; // it goes with the encoder
    free_encoder(encoder);
    return status;
}

wtex_status wtex_encoder_submit(wtex_encoder *encoder) {
    WTEX_ENTRY(encoder, encoder->device, submit_encoder_unlocking(&call, encoder));
}

void wtex_encoder_release(wtex_encoder *encoder) {
    WTEX_QUIET_ENTRY(encoder, encoder->device, free_encoder(encoder));
}

static void free_commands(wtex_commands *commands) {
    wtex_recording_clear(commands->device, &commands->recording);
    wtex_free_cause(commands->device, commands->info.cause);
    wtex_object_free(commands->device, commands);
}

void wtex_commands_release(wtex_commands *commands) {
    WTEX_QUIET_ENTRY(commands, commands->device, free_commands(commands));
}
