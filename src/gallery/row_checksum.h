/* Checksums over the rows of a person and of a record. All of these need a transaction. Rows are
 * given a new checksum after a change only if the old one held, so that damage stays visible. */
#ifndef WH_GALLERY_ROW_CHECKSUM_H
#define WH_GALLERY_ROW_CHECKSUM_H

#include "gallery/database.h"

/* The id, the collection and the metadata. */
void wh_person_set_checksum(wh_database *database, int64_t person);
bool wh_person_checksum_ok(wh_database *database, int64_t person);

/* Its person's id, its own row and those of its prints. */
void wh_record_set_checksum(wh_database *database, int64_t record);
bool wh_record_checksum_ok(wh_database *database, int64_t record);

/* One revision of a latent's markup, with the latent's names and source. */
void wh_markup_set_checksum(wh_database *database, int64_t latent, int64_t revision);
bool wh_markup_checksum_ok(wh_database *database, int64_t latent, int64_t revision);

#endif
