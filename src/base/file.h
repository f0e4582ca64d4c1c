// Reading a file or a pipe, for wtex::image. A call that fails returns -1 and sets errno. A signal
// is no failure: the call is made again.
#ifndef WTEX_BASE_FILE_H
#define WTEX_BASE_FILE_H

#include <stddef.h>

// Opens a file that no child process inherits, and returns its descriptor. Windows takes the path
// as UTF-8, whatever the process's code page; other systems take its bytes as they are.
int wtex_file_open(const char *path);

// Reads what is at hand, up to `size` bytes, and returns how many: 0 at the end of the file.
ptrdiff_t wtex_file_read(int file, void *data, size_t size);

void wtex_file_close(int file);

#endif
