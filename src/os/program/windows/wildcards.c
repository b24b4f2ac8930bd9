/* cmd.exe and PowerShell leave wildcards to the program. The system's own matching is not used: it
 * goes by short names too, so that "*.tif" would take "a.tiff". */
#include "os/windows/system.h"

#include <stdlib.h>

#include "base/writer.h"
#include "os/program/process.h"

typedef struct expansion {
    const char *folder;  /* with its separator, or empty */
    const char *pattern; /* for one name, folded */
    const char *rest;    /* from the separator after that name */
    wh_writer *found;    /* of strings */
} expansion;

static const char *next_letter(const char *text)
{
    while ((*++text & 0xC0) == 0x80)
        continue;
    return text;
}

static bool matches(const char *pattern, const char *name)
{
    const char *after_star = NULL, *resumed = NULL;
    while (*name) {
        if (*pattern == '*') {
            after_star = ++pattern;
            resumed = name;
        } else if (*pattern == '?' || *pattern == *name) {
            name = *pattern++ == '?' ? next_letter(name) : name + 1;
        } else if (after_star) {
            pattern = after_star;
            name = resumed = next_letter(resumed);
        } else {
            return false;
        }
    }
    return !pattern[strspn(pattern, "*")];
}

static void add_path(wh_writer *found, const char *path)
{
    const char *copy = wh_string_copy(path);
    found->failed |= !copy;
    wh_write_bytes(found, (const void *)&copy, sizeof copy);
}

static void expand(const char *path, wh_writer *found);

/* As in a shell, a name that starts with a dot is matched only by a dot. */
static bool try_name(void *user, const char *name, bool is_file)
{
    (void)is_file;
    const expansion *step = user;
    char text[WH_PATH_SIZE];
    const bool hidden = wh_is_dots(name) || (*name == '.' && *step->pattern != '.');
    if (!hidden && matches(step->pattern, wh_path_folded(name, text)) &&
        snprintf(text, sizeof text, "%s%s%s", step->folder, name, step->rest) < WH_PATH_SIZE) {
        if (strpbrk(step->rest, "*?"))
            expand(text, step->found);
        else if (wh_path_exists(text))
            add_path(step->found, text);
    }
    return !step->found->failed;
}

static const char *first_wildcard(const char *path)
{
    return strpbrk(path + wh_root_length(path), "*?");
}

static void expand(const char *path, wh_writer *found)
{
    const char *wildcard = first_wildcard(path);
    const char *rest = wildcard + strcspn(wildcard, WH_SEPARATORS);
    char folder[WH_PATH_SIZE], pattern[WH_PATH_SIZE];
    snprintf(folder, sizeof folder, "%.*s", (int)(rest - path), path);
    char *name = folder + (wh_file_name(folder) - folder);
    if (wh_path_folded(name, pattern) != pattern)
        return;
    *name = '\0';
    wh_folder_scan(*folder ? folder : ".", try_name, &(expansion){folder, pattern, rest, found});
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

bool wh_expand_wildcards(const char *const **paths, size_t *count)
{
    wh_writer found = {0};
    for (size_t i = 0; i < *count && !found.failed; i++) {
        const size_t before = found.size;
        if (first_wildcard((*paths)[i]))
            expand((*paths)[i], &found);
        if (found.size == before)
            add_path(&found, (*paths)[i]);
        else
            qsort(found.data + before, (found.size - before) / sizeof **paths, sizeof **paths,
                  compare_paths);
    }
    if (found.failed)
        return false;
    *count = found.size / sizeof **paths;
    *paths = *count ? (const char *const *)found.data : *paths;
    return true;
}
