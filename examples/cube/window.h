// The GLFW window, and what the user does to it.
#ifndef CUBE_WINDOW_H
#define CUBE_WINDOW_H

#include "gpu.h"

struct input {
    VkExtent2D size;    // in pixels; zero while minimised
    VkOffset2D pointer; // in pixels; may lie outside
    bool screenshot;    // S was pressed
    bool quit;
};

GLFWwindow *window_open(VkExtent2D size);

// Handles the pending events, first waiting for one if the window is minimised.
struct input window_poll(GLFWwindow *window);

// Asks for a new size, and gives the window system a second to grant it.
void window_resize(GLFWwindow *window, VkExtent2D size);

void window_close(GLFWwindow *window);

#endif
