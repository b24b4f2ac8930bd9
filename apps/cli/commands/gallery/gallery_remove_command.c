#include <inttypes.h>

#include "cli/commands/command.h"
#include "common/galleries.h"
#include "common/strbuf.h"

static const column COLUMNS[] = {
    {.name = "id"},
    {.name = "removed"},
    {.name = "records", .kind = COLUMN_INTEGER},
    {.name = "prints", .kind = COLUMN_INTEGER},
};

static const column TOUCHED_COLUMNS[] = {
    {.name = "id"},
    {.name = "mark", .kind = COLUMN_INTEGER},
    {.name = "case"},
    {.name = "exhibit"},
    {.name = "name"},
    {.name = "identified", .kind = COLUMN_BOOLEAN},
    {.name = "conclusions", .kind = COLUMN_INTEGER},
    {.name = "notes", .kind = COLUMN_INTEGER},
    {.name = "hits", .kind = COLUMN_INTEGER},
    {.name = "comparisons", .kind = COLUMN_INTEGER},
    {.name = "in_review", .kind = COLUMN_BOOLEAN},
};

typedef struct person_rows {
    const char *id;
    output *out;
} person_rows;

static void show_mark(void *user, const whorl_touched_mark *mark)
{
    const person_rows *rows = user;
    const cell cells[COUNT_OF(TOUCHED_COLUMNS)] = {
        {.text = rows->id},
        {.integer = mark->mark},
        {.text = mark->case_id},
        {.text = mark->exhibit},
        {.text = mark->name},
        {.boolean = mark->identified},
        {.integer = (int64_t)mark->conclusions},
        {.integer = (int64_t)mark->notes},
        {.integer = (int64_t)mark->hits},
        {.integer = (int64_t)mark->comparisons},
        {.boolean = mark->in_review},
    };
    output_row(rows->out, cells);
}

static whorl_status preview_one(whorl_gallery *gallery, const char *id, const arguments *args,
                                output *out, whorl_error *error)
{
    whorl_removal_preview all;
    const whorl_status status = whorl_gallery_preview_removal(
        gallery, id, (int64_t)args->record, show_mark, &(person_rows){id, out}, &all, error);
    if (status == WHORL_ERR_NOT_FOUND) {
        output_skipped(out, id, error);
        return WHORL_OK;
    }
    TRY(status);
    strbuf said = {""};
    strbuf_add(&said, "",
               "it would erase prints: %" PRIu64 ", notes: %" PRIu64 "; and touch marks: %" PRIu64
               ", conclusions: %" PRIu64 ", hits: %" PRIu64,
               all.removal.prints, all.notes, all.marks, all.conclusions, all.hits);
    if (all.reports)
        strbuf_add(&said, "; ", "and erase issued reports: %" PRIu64, all.reports);
    output_note(out, id, said.text);
    output_done(out, id);
    return WHORL_OK;
}

static whorl_status remove_one(whorl_gallery *gallery, const char *id, const arguments *args,
                               output *out, whorl_error *error)
{
    whorl_removal removal;
    const whorl_status status =
        whorl_gallery_expunge(gallery, id, (int64_t)args->record, args->reason, &removal, error);
    if (status == WHORL_ERR_NOT_FOUND) {
        output_skipped(out, id, error);
        return WHORL_OK;
    }
    TRY(status);
    output_done(out, id);
    const cell cells[COUNT_OF(COLUMNS)] = {
        {.text = id},
        {.text = removal.person ? "person" : "record"},
        {.integer = (int64_t)removal.records},
        {.integer = (int64_t)removal.prints},
    };
    output_row(out, cells);
    return WHORL_OK;
}

static whorl_status run(const arguments *args, output *out, whorl_error *error)
{
    const char *const *ids = args->id ? &args->id : args->operands + 1;
    const size_t count = args->id ? 1 : args->operand_count - 1;
    if (count == 0 || (args->id && args->operand_count > 1))
        return fail_usage(error, "gallery remove needs ids, either after GALLERY or in --id");
    if (args->record && count > 1)
        return fail_usage(error, "--record goes with one id");

    whorl_gallery *gallery;
    whorl_status status = gallery_open_as_actor(
        args, args->dry_run ? WHORL_GALLERY_READ : WHORL_GALLERY_WRITE, &gallery, error);
    if (status == WHORL_OK)
        status = whorl_gallery_check_reason(gallery, ids, count, args->reason, error);
    if (status == WHORL_OK)
        output_columns(out, args->dry_run ? TOUCHED_COLUMNS : COLUMNS,
                       args->dry_run ? COUNT_OF(TOUCHED_COLUMNS) : COUNT_OF(COLUMNS));
    for (size_t i = 0; i < count && status == WHORL_OK; i++)
        status = (args->dry_run ? preview_one : remove_one)(gallery, ids[i], args, out, error);
    whorl_gallery_close(gallery);
    return status;
}

const command gallery_remove_command = {
    .name = "gallery remove",
    .operands = "GALLERY [ID...]",
    .summary = "Erase people, or one record",
    .description =
        "Erases templates, metadata, source files and index entries, for good. A person\n"
        "goes with their last record. 'gallery list' shows the records' numbers.\n"
        "--dry-run lists the marks in casework that it would touch.\n",
    .examples = "whorl gallery remove city.whorl P-1042 --dry-run\n"
                "whorl gallery remove city.whorl P-1042 P-1043 --reason 'Order 2031/88'\n"
                "whorl gallery remove city.whorl P-1042 --record 17\n",
    .optional = {FLAG_ID, FLAG_RECORD, FLAG_REASON, FLAG_DRY_RUN, FLAG_ACTOR, FLAG_FORMAT},
    .run = run,
};
