// A render thread's calls: getters, polls, small writes, views, encoding, frames and submits. None
// of them may wait for the GPU, or for another thread's slow step.
#ifndef WTEX_TESTS_ROBUST_RENDER_H
#define WTEX_TESTS_ROBUST_RENDER_H

#include "common.h"

typedef struct renderer renderer;

// Makes all that the calls work on, and leaves the queue idle.
renderer *renderer_new(wtex_device *device);

// Each of these makes more of the calls than the one before it: the getters; all that needs no
// vkQueueSubmit; and all.
void render_getters(renderer *r);
void render_without_submits(renderer *r);
void render_frame(renderer *r);

// Waits for the queue, and checks that the last small write and the last frame's read are right.
void renderer_check(renderer *r);

#endif
