// Encoders, the command buffers that they become, and the frames that they may belong to.
#ifndef WTEX_API_ENCODER_H
#define WTEX_API_ENCODER_H

#include "api/objects.h"

// A texture, at one generation, or a buffer that commands use.
typedef struct wtex_operand_ref {
    wtex_texture *texture;
    wtex_buffer *buffer;
    uint64_t generation;
} wtex_operand_ref;

// Recorded commands. Their images and buffers may be used only after their operands are checked.
typedef struct wtex_recording {
    wtex_ops ops;
    WTEX_ARRAY(wtex_operand_ref) operands;
} wtex_recording;

struct wtex_frame {
    wtex_device *device;
    size_t refs; // the handle's, and those of its encoders and reads
    wtex_open_frame open;
    bool ended;
    bool ending;        // wtex_frame_end is submitting the signal that follows its work
    wtex_ticket ticket; // of that signal; all zero until a submit has succeeded
};

struct wtex_encoder {
    wtex_device *device;
    wtex_encoder_info info;
    uint64_t serial;
    wtex_recording recording;
    wtex_error error; // the first
    // In a frame:
    wtex_frame *frame;
    VkCommandBuffer command_buffer;
    WTEX_ARRAY(wtex_stated_layouts) stated;
};

// Makes an encoder.
wtex_status wtex_encoder_new(wtex_call *call, const char *label, wtex_encoder **encoder);

// Takes a command's verdict: a validation error makes the encoder invalid, and is kept for finish.
// On WTEX_OK the device is alive, and there is room for two operands and `count` operations.
wtex_status wtex_encoder_accept(wtex_call *call, wtex_encoder *encoder, wtex_status verdict,
                                size_t count, size_t details);

// Note an operand, and say whether it still has its Vulkan object.
bool wtex_encoder_use_texture(wtex_encoder *encoder, wtex_texture *texture, uint64_t generation);
bool wtex_encoder_use_buffer(wtex_encoder *encoder, wtex_buffer *buffer);

// Checks that every operand may be used now. `encoder` is set for a frame's.
wtex_status wtex_recording_check(wtex_call *call, const wtex_recording *recording,
                                 const wtex_encoder *encoder);

// Drops the commands and the references to their operands.
void wtex_recording_clear(wtex_device *device, wtex_recording *recording);

// Records a valid encoder of a frame into its command buffer.
wtex_status wtex_frame_record_unlocking(wtex_call *call, wtex_encoder *encoder);

// Gives a frame that has ended its ticket.
wtex_status wtex_frame_signal_unlocking(wtex_frame *frame);

void wtex_frame_unref(wtex_frame *frame);

#endif
