// The uncaptured errors and Vulkan messages that a case has not yet accounted for.
#include "internal.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct report {
    struct report *next;
    wtex_error error; // its status is WTEX_OK for a message
    char text[];
} report;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static report *reports;
static report **end = &reports;

static void append(const wtex_error *error, const char *text) {
    size_t size = strlen(text) + 1;
    report *entry = calloc(1, sizeof *entry + size);
    if (!entry)
        abort();
    if (error)
        entry->error = *error;
    memcpy(entry->text, text, size);
    pthread_mutex_lock(&mutex);
    *end = entry;
    end = &entry->next;
    pthread_mutex_unlock(&mutex);
}

static void drop(report **link) {
    report *entry = *link;
    *link = entry->next;
    if (!*link)
        end = link;
    free(entry);
}

void test_on_error(void *user, const wtex_error *error) {
    (void)user;
    append(error, error->message);
}

void harness_report(const char *format, ...) {
    char text[4096];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    append(NULL, text);
}

bool test_take_error(wtex_error *error) {
    pthread_mutex_lock(&mutex);
    report **link = &reports;
    while (*link && (*link)->error.status == WTEX_OK)
        link = &(*link)->next;
    bool found = *link != NULL;
    if (found && error)
        *error = (*link)->error;
    if (found)
        drop(link);
    pthread_mutex_unlock(&mutex);
    return found;
}

unsigned test_take_vulkan_messages(const char *text) {
    unsigned count = 0;
    pthread_mutex_lock(&mutex);
    for (report **link = &reports; *link;) {
        if ((*link)->error.status == WTEX_OK && strstr((*link)->text, text)) {
            drop(link);
            count++;
        } else {
            link = &(*link)->next;
        }
    }
    pthread_mutex_unlock(&mutex);
    return count;
}

unsigned harness_print_reports(void) {
    const unsigned most_shown = 4;
    unsigned count = 0;
    pthread_mutex_lock(&mutex);
    for (; reports; drop(&reports))
        if (count++ < most_shown)
            printf("\n  %s: %s", reports->error.status ? "unexpected error" : "Vulkan",
                   reports->text);
    pthread_mutex_unlock(&mutex);
    if (count > most_shown)
        printf("\n  and %u more", count - most_shown);
    return count;
}
