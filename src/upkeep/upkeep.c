#include "upkeep/upkeep.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/cpu.h"
#include "gallery/row_checksum.h"

wh_upkeep wh_upkeep_begin(whorl_gallery *gallery, const whorl_upkeep_options *options,
                          whorl_upkeep_totals *totals)
{
    *totals = (whorl_upkeep_totals){0};
    wh_upkeep work = {.gallery = gallery, .database = gallery->database, .totals = totals};
    if (options)
        work.options = *options;
    work.options.threads = wh_thread_count(work.options.threads);
    return work;
}

void wh_upkeep_fault(const wh_upkeep *work, const char *kind, const char *subject,
                     const whorl_error *cause)
{
    work->totals->faults++;
    if (work->options.report)
        work->options.report(work->options.user, &(whorl_fault){kind, subject, *cause});
}

void wh_upkeep_damage(const wh_upkeep *work, const char *kind, const char *subject,
                      const char *format, ...)
{
    whorl_error cause = {.status = WHORL_ERR_DAMAGED};
    va_list values;
    va_start(values, format);
    vsnprintf(cause.message, sizeof cause.message, format, values);
    va_end(values);
    wh_error_prefix(&cause, cause.status, subject);
    wh_upkeep_fault(work, kind, subject, &cause);
}

bool wh_upkeep_check_person(const wh_upkeep *work, int64_t person, const char *id)
{
    const bool sound = wh_person_checksum_ok(work->database, person);
    if (!sound && wh_database_healthy(work->database))
        wh_upkeep_damage(work, "person", id, "the id, collection or metadata fail their checksum");
    return sound;
}

bool wh_upkeep_check_record(const wh_upkeep *work, int64_t record, const char *id)
{
    const bool sound = wh_record_checksum_ok(work->database, record);
    if (!sound && wh_database_healthy(work->database))
        wh_upkeep_damage(work, "record", id,
                         "record %" PRId64 " fails its checksum; restore a backup, or remove the "
                         "record and enrol it again",
                         record);
    return sound;
}
