#include "system.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    PATH_BYTES = 4096,
    OUTPUT_BYTES = 3000
};

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <direct.h>
#include <malloc.h>
#include <process.h>
#include <windows.h>

typedef struct wide_text {
    wchar_t text[PATH_BYTES];
} wide_text;

static wide_text wide(const char *text) {
    wide_text result = {0};
    MultiByteToWideChar(CP_UTF8, 0, text, -1, result.text, PATH_BYTES - 1);
    return result;
}

FILE *test_open_file(const char *path, const char *mode) {
    return _wfopen(wide(path).text, wide(mode).text);
}

bool test_make_folder(const char *path) {
    return _wmkdir(wide(path).text) == 0;
}

static void remove_path(void *path) {
    if (_wremove(wide(path).text) != 0)
        _wrmdir(wide(path).text);
}

static bool make_temporary_folder(char *path) {
    static unsigned made;
    wide_text base;
    char narrow[PATH_BYTES / 2];
    GetTempPathW(PATH_BYTES, base.text);
    WideCharToMultiByte(CP_UTF8, 0, base.text, -1, narrow, sizeof narrow, NULL, NULL);
    // A run that crashed may have left its folders, and its process number comes round again.
    do
        snprintf(path, PATH_BYTES, "%swtex-%d-%u", narrow, _getpid(), made++);
    while (!test_make_folder(path) && errno == EEXIST);
    return GetFileAttributesW(wide(path).text) != INVALID_FILE_ATTRIBUTES;
}

// Windows passes one line, which the program splits again at spaces outside quotes.
static int spawn_and_wait(const char *const *arguments) {
    const wchar_t *words[64] = {0};
    for (size_t i = 0; arguments[i] && i + 1 < COUNT_OF(words); i++) {
        char quoted[PATH_BYTES];
        snprintf(quoted, sizeof quoted, "\"%s\"", arguments[i]);
        wide_text *word = test_alloc(sizeof *word);
        *word = wide(quoted);
        words[i] = word->text;
    }
    errno = 0;
    intptr_t code = _wspawnvp(_P_WAIT, wide(arguments[0]).text, words);
    if (code == -1 && errno == ENOENT)
        return TEST_NOT_FOUND;
    return code >= 0 && code < 256 ? (int)code : TEST_CRASHED;
}

void test_set_variable(const char *name, const char *value) {
    _putenv_s(name, value);
}

uint64_t test_machine_memory(void) {
    MEMORYSTATUSEX status = {sizeof status};
    return GlobalMemoryStatusEx(&status) ? status.ullTotalPhys : 0;
}

void *test_aligned_allocate(size_t alignment, size_t size) {
    return _aligned_malloc(size, alignment);
}

void test_aligned_free(void *memory) {
    _aligned_free(memory);
}

#else

#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>

extern char **environ; // NOLINT(readability-redundant-declaration): only glibc declares it

FILE *test_open_file(const char *path, const char *mode) {
    return fopen(path, mode);
}

bool test_make_folder(const char *path) {
    return mkdir(path, 0700) == 0;
}

static void remove_path(void *path) {
    remove(path);
}

static bool make_temporary_folder(char *path) {
    const char *base = getenv("TMPDIR");
    snprintf(path, PATH_BYTES, "%s/wtex-XXXXXX", base ? base : P_tmpdir);
    return mkdtemp(path) != NULL;
}

static int spawn_and_wait(const char *const *arguments) {
    pid_t child = 0;
    int status = 0;
    if (posix_spawnp(&child, arguments[0], NULL, NULL, (char *const *)arguments, environ) != 0)
        return TEST_NOT_FOUND;
    return waitpid(child, &status, 0) == child && WIFEXITED(status) ? WEXITSTATUS(status)
                                                                    : TEST_CRASHED;
}

void test_set_variable(const char *name, const char *value) {
    setenv(name, value, 1);
}

uint64_t test_machine_memory(void) {
    return (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
}

void *test_aligned_allocate(size_t alignment, size_t size) {
    void *memory = NULL;
    return posix_memalign(&memory, alignment, size) == 0 ? memory : NULL;
}

void test_aligned_free(void *memory) {
    free(memory);
}

#endif

char *test_temporary_path(const char *name) {
    char *folder = test_alloc(PATH_BYTES);
    size_t size = PATH_BYTES + strlen(name) + 1;
    char *path = test_alloc(size);
    CHECK_MSG(make_temporary_folder(folder), "cannot make %s", folder);
    test_defer(remove_path, folder);
    snprintf(path, size, "%s/%s", folder, name);
    test_defer(remove_path, path);
    return path;
}

void test_write_file(const char *path, const void *data, size_t size) {
    FILE *file = test_open_file(path, "wb");
    CHECK_MSG(file, "cannot write %s", path);
    size_t written = size ? fwrite(data, 1, size, file) : 0;
    CHECK(fclose(file) == 0 && written == size);
}

// The child inherits this program's two outputs, which go to a file for as long as it runs.
test_outcome test_run_program(const char *const *arguments) {
    FILE *log = test_open_file(test_temporary_path("output"), "w+b");
    CHECK(log);
    int own_output = dup(STDOUT_FILENO), own_error = dup(STDERR_FILENO);
    dup2(fileno(log), STDOUT_FILENO);
    dup2(fileno(log), STDERR_FILENO);
    test_outcome outcome = {spawn_and_wait(arguments), test_alloc(OUTPUT_BYTES + 1)};
    dup2(own_output, STDOUT_FILENO);
    dup2(own_error, STDERR_FILENO);
    close(own_output);
    close(own_error);

    rewind(log);
    outcome.output[fread(outcome.output, 1, OUTPUT_BYTES, log)] = '\0';
    fclose(log);
    return outcome;
}
