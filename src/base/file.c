#include "base/file.h"

#include <errno.h>
#include <fcntl.h>

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <io.h>
#include <limits.h>
#include <stdlib.h>
#include <windows.h>

static int fail(int error) {
    errno = error;
    return -1;
}

// Windows refuses a folder as it does a forbidden file, and some C libraries an empty name as
// invalid.
static int why_not_opened(const wchar_t *path, int error) {
    DWORD attributes = GetFileAttributesW(path);
    if (attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY))
        return EISDIR;
    return *path ? error : ENOENT;
}

int wtex_file_open(const char *path) {
    int length = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, NULL, 0);
    if (length <= 0)
        return fail(EILSEQ);
    wchar_t *wide = malloc((size_t)length * sizeof *wide);
    if (!wide)
        return fail(ENOMEM);
    MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, length);
    int file = _wopen(wide, _O_RDONLY | _O_BINARY | _O_NOINHERIT);
    int error = file < 0 ? why_not_opened(wide, errno) : 0;
    free(wide);
    return file < 0 ? fail(error) : file;
}

ptrdiff_t wtex_file_read(int file, void *data, size_t size) {
    return _read(file, data, size < INT_MAX ? (unsigned)size : INT_MAX);
}

void wtex_file_close(int file) {
    _close(file);
}

#else

#include <limits.h>
#include <unistd.h>

int wtex_file_open(const char *path) {
    int file;
    do // opening a FIFO waits for its writer, so a signal can interrupt it
        file = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    while (file < 0 && errno == EINTR);
    return file;
}

ptrdiff_t wtex_file_read(int file, void *data, size_t size) {
    ssize_t got;
    do // macOS refuses a larger size
        got = read(file, data, size < INT_MAX ? size : INT_MAX);
    while (got < 0 && errno == EINTR);
    return got;
}

void wtex_file_close(int file) {
    close(file);
}

#endif
