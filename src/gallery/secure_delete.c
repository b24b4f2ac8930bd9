#include "gallery/secure_delete.h"

#include <string.h>

#include "base/reader.h"

/* From SQLite's file format. */
enum {
    SMALLEST_PAGE = 512,
    INDEX_BRANCH = 2,
    TABLE_BRANCH = 5,
    INDEX_LEAF = 10,
    TABLE_LEAF = 13,
    FIRST_FREEBLOCK_AT = 1,
    CELL_COUNT_AT = 3,
    FREEBLOCK_HEADER = 4,
    LEAF_HEADER = 8,
    BRANCH_HEADER = 12,
    CELL_POINTER = 2,
    UNWRITTEN_PAGES = 1 << 20, /* far more than the cache can hold beyond the file's end */
    FILE_HEADER = 100,
    RESERVED_BYTES_AT = 20,
    AUTO_VACUUM_AT = 52,
    POINTER_MAP_ENTRY = 5,
    LOCK_BYTE = 1 << 30,
};

/* With auto_vacuum, pages at fixed intervals list the others' parents, and begin like tree pages.
 */
static bool may_be_pointer_map(sqlite3_file *file, int size, sqlite3_int64 offset)
{
    uint8_t header[FILE_HEADER];
    if (file->pMethods->xRead(file, header, sizeof header, 0) != SQLITE_OK)
        return true;
    wh_reader in = wh_reader_on(header, sizeof header);
    wh_reader_seek(&in, AUTO_VACUUM_AT);
    if (wh_read_be(&in, 4) == 0)
        return false;
    const int64_t interval = (size - header[RESERVED_BYTES_AT]) / POINTER_MAP_ENTRY + 1;
    const int64_t place = offset / size; /* from 0; the first map is at 1 */
    const int64_t map = (place - 1) / interval * interval + 1;
    return place == map + (map == LOCK_BYTE / size);
}

/* Pages outside the trees start with a page's number, which in a file of over 32 million pages can
 * look like a tree page's type. Such a page is left alone. */
static bool is_tree_page(sqlite3_file *file, const uint8_t *page, int size, sqlite3_int64 offset)
{
    if (page[0] != INDEX_BRANCH && page[0] != TABLE_BRANCH && page[0] != INDEX_LEAF &&
        page[0] != TABLE_LEAF)
        return false;
    wh_reader in = wh_reader_on(page, (size_t)size);
    sqlite3_int64 file_size;
    return file->pMethods->xFileSize(file, &file_size) == SQLITE_OK &&
           wh_read_be(&in, 4) > file_size / size + UNWRITTEN_PAGES &&
           !may_be_pointer_map(file, size, offset);
}

static void zero_freeblocks(uint8_t *page, size_t size, size_t content)
{
    wh_reader in = wh_reader_on(page, size);
    wh_reader_seek(&in, FIRST_FREEBLOCK_AT);
    for (size_t block = wh_read_be(&in, 2); block >= content;) {
        wh_reader_seek(&in, block);
        const size_t next = wh_read_be(&in, 2), length = wh_read_be(&in, 2);
        if (length < FREEBLOCK_HEADER || block + length > size)
            return;
        memset(page + block + FREEBLOCK_HEADER, 0, length - FREEBLOCK_HEADER);
        content = block + length;
        block = next;
    }
}

static void zero_unused(uint8_t *page, size_t size)
{
    wh_reader in = wh_reader_on(page, size);
    wh_reader_seek(&in, CELL_COUNT_AT);
    const size_t header = page[0] >= INDEX_LEAF ? LEAF_HEADER : BRANCH_HEADER;
    const size_t start = header + CELL_POINTER * (size_t)wh_read_be(&in, 2);
    const size_t content = wh_read_be(&in, 2);
    const size_t end = content ? content : WH_LARGEST_PAGE;
    if (start > end || end > size)
        return;
    memset(page + start, 0, end - start);
    zero_freeblocks(page, size, end);
}

static int write_zeroed(sqlite3_file *file, const void *data, int size, sqlite3_int64 offset)
{
    wh_secure_delete *hook = (wh_secure_delete *)file->pMethods;
    if (!hook->paused && size >= SMALLEST_PAGE && size <= WH_LARGEST_PAGE && offset % size == 0 &&
        is_tree_page(file, data, size, offset)) {
        data = memcpy(hook->page, data, (size_t)size);
        zero_unused(hook->page, (size_t)size);
    }
    return hook->system->xWrite(file, data, size, offset);
}

int wh_secure_delete_file(wh_secure_delete *hook, sqlite3_file *file, int page_size)
{
    uint8_t stored[WH_LARGEST_PAGE];
    sqlite3_int64 size = 0;
    int code = hook->system->xFileSize(file, &size);
    for (sqlite3_int64 at = page_size; code == SQLITE_OK && at + page_size <= size;
         at += page_size) {
        code = hook->system->xRead(file, stored, page_size, at);
        if (code != SQLITE_OK || !is_tree_page(file, stored, page_size, at))
            continue;
        zero_unused(memcpy(hook->page, stored, (size_t)page_size), (size_t)page_size);
        if (memcmp(hook->page, stored, (size_t)page_size) != 0)
            code = hook->system->xWrite(file, hook->page, page_size, at);
    }
    return code == SQLITE_OK ? hook->system->xSync(file, SQLITE_SYNC_NORMAL) : code;
}

int wh_secure_delete_attach(wh_secure_delete *hook, sqlite3 *connection)
{
    sqlite3_file *file = NULL;
    const int code = sqlite3_file_control(connection, "main", SQLITE_FCNTL_FILE_POINTER, &file);
    if (code != SQLITE_OK || !file->pMethods)
        return SQLITE_CANTOPEN;
    hook->system = file->pMethods;
    hook->methods = *file->pMethods;
    hook->methods.xWrite = write_zeroed;
    file->pMethods = &hook->methods;
    return SQLITE_OK;
}
