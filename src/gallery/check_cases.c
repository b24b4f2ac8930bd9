/* The stages of a check that look at the latents and the audit log. */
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
        database,
        wh_query(database, "SELECT min(number) FROM latents WHERE number > ?", wh_integer(after)));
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

/* A gallery that was never changed has no log, nor has one whose first change still waits. */
static whorl_status expect_log(const wh_upkeep *work, bool *expected, whorl_error *error)
{
    wh_database_begin_read(work->database);
    *expected =
        wh_ask_integer(work->database, "SELECT EXISTS (SELECT 1 FROM sqlite_sequence WHERE seq > 0)"
                                       " AND NOT EXISTS (SELECT 1 FROM unlogged)");
    return wh_database_end(work->database, WHORL_OK, error);
}

static bool vouch_decision(void *user, const whorl_audit_entry *entry)
{
    const wh_upkeep *work = user;
    whorl_error cause;
    if (wh_decision_vouch(work->gallery, entry, &cause) != WHORL_OK)
        wh_upkeep_fault(work, "decision", work->gallery->folder, &cause);
    return true;
}

whorl_status wh_check_log(const wh_upkeep *work, whorl_error *error)
{
    bool expected;
    WH_TRY(expect_log(work, &expected, error));
    whorl_audit *log;
    whorl_error cause;
    whorl_status status = whorl_audit_open(work->gallery, NULL, WHORL_AUDIT_READ, &log, &cause);
    const whorl_audit_listing listing = {.visit = vouch_decision, .user = (void *)work};
    if (status == WHORL_OK)
        status = whorl_audit_read(log, &listing, &(whorl_audit_summary){0}, &cause);
    whorl_audit_close(log);
    if (status != WHORL_OK && (status != WHORL_ERR_NOT_FOUND || expected))
        wh_upkeep_fault(work, "log", wh_gallery_path(work->gallery, WH_AUDIT_FILE).text, &cause);
    return WHORL_OK;
}
