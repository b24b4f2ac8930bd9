/* Holding a file open may keep its name alive after SQLite has deleted it, and a journal that
 * outlives its commit is rolled back. So the file is kept by a hard link instead, with an
 * unfinished file's name. On a file system without links, nothing is wiped. */
#include "os/windows/system.h"

#include "base/numeric.h"
#include "os/wipe.h"

#define LINK_START ".whorl-wipe-"

enum {
    CHUNK_SIZE = 1 << 16
};

/* The number is that of the calling thread, which no other on this machine has. */
static const char *name_link(const char *path, int number, char link[WH_ABSOLUTE_PATH_SIZE])
{
    snprintf(link, WH_ABSOLUTE_PATH_SIZE, "%.*s" LINK_START "%d.tmp",
             (int)(wh_file_name(path) - path), path, number);
    return link;
}

static DWORD count_names(const char *path)
{
    BY_HANDLE_FILE_INFORMATION about;
    HANDLE file =
        wh_open(path, (wh_opening){FILE_READ_ATTRIBUTES, .flags = FILE_FLAG_OPEN_REPARSE_POINT});
    const bool told = file && GetFileInformationByHandle(file, &about);
    wh_close(file);
    return told ? about.nNumberOfLinks : 0;
}

static void write_zeros(const char *path)
{
    static const char ZEROS[CHUNK_SIZE];
    LARGE_INTEGER size;
    HANDLE file = wh_open(path, (wh_opening){GENERIC_WRITE, .flags = FILE_FLAG_OPEN_REPARSE_POINT});
    if (file && GetFileSizeEx(file, &size)) {
        wh_span part = {ZEROS, 0};
        for (size_t left = (size_t)size.QuadPart; left; left -= part.size) {
            part.size = wh_min_size(left, sizeof ZEROS);
            if (!wh_write_all(file, &part, 1))
                break;
        }
        FlushFileBuffers(file); /* or deleting would drop the zeros unwritten */
    }
    wh_close(file);
}

bool wh_delete_unfinished(const char *path)
{
    if (strncmp(wh_file_name(path), LINK_START, strlen(LINK_START)) == 0 && count_names(path) == 1)
        write_zeros(path);
    return wh_delete(path);
}

int wh_wipe_prepare(const char *path, bool even_if_linked)
{
    const int number = (int)(GetCurrentThreadId() & INT_MAX);
    char link[WH_ABSOLUTE_PATH_SIZE];
    wh_delete_unfinished(
        name_link(path, number, link)); /* a killed process may have had the number */
    wh_wide_path old_name, new_name;
    const bool linked = (even_if_linked || count_names(path) == 1) &&
                        wh_widen_path(path, &old_name) && wh_widen_path(link, &new_name) &&
                        CreateHardLinkW(new_name.text, old_name.text, NULL);
    return linked ? number : -1;
}

void wh_wipe_finish(int file, const char *path)
{
    if (file < 0)
        return;
    char link[WH_ABSOLUTE_PATH_SIZE];
    const wh_file_id kept = wh_file_identify(name_link(path, file, link));
    const wh_path_facts named = wh_path_examine(path);
    if (named.kind == WH_PATH_UNKNOWN ? errno == ENOENT : named.id.number != kept.number)
        write_zeros(link);
    wh_delete(link);
}
