// The layouts of a plan's images while it is recorded. Most commands want a whole image in one
// layout, but a mip chain reads one mip while it writes the next, so mips can be apart.
#include "vk/plan/state.h"

static VkImageLayout layout_of(const wtex_use *use, uint32_t mip) {
    return use->apart_mips >> mip & 1 ? (VkImageLayout)use->mip_layouts[mip] : use->layout;
}

// One transition for each run of these mips that share a layout.
static void add_transitions(wtex_plan *plan, const wtex_vk_image *image, uint32_t mips,
                            VkImageLayout to) {
    const wtex_use *use = &image->resource.use;
    VkImageSubresourceRange run = use->range;
    for (uint32_t mip = 0; mips >> mip;) {
        run.baseMipLevel = mip;
        VkImageLayout from = layout_of(use, mip);
        while ((mips >> mip & 1) && layout_of(use, mip) == from)
            mip++;
        run.levelCount = mip - run.baseMipLevel;
        if (!run.levelCount)
            mip++;
        else if (from != to)
            wtex_add_transition(plan, image, run, from, to);
    }
}

void wtex_choose_layout(wtex_plan *plan, wtex_vk_image *image, uint32_t mips,
                        VkImageLayout layout) {
    wtex_use *use = &image->resource.use;
    const uint32_t all = ((1U << use->range.levelCount) - 1) << use->range.baseMipLevel;
    if (use->chosen_for != plan->choice)
        use->chosen_mips = 0;
    use->chosen_for = plan->choice;
    mips &= all & ~(uint32_t)use->chosen_mips;
    use->chosen_mips |= (uint16_t)mips;
    if (!use->apart_mips && use->layout == layout)
        return;
    add_transitions(plan, image, mips, layout);
    if (mips == all || layout == use->layout) {
        use->layout = layout;
        use->apart_mips &= (uint16_t)~mips;
        return;
    }
    use->apart_mips |= (uint16_t)mips;
    for (uint32_t mip = 0; mips >> mip; mip++)
        if (mips >> mip & 1)
            use->mip_layouts[mip] = (uint8_t)layout;
}
