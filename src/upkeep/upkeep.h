/* What checking, copying and re-extracting a gallery have in common. */
#ifndef WH_UPKEEP_UPKEEP_H
#define WH_UPKEEP_UPKEEP_H

#include "gallery/gallery.h"
#include "whorl/audit.h"
#include "whorl/upkeep.h"

typedef struct wh_upkeep {
    whorl_gallery *gallery;
    wh_database *database;
    whorl_upkeep_options options;
    whorl_upkeep_totals *totals;
} wh_upkeep;

/* Zeroes the totals. `options` may be NULL. */
wh_upkeep wh_upkeep_begin(whorl_gallery *gallery, const whorl_upkeep_options *options,
                          whorl_upkeep_totals *totals);

void wh_upkeep_fault(const wh_upkeep *work, const char *kind, const char *subject,
                     const whorl_error *cause);

/* A fault of WHORL_ERR_DAMAGED, whose message is "SUBJECT: ...". */
WH_PRINTF(4)
void wh_upkeep_damage(const wh_upkeep *work, const char *kind, const char *subject,
                      const char *format, ...);

/* In a transaction. Whether the checksums hold; if not, that is reported. */
bool wh_upkeep_check_person(const wh_upkeep *work, int64_t person, const char *id);
bool wh_upkeep_check_record(const wh_upkeep *work, int64_t record, const char *id);
void wh_upkeep_check_latent(const wh_upkeep *work, int64_t latent);

/* SQLite's structure, in `database`, which is the gallery's own or a copy of it. */
whorl_status wh_check_structure(const wh_upkeep *work, wh_database *database, whorl_error *error);

/* WHORL_ERR_DAMAGED if the entry vouches for an analysis or a report that has changed since. */
whorl_status wh_check_examination_entry(whorl_gallery *gallery, const whorl_audit_entry *entry,
                                        whorl_error *error);

whorl_status wh_check_log(const wh_upkeep *work, whorl_error *error);

/* The stages of a check that look at files. */
whorl_status wh_check_sources(const wh_upkeep *work, whorl_error *error);
whorl_status wh_check_strays(const wh_upkeep *work, whorl_error *error);
whorl_status wh_check_index(const wh_upkeep *work, whorl_error *error);

#endif
