/* Files as bytes, whatever their format, and the files that a user's paths stand for. */
#ifndef WHORL_FILES_H
#define WHORL_FILES_H

#include "whorl/common.h"

WHORL_BEGIN

/* Of a file that is loaded, or read as prints. */
#define WHORL_MAX_FILE_MB 1024

/* A file's bytes, to hash or keep as well as to read. */
whorl_status whorl_load_file(const char *path, whorl_bytes *bytes, whorl_error *error);

/* A text file as a C string, without its byte-order mark, and in UTF-8 if it has one. */
whorl_status whorl_load_text(const char *path, whorl_bytes *text, whorl_error *error);

/* Writes a file, which appears whole or not at all. Like every file that the library writes, it is
 * private to its owner, or else has the permissions of the file that it replaces. */
whorl_status whorl_save_file(const char *path, const whorl_bytes *bytes, whorl_error *error);

/* For a path that a user named as an output. WHORL_ERR_CONFLICT if the file there is neither text,
 * nor minutiae alone, nor just as Whorl wrote it: it may be the only copy of an image. */
whorl_status whorl_check_overwrite(const char *path, whorl_error *error);

/* The files that some paths stand for: folders are read recursively, in name order. A path that
 * cannot be read stays in the list, so that opening it reports the cause in its turn. Inside
 * folders, hidden files, system litter such as Thumbs.db, pipes and devices are passed over. */
typedef struct whorl_file_list whorl_file_list;

typedef struct whorl_file {
    const char *path;
    const char *name;     /* the file name without its extension */
    const char *relative; /* the path below the folder given, without its extension */
    bool in_folder;       /* it was found in a folder, not given itself */
} whorl_file;

whorl_status whorl_list_files(const char *const *paths, size_t path_count, whorl_file_list **list,
                              whorl_error *error);
void whorl_file_list_free(whorl_file_list *list);
size_t whorl_file_list_count(const whorl_file_list *list);
const whorl_file *whorl_file_list_at(const whorl_file_list *list, size_t number);

WHORL_END

#endif
