#include "os/path.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/chars.h"
#include "base/numeric.h"

#ifdef _WIN32
static const bool ON_WINDOWS = true;
#else
static const bool ON_WINDOWS = false;
#endif

static bool is_separator(char letter)
{
    return letter && strchr(WH_SEPARATORS, letter);
}

/* Past the next name and its separator. */
static const char *past_name(const char *path)
{
    path += strcspn(path, WH_SEPARATORS);
    return path + (*path != '\0');
}

size_t wh_root_length(const char *path)
{
    if (ON_WINDOWS && is_separator(path[0]) && is_separator(path[1])) {
        /* "\\?\C:\" has the form of a server and a share, but "\\?\UNC\" comes before those. */
        const bool extended =
            path[2] == '?' && is_separator(path[3]) && !strncmp(path + 4, "UNC", 3);
        const char *server = extended ? past_name(path + 4) : path + 2;
        return (size_t)(past_name(past_name(server)) - path);
    }
    const size_t drive = ON_WINDOWS && isalpha((unsigned char)path[0]) && path[1] == ':' ? 2 : 0;
    return drive + is_separator(path[drive]);
}

const char *wh_file_name(const char *path)
{
    const char *root_end = path + wh_root_length(path), *name = path + strlen(path);
    while (name > root_end && !is_separator(name[-1]))
        name--;
    return name;
}

const char *wh_folder_of(const char *path, char folder[WH_PATH_SIZE])
{
    snprintf(folder, WH_PATH_SIZE, "%.*s.", (int)(wh_file_name(path) - path), path);
    return folder;
}

bool wh_is_dots(const char *name)
{
    return strcmp(name, ".") == 0 || strcmp(name, "..") == 0;
}

size_t wh_stem_length(const char *path)
{
    const char *name = wh_file_name(path);
    const char *dot = strrchr(name, '.');
    return dot && dot != name ? (size_t)(dot - path) : strlen(path);
}

void wh_use_slashes(char *path)
{
    for (; *path; path++)
        if (is_separator(*path))
            *path = '/';
}

/* Whatever extension follows. */
static bool names_device(const char *name)
{
    static const char *const DEVICES[] = {"con", "prn", "aux", "nul", "conin$", "conout$"};
    static const char *const PORTS[] = {"com", "lpt"};
    size_t length = strcspn(name, ".");
    while (length && name[length - 1] == ' ')
        length--;
    const bool numbered = length == strlen("com1") && isdigit((unsigned char)name[3]);
    char stem[sizeof "conout$" + 1];
    snprintf(stem, sizeof stem, "%.*s", (int)wh_min_size(length - numbered, sizeof stem - 1), name);
    return numbered ? wh_listed_caseless(stem, PORTS, WH_COUNT(PORTS))
                    : wh_listed_caseless(stem, DEVICES, WH_COUNT(DEVICES));
}

static bool is_forbidden_at(const char *name, size_t at)
{
    const char letter = name[at];
    if (!ON_WINDOWS)
        return letter == '/';
    return (unsigned char)letter < ' ' || strchr("/\\<>:\"|?*", letter) ||
           (!name[at + 1] && strchr(". ", letter)) || (at == 0 && names_device(name));
}

bool wh_is_valid_name(const char *name)
{
    for (size_t at = 0; name[at]; at++)
        if (is_forbidden_at(name, at))
            return false;
    return true;
}

void wh_mend_name(char *name)
{
    for (size_t at = 0; name[at]; at++)
        if (is_forbidden_at(name, at))
            name[at] = '_';
}
