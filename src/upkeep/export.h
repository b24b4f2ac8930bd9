/* What the parts of an export share. */
#ifndef WH_UPKEEP_EXPORT_H
#define WH_UPKEEP_EXPORT_H

#include "os/staging.h"
#include "upkeep/export_tables.h"

typedef struct wh_exporter {
    wh_upkeep work;
    wh_staging staging;
    wh_export_tables tables;
    wh_arena arena; /* for one person or latent */
    wh_exported_person person;
} wh_exporter;

/* `name` is below the export's folder. Its own folders are made on the way. */
whorl_status wh_export_file(wh_exporter *run, const char *name, const void *data, size_t size,
                            whorl_error *error);

/* A name that a library's caller gave may be no file name at all. */
const char *wh_usable_name(const char *name);

/* The latents, their hits and the audit log. */
whorl_status wh_export_cases(wh_exporter *run, whorl_error *error);

#endif
