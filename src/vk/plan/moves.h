// Many copies between two buffers as one dispatch: writes to buffers (path_move.c), and copies into
// a compressed image by way of a buffer (path_patch.c).
#ifndef WTEX_VK_PLAN_MOVES_H
#define WTEX_VK_PLAN_MOVES_H

#include "vk/plan/tiles.h"

// The work of one workgroup, unless a single row is longer.
#define WTEX_MOVE_WORDS 4096U

// Mirrors the moves of move.comp. It counts in words, from the start of each binding.
typedef struct wtex_move {
    uint32_t from, from_step, to;
    uint32_t width_rows; // width | rows << 16
} wtex_move;

// These prepare a group of copies for their path, if that is the better one for it.
wtex_status wtex_prepare_moves(wtex_plan *plan, wtex_group *group);
wtex_status wtex_prepare_patch(wtex_plan *plan, wtex_group *group);

#endif
