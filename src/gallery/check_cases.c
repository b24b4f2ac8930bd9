/* The stage of a check that looks at the latents. */
#include <stdio.h>

#include "gallery/decisions.h"
#include "gallery/seal.h"
#include "gallery/upkeep.h"

void wh_upkeep_vouch_latent(const wh_upkeep *work, int64_t latent)
{
    wh_database *database = work->database;
    char subject[sizeof "latent -9223372036854775808"];
    snprintf(subject, sizeof subject, "latent %" PRId64, latent);
    const int64_t newest = wh_first_integer(
        database, wh_query(database, "SELECT max(revision) FROM markups WHERE latent = ?",
                           wh_integer(latent)));
    int64_t revision = 1;
    while (revision <= newest && wh_markup_is_sound(database, latent, revision))
        revision++;
    if ((revision <= newest || newest == 0) && wh_database_healthy(database))
        wh_upkeep_damage(work, "latent", subject,
                         "revision %" PRId64 " is gone, or fails its checksum", revision);
}

int64_t wh_next_latent(wh_database *database, int64_t after)
{
    return wh_first_integer(
        database, wh_query(database, "SELECT number FROM latents WHERE number > ? ORDER BY number",
                           wh_integer(after)));
}

whorl_status wh_check_latents(const wh_upkeep *work, whorl_error *error)
{
    int64_t latent = 0;
    do {
        wh_database_begin_read(work->database);
        latent = wh_next_latent(work->database, latent);
        if (latent)
            wh_upkeep_vouch_latent(work, latent);
        WH_TRY(wh_database_end(work->database, WHORL_OK, error));
    } while (latent);
    return WHORL_OK;
}
