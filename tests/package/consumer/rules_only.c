// A program that checks descriptions with wtex::validation, and has no Vulkan.
#include <string.h>
#include <wtex/validation.h>

int main(void) {
    wtex_device_info device = {.limits = {8192, 8192, 2048, 256, 1 << 28}};
    wtex_texture_desc desc = {.label = "atlas",
                              .size = {8192, 1},
                              .format = wtex_format_from_name("rgba8unorm"),
                              .usage = WTEX_USAGE_COPY_DST};
    wtex_texture_info texture;
    wtex_error error;
    if (wtex_validate_texture_create("check", &device, &desc, &texture, &error) != WTEX_OK)
        return 1;

    desc.size.width++;
    wtex_status status = wtex_validate_texture_create("check", &device, &desc, &texture, &error);
    return status == WTEX_VALIDATION_ERROR && strstr(error.message, "8193") ? 0 : 1;
}
