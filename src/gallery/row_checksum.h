/* Checksums over the rows of a person and of a record. All of these need a transaction. Rows are
 * sealed again after a change only if they were sound before it, so that damage stays visible. */
#ifndef WH_GALLERY_ROW_CHECKSUM_H
#define WH_GALLERY_ROW_CHECKSUM_H

#include "gallery/database.h"

/* The id, the collection and the metadata. */
void wh_person_seal(wh_database *database, int64_t person);
bool wh_person_is_sound(wh_database *database, int64_t person);

/* Its person's id, its own row and those of its prints. */
void wh_record_seal(wh_database *database, int64_t record);
bool wh_record_is_sound(wh_database *database, int64_t record);

/* One revision of a latent's markup, with the latent's names and source. */
void wh_markup_seal(wh_database *database, int64_t latent, int64_t revision);
bool wh_markup_is_sound(wh_database *database, int64_t latent, int64_t revision);

#endif
