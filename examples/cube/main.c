// An ordinary Vulkan program whose textures are all made by wtex. Point at a face to light it up;
// S saves a screenshot and Escape quits. `cube --help` lists the options.
//
// Where wtex comes in:
//   gpu.c        importing the program's device, and sharing its queue
//   renderer.c   the frame: begin, record, submit with semaphores and a fence, end
//   loader.c     images and their mipmaps, on another thread
//   materials.c  1x1 defaults, and descriptors for wtex's textures
//   atlas.c      small writes in every frame
//   pass.c       render targets that resize
//   picker.c     a polled read inside the frame
//   swapchain.c  wrapping images that wtex did not make
#include "options.h"
#include "renderer.h"
#include "window.h"

// The next frame of a run that `--frames` fixes in advance, or of one that follows the clock.
static struct frame_desc describe_frame(const struct options *options, const struct input *input,
                                        uint32_t number) {
    float seconds = options->frames ? (float)number / 60 : (float)glfwGetTime();
    struct frame_desc frame = {.size = input->size,
                               .pick = options->pick,
                               .scene_seconds = options->still ? 0 : seconds,
                               .dial_seconds = seconds};
    if (frame.pick.x < 0 && !options->frames)
        frame.pick = input->pointer;
    if (input->screenshot)
        frame.screenshot = options->screenshot ? options->screenshot : "cube.png";
    else if (number + 1 == options->frames)
        frame.screenshot = options->screenshot;
    return frame;
}

static void run(struct renderer *renderer, GLFWwindow *window, const struct options *options) {
    struct input input = {.size = options->size};
    while (!input.quit && (!options->frames || renderer->frames_drawn < options->frames)) {
        uint32_t number = renderer->frames_drawn;
        if (options->resize.width && number == options->frames / 2) {
            input.size = options->resize;
            if (window)
                window_resize(window, options->resize);
        }
        if (window)
            input = window_poll(window);
        if (number + 1 == options->frames)
            loader_finish(&renderer->scene.materials.loader); // so that every run ends alike

        struct frame_desc frame = describe_frame(options, &input, number);
        if (frame.size.width)
            renderer_draw(renderer, &frame);
    }
}

int main(int argc, char **argv) {
    struct options options = options_parse(argc, argv);
    GLFWwindow *window = options.headless ? NULL : window_open(options.size);
    struct gpu gpu;
    gpu_init(&gpu, window, options.validate);
    struct renderer renderer;
    renderer_init(&renderer, &gpu, options.image);

    run(&renderer, window, &options);

    renderer_destroy(&renderer);
    gpu_destroy(&gpu);
    if (window)
        window_close(window);
    return 0;
}
