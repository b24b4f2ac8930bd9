#include "gallery/scrubber.h"

#include <string.h>

#include "base/reader.h"

/* From SQLite's file format. */
enum {
    SMALLEST_PAGE = 512,
    INDEX_BRANCH = 2,
    TABLE_BRANCH = 5,
    INDEX_LEAF = 10,
    TABLE_LEAF = 13,
    CELL_COUNT_AT = 3,
    LEAF_HEADER = 8,
    BRANCH_HEADER = 12,
    CELL_POINTER = 2,
    UNWRITTEN_PAGES = 1 << 20, /* far more than the cache can hold beyond the file's end */
};

/* Pages outside the trees start with a page's number, which in a file of over 32 million pages can
 * look like a tree page's type. Such a page is left alone. */
static bool is_tree_page(sqlite3_file *file, const uint8_t *page, int size)
{
    if (page[0] != INDEX_BRANCH && page[0] != TABLE_BRANCH && page[0] != INDEX_LEAF &&
        page[0] != TABLE_LEAF)
        return false;
    wh_reader in = wh_reader_on(page, (size_t)size);
    sqlite3_int64 file_size;
    return file->pMethods->xFileSize(file, &file_size) == SQLITE_OK &&
           wh_read_be(&in, 4) > file_size / size + UNWRITTEN_PAGES;
}

static void zero_middle(uint8_t *page, size_t size)
{
    wh_reader in = wh_reader_on(page, size);
    wh_reader_seek(&in, CELL_COUNT_AT);
    const size_t header = page[0] >= INDEX_LEAF ? LEAF_HEADER : BRANCH_HEADER;
    const size_t start = header + CELL_POINTER * (size_t)wh_read_be(&in, 2);
    const size_t content = wh_read_be(&in, 2);
    const size_t end = content ? content : WH_LARGEST_PAGE;
    if (start < end && end <= size)
        memset(page + start, 0, end - start);
}

static int write_scrubbed(sqlite3_file *file, const void *data, int size, sqlite3_int64 offset)
{
    wh_scrubber *scrubber = (wh_scrubber *)file->pMethods;
    if (size >= SMALLEST_PAGE && size <= WH_LARGEST_PAGE && offset % size == 0 &&
        is_tree_page(file, data, size)) {
        data = memcpy(scrubber->page, data, (size_t)size);
        zero_middle(scrubber->page, (size_t)size);
    }
    return scrubber->system->xWrite(file, data, size, offset);
}

int wh_scrubber_attach(wh_scrubber *scrubber, sqlite3 *connection)
{
    sqlite3_file *file = NULL;
    const int code = sqlite3_file_control(connection, "main", SQLITE_FCNTL_FILE_POINTER, &file);
    if (code != SQLITE_OK || !file->pMethods)
        return SQLITE_CANTOPEN;
    scrubber->system = file->pMethods;
    scrubber->methods = *file->pMethods;
    scrubber->methods.xWrite = write_scrubbed;
    file->pMethods = &scrubber->methods;
    return SQLITE_OK;
}
