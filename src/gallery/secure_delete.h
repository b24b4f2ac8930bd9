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

typedef struct wh_scrubber {
    sqlite3_io_methods methods; /* first, so that a file leads to its scrubber */
    const sqlite3_io_methods *system;
    bool paused; /* for a copy, whose header may be written last */
    uint8_t page[WH_LARGEST_PAGE];
} wh_scrubber;

/* The scrubber must outlive the connection. Gives SQLite's result code. */
int wh_scrubber_attach(wh_scrubber *scrubber, sqlite3 *connection);

/* In a write transaction: does the same to the pages that are on the disk, which another program
 * may have written. */
int wh_scrub_file(wh_scrubber *scrubber, sqlite3_file *file, int page_size);

#endif
