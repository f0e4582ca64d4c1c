// Debug groups, as the labelled regions of VK_EXT_debug_utils.
//
// A label adds no barrier and changes no order, so that a capture shows the work that would have
// run without it. Each group of operations carries its label to wherever it is scheduled, and so a
// region may be opened more than once.
#include "vk/plan/state.h"

#include <string.h>

// Labels that lie deeper are not shown, so that going from one to another takes bounded time.
#define MOST_NESTED 32U

wtex_status wtex_ops_open_label(const wtex_context *context, wtex_ops *ops, const char *text) {
    wtex_labels *labels = &ops->labels;
    uint32_t depth = labels->open ? labels->open->depth + 1 : 1;
    if (depth > MOST_NESTED || !context->import.debug_utils ||
        !context->instance_vk.vkCmdBeginDebugUtilsLabelEXT) {
        labels->unshown++;
        return WTEX_OK;
    }
    size_t size = strlen(text) + 1;
    wtex_label *label = wtex_allocate(&context->allocator, sizeof *label + size);
    if (!label)
        return wtex_no_memory();
    label->outer = labels->open;
    label->depth = depth;
    label->begin = ops->list.count;
    label->end = SIZE_MAX;
    memcpy(label->text, text, size);
    *(labels->last ? &labels->last->next : &labels->first) = label;
    labels->last = labels->open = label;
    return WTEX_OK;
}

void wtex_ops_close_label(wtex_ops *ops) {
    wtex_labels *labels = &ops->labels;
    if (labels->unshown) {
        labels->unshown--;
        return;
    }
    labels->open->end = ops->list.count;
    labels->open = labels->open->outer;
}

void wtex_ops_free_labels(const wtex_allocator *allocator, wtex_ops *ops) {
    while (ops->labels.first) {
        wtex_label *label = ops->labels.first;
        ops->labels.first = label->next;
        wtex_free(allocator, label);
    }
    ops->labels = (wtex_labels){0};
}

bool wtex_find_label(wtex_plan *plan, const wtex_label **upcoming, size_t index) {
    const wtex_label *before = plan->label;
    while (plan->label && plan->label->end <= index)
        plan->label = plan->label->outer;
    for (; *upcoming && (*upcoming)->begin <= index; *upcoming = (*upcoming)->next)
        if ((*upcoming)->end > index)
            plan->label = *upcoming;
    return plan->label != before;
}

static uint32_t depth_of(const wtex_label *label) {
    return label ? label->depth : 0;
}

void wtex_record_label(wtex_plan *plan, const wtex_label *label) {
    const wtex_instance_table *vk = &plan->context->instance_vk;
    const wtex_label *to_open[MOST_NESTED], *open = plan->recorded_label;
    size_t count = 0;
    plan->recorded_label = label;
    while (open != label) {
        if (label && label->depth > depth_of(open)) {
            to_open[count++] = label;
            label = label->outer;
        } else if (open) {
            vk->vkCmdEndDebugUtilsLabelEXT(plan->commands);
            open = open->outer;
        }
    }
    while (count) {
        VkDebugUtilsLabelEXT info = {.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT,
                                     .pLabelName = to_open[--count]->text};
        vk->vkCmdBeginDebugUtilsLabelEXT(plan->commands, &info);
    }
}
