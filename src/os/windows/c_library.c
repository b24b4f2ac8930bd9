/* The functions of ISO C in which Microsoft's library differs from glibc in a way that matters.
 * The linker sends every call of them here: see cmake/WindowsCompiler.cmake. */
#include "os/windows/system.h"

#include <locale.h>
#include <stdlib.h>

#include "base/numeric.h"

typedef int comparison(const void *, const void *);

FILE *__wrap_fopen(const char *path, const char *mode);
int __wrap_remove(const char *path);
char *__wrap_getenv(const char *name);
char *__wrap_strerror(int cause);
struct lconv *__wrap_localeconv(void);
void __wrap_qsort(void *items, size_t count, size_t size, comparison *compare);
void __real_qsort(void *items, size_t count, size_t size, comparison *compare);

/* The path is in UTF-8 and may be long. Every stream is binary. */
FILE *__wrap_fopen(const char *path, const char *mode)
{
    const bool both = strchr(mode, '+');
    wh_opening how = {.access = GENERIC_READ | (both ? GENERIC_WRITE : 0)};
    if (*mode != 'r')
        how = (wh_opening){(*mode == 'a' ? FILE_APPEND_DATA : GENERIC_WRITE) |
                               (both ? GENERIC_READ : 0),
                           .creation = *mode == 'a' ? OPEN_ALWAYS : CREATE_ALWAYS};
    return wh_stream_on(wh_open(path, how), (char[]){*mode, 'b', both ? '+' : '\0', '\0'});
}

int __wrap_remove(const char *path)
{
    return (wh_is_folder(path) ? wh_delete_folder(path) : wh_delete(path)) ? 0 : -1;
}

/* Takes over the text, and gives an equal one that lasts as long as the program. */
static char *keep(char *text)
{
    static struct kept {
        char *text;
        struct kept *next;
    } * first;
    static SRWLOCK lock = SRWLOCK_INIT;
    AcquireSRWLockExclusive(&lock);
    struct kept *found = first;
    while (found && strcmp(found->text, text) != 0)
        found = found->next;
    if (!found && (found = malloc(sizeof *found))) {
        *found = (struct kept){text, first};
        first = found;
        text = NULL;
    }
    ReleaseSRWLockExclusive(&lock);
    free(text);
    return found ? found->text : NULL;
}

/* In UTF-8, and from the process itself: the calling program may have another C library. */
char *__wrap_getenv(const char *name)
{
    wchar_t wide_name[WH_MAX_NAME];
    const DWORD room =
        wh_widen(name, wide_name, WH_MAX_NAME) ? GetEnvironmentVariableW(wide_name, NULL, 0) : 0;
    wchar_t *wide = room ? calloc(room, sizeof *wide) : NULL;
    char *text =
        wide && GetEnvironmentVariableW(wide_name, wide, room) < room ? wh_narrow_copy(wide) : NULL;
    free(wide);
    return text ? keep(text) : NULL;
}

char *__wrap_strerror(int cause)
{
    return (char *)wh_cause_text(cause);
}

/* MinGW's printf and strtod ask this for the decimal point. */
struct lconv *__wrap_localeconv(void)
{
    static const struct lconv PLAIN = {.decimal_point = ".", .thousands_sep = "", .grouping = ""};
    return (struct lconv *)&PLAIN;
}

/* For callers that take it from a DLL. */
struct lconv *(*const __wrap___imp_localeconv)(void) = __wrap_localeconv;

static void merge(const char *left, const char *middle, const char *end, size_t size,
                  comparison *compare, char *out)
{
    const char *right = middle;
    for (; left < middle && right < end; out += size) {
        const char **next = compare(left, right) <= 0 ? &left : &right;
        memcpy(out, *next, size);
        *next += size;
    }
    memcpy(out, left, (size_t)(middle - left));
    memcpy(out + (middle - left), right, (size_t)(end - right));
}

/* glibc's keeps equal items in their order, so this one must too for the same results. */
void __wrap_qsort(void *items, size_t count, size_t size, comparison *compare)
{
    const size_t total = count * size;
    char *spare = count > 1 ? malloc(total) : NULL, *from = items, *to = spare;
    if (!spare) {
        if (count > 1)
            __real_qsort(items, count, size, compare);
        return;
    }
    for (size_t run = size; run < total; run *= 2) {
        for (size_t at = 0; at < total; at += 2 * run)
            merge(from + at, from + wh_min_size(at + run, total),
                  from + wh_min_size(at + 2 * run, total), size, compare, to + at);
        char *const merged = to;
        to = from;
        from = merged;
    }
    if (from != items)
        memcpy(items, from, total);
    free(spare);
}
