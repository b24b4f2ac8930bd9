/* The saved index is a folder of parts, each a file of the prints in a fixed range of numbers. A
 * change to a print therefore costs one part, and the whole is always what a rebuild would give. */
#ifndef WH_GALLERY_INDEX_PART_H
#define WH_GALLERY_INDEX_PART_H

#include "gallery/index/shard.h"

/* Print n is in part n / WH_PART_PRINTS; the schema's triggers hold this number too. The parts of
 * one shard in N span N times as many numbers, so that they are as full. */
#define WH_PART_PRINTS 4096

/* Which state of which gallery's part a file was made from. */
typedef struct wh_part_stamp {
    uint8_t identity[16];
    int64_t part;
    int64_t token;
    wh_shard shard;
} wh_part_stamp;

wh_path wh_part_path(const whorl_gallery *gallery, wh_shard shard, int64_t part);

/* In a transaction: the parts numbered `first` to `last`, for wh_part_next. */
sqlite3_stmt *wh_part_query(wh_database *database, wh_shard shard, int64_t first, int64_t last);
bool wh_part_next(wh_database *database, sqlite3_stmt *rows, wh_part_stamp *stamp);

/* Maps the part's file if it is current, and otherwise gives NULL and says why. Any thread. */
whorl_index_state wh_part_load(const whorl_gallery *gallery, const wh_part_stamp *stamp,
                               whorl_index **index);

/* Builds the part and saves it, in the transaction that gave the stamp. Its lock keeps a removal
 * waiting until the file is there to be erased. The caller frees the index even on failure. */
whorl_status wh_part_rebuild(whorl_gallery *gallery, const wh_part_stamp *stamp, int threads,
                             whorl_index **index, whorl_error *error);

/* Deletes every shard's files that may hold what was removed. In a write transaction. */
whorl_status wh_parts_sweep(whorl_gallery *gallery, whorl_error *error);

/* Tells the state of each file that the shard should have. Outside a transaction. */
typedef void wh_part_visitor(void *user, const char *path, whorl_index_state state);
whorl_status wh_parts_visit(whorl_gallery *gallery, wh_shard shard, wh_part_visitor *visit,
                            void *user, whorl_error *error);

#endif
