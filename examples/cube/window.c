#include "window.h"

static VkExtent2D size_in_pixels(GLFWwindow *window) {
    int width = 0;
    int height = 0;
    glfwGetFramebufferSize(window, &width, &height);
    return width && height ? (VkExtent2D){(uint32_t)width, (uint32_t)height} : (VkExtent2D){0, 0};
}

static void on_key(GLFWwindow *window, int key, int scancode, int action, int modifiers) {
    (void)scancode, (void)modifiers;
    struct input *input = glfwGetWindowUserPointer(window);
    if (input && action == GLFW_PRESS) {
        input->screenshot |= key == GLFW_KEY_S;
        input->quit |= key == GLFW_KEY_ESCAPE;
    }
}

GLFWwindow *window_open(VkExtent2D size) {
    GLFWwindow *window = NULL;
    if (glfwInit()) {
        glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
        window = glfwCreateWindow((int)size.width, (int)size.height, "wtex cube", NULL, NULL);
    }
    if (!window) {
        const char *cause = "unknown";
        glfwGetError(&cause);
        fatal("cannot open a window (%s); try --headless", cause);
    }
    glfwSetKeyCallback(window, on_key);
    return window;
}

static VkOffset2D pointer_in_pixels(GLFWwindow *window, VkExtent2D pixels) {
    int width = 0;
    int height = 0;
    glfwGetWindowSize(window, &width, &height);
    if (!width || !height || !glfwGetWindowAttrib(window, GLFW_HOVERED))
        return (VkOffset2D){-1, -1};
    double x = 0;
    double y = 0;
    glfwGetCursorPos(window, &x, &y);
    return (VkOffset2D){(int32_t)(x * pixels.width / width), (int32_t)(y * pixels.height / height)};
}

struct input window_poll(GLFWwindow *window) {
    struct input input = {0};
    glfwSetWindowUserPointer(window, &input);
    if (size_in_pixels(window).width)
        glfwPollEvents();
    else
        glfwWaitEvents();
    glfwSetWindowUserPointer(window, NULL);
    input.size = size_in_pixels(window);
    input.pointer = pointer_in_pixels(window, input.size);
    input.quit |= glfwWindowShouldClose(window) != 0;
    return input;
}

void window_resize(GLFWwindow *window, VkExtent2D size) {
    glfwSetWindowSize(window, (int)size.width, (int)size.height);
    for (double deadline = glfwGetTime() + 1; glfwGetTime() < deadline;) {
        int width = 0;
        int height = 0;
        glfwGetWindowSize(window, &width, &height);
        if (width == (int)size.width && height == (int)size.height)
            return;
        glfwWaitEventsTimeout(0.05);
    }
}

void window_close(GLFWwindow *window) {
    glfwDestroyWindow(window);
    glfwTerminate();
}
