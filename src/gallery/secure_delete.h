/* SQLite's secure_delete zeroes a row where it is, but not the copies that rebalancing once left in
 * the unused middle of other pages. This zeroes that middle in every page on its way to the disk.
 */
#ifndef WH_GALLERY_SECURE_DELETE_H
#define WH_GALLERY_SECURE_DELETE_H

#include <sqlite3.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    WH_LARGEST_PAGE = 65536
};

typedef struct wh_secure_delete {
    sqlite3_io_methods methods; /* first, so that a file leads to its hook */
    const sqlite3_io_methods *system;
    bool paused; /* for a copy, whose header may be written last */
    uint8_t page[WH_LARGEST_PAGE];
} wh_secure_delete;

/* The hook must outlive the connection. Gives SQLite's result code. */
int wh_secure_delete_attach(wh_secure_delete *hook, sqlite3 *connection);

/* In a write transaction: does the same to the pages that are on the disk, which another program
 * may have written. */
int wh_secure_delete_file(wh_secure_delete *hook, sqlite3_file *file, int page_size);

#endif
