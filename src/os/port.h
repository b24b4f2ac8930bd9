/* What posix/ and windows/ each give to the files of src/os/ that they share. After a failure,
 * errno says why. */
#ifndef WH_OS_PORT_H
#define WH_OS_PORT_H

#include "base/writer.h"
#include "os/file.h"
#include "os/folder.h"
#include "os/staging.h"

typedef enum wh_path_kind {
    WH_PATH_UNKNOWN, /* absent, or not to be examined */
    WH_PATH_FILE,
    WH_PATH_FOLDER,
    WH_PATH_OTHER, /* a pipe or a device */
} wh_path_kind;

typedef struct wh_path_facts {
    wh_path_kind kind;
    wh_file_id id;
    wh_file_version version;
} wh_path_facts;

/* Links are followed. Zeros after a failure. */
wh_path_facts wh_path_examine(const char *path);

/* Appends a file of at most `limit` bytes, and otherwise gives wh_fail_too_large. */
whorl_status wh_file_gather(const char *path, size_t limit, wh_writer *content, whorl_error *error);
whorl_status wh_fail_too_large(const char *path, size_t limit, whorl_error *error);

/* A link counts even if it leads nowhere. */
bool wh_name_is_taken(const char *path);

/* Whether it is a folder of this user's, and not a link to one. */
bool wh_is_own_folder(const char *path);

/* Visits the names in a folder, "." and ".." included, while the visits give true. `is_file` is
 * false unless the listing itself tells of a regular file. False if the folder cannot be opened,
 * or read to its end. */
typedef bool wh_entry_visitor(void *user, const char *name, bool is_file);
bool wh_folder_scan(const char *path, wh_entry_visitor *visit, void *user);

/* Makes a private folder, with other letters in place of the "XXXXXX" that ends `path`. */
bool wh_folder_create_unique(char *path);

/* Links are not followed. It does what it can. */
void wh_tree_delete(const char *path);

/* Puts a folder's whole tree on the disk; or, after it was renamed, its name. */
bool wh_tree_flush(const char *path);
bool wh_name_flush(const char *path);

/* An empty file, held until it is released or its process ends. Each gives -1 if it fails; the
 * second also if somebody holds the file. */
int wh_lock_file_create(const char *path);
int wh_lock_file_take(const char *path);
void wh_lock_file_release(int lock);

/* Deletes a tree as soon as this process has been killed, where the system can. */
wh_watchdog wh_watchdog_start(const char *tree);
void wh_watchdog_stop(const wh_watchdog *watchdog);

/* A few bytes that go wherever the file is moved. ENOTSUP if its file system keeps none. */
bool wh_attribute_set(const char *path, const char *name, wh_span value);
bool wh_attribute_get(const char *path, const char *name, void *value, size_t size);

/* Where temporary files belong. */
const char *wh_temporary_folder(char buffer[WH_PATH_SIZE]);

#endif
