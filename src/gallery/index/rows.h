/* Copying stored prints into an index. */
#ifndef WH_GALLERY_INDEX_ROWS_H
#define WH_GALLERY_INDEX_ROWS_H

#include "gallery/index/shard.h"
#include "index/segment.h"

/* In a transaction: a row for each of the shard's prints numbered above `after` and up to `last`,
 * in order. It starts with the number, and has all that an index takes. */
sqlite3_stmt *wh_query_indexed(wh_database *database, wh_shard shard, int64_t after, int64_t last);
bool wh_row_is_indexed_as(sqlite3_stmt *row, const wh_indexed_print *print);

/* Adds the shard's prints numbered above `after` and up to `last`. In a transaction. */
whorl_status wh_index_prints(whorl_gallery *gallery, wh_shard shard, whorl_index *index,
                             int64_t after, int64_t last, int threads, whorl_error *error);

#endif
