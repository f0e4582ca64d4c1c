// writeTexture in two steps, between which the caller fills staging itself.
#include "api/objects.h"

struct wtex_reservation {
    wtex_texture_copy destination; // it holds a reference to the texture
    uint64_t generation;
    wtex_size size;
    wtex_reserved memory;
    bool committed;
};

static void free_reservation(wtex_reservation *reservation) {
    wtex_texture *texture = reservation->destination.texture;
    wtex_reserved_end(&texture->device->gpu.transfers, &reservation->memory);
    wtex_object_free(texture->device, reservation);
    wtex_texture_unref(texture);
}

static wtex_status reserve_unlocking(wtex_call *call, const wtex_texture_copy *destination,
                                     wtex_extent extent, uint64_t timeout_ns,
                                     wtex_reservation **reservation, void **data, size_t *size) {
    wtex_linear_info rows;
    WTEX_NEED(call, reservation);
    WTEX_NEED(call, data);
    WTEX_TRY(wtex_validate_reserve_write(call->name, &call->device->info, destination,
                                         wtex_copy_info_of(destination), extent, &rows,
                                         &call->error));
    WTEX_TRY(wtex_gpu_alive(wtex_gpu_of(call)));
    wtex_texture *texture = destination->texture;
    const char *no_label = NULL;
    call->label = texture->info.label;
    wtex_reservation *made = wtex_object_new(call->device, sizeof *made, &no_label);
    if (!made)
        return wtex_no_memory();
    *made = (wtex_reservation){*destination, texture->generation, rows.size};
    texture->refs++;
    wtex_status status = wtex_reserve_unlocking(&wtex_gpu_of(call)->transfers, rows.bytes,
                                                timeout_ns, &made->memory);
    if (status == WTEX_OK) // a device that is being destroyed is about to free that memory
        status = wtex_gpu_alive(wtex_gpu_of(call));
    if (status != WTEX_OK) {
        free_reservation(made);
        return status;
    }
    *reservation = made;
    *data = made->memory.data;
    if (size)
        *size = (size_t)rows.bytes;
    return WTEX_OK;
}

wtex_status wtex_reserve_write(wtex_device *device, const wtex_texture_copy *destination,
                               wtex_extent extent, uint64_t timeout_ns,
                               wtex_reservation **reservation, void **data, size_t *size) {
    if (reservation)
        *reservation = NULL;
    if (data)
        *data = NULL;
    if (size)
        *size = 0;
    WTEX_ENTRY(device, device,
               reserve_unlocking(&call, destination, extent, timeout_ns, reservation, data, size));
}

static wtex_status commit_unlocking(wtex_call *call, wtex_reservation *reservation) {
    wtex_transfers *transfers = &wtex_gpu_of(call)->transfers;
    const wtex_texture *texture = reservation->destination.texture;
    wtex_texture_info info = texture->info;
    info.destroyed |= reservation->generation != texture->generation;
    WTEX_TRY(wtex_validate_commit(call->name, &info, reservation->committed, &call->error));
    WTEX_TRY(wtex_gpu_alive(wtex_gpu_of(call)));
    call->label = texture->info.label;
    wtex_place to = wtex_place_of(&reservation->destination);
    if (!wtex_size_is_empty(reservation->size))
        WTEX_TRY(wtex_reserved_commit_unlocking(transfers, &reservation->memory, &to,
                                                reservation->size));
    reservation->committed = true;
    wtex_reserved_end(transfers, &reservation->memory);
    return WTEX_OK;
}

wtex_status wtex_reservation_commit(wtex_reservation *reservation) {
    WTEX_ENTRY(reservation, reservation->destination.texture->device,
               commit_unlocking(&call, reservation));
}

void wtex_reservation_release(wtex_reservation *reservation) {
    WTEX_QUIET_ENTRY(reservation, reservation->destination.texture->device,
                     free_reservation(reservation));
}
