#include "cli/commands/command.h"
#include "common/galleries.h"

static const column COLUMNS[] = {
    {.name = "id"},
    {.name = "removed"},
    {.name = "records", .kind = COLUMN_INTEGER},
    {.name = "prints", .kind = COLUMN_INTEGER},
};

static whorl_status remove_one(whorl_gallery *gallery, const char *id, int64_t record, output *out,
                               whorl_error *error)
{
    whorl_removal removal;
    const whorl_status status = whorl_gallery_remove(gallery, id, record, &removal, error);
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
    whorl_status status = gallery_open_as_actor(args, WHORL_GALLERY_WRITE, &gallery, error);
    if (status == WHORL_OK)
        output_columns(out, COLUMNS, COUNT_OF(COLUMNS));
    for (size_t i = 0; i < count && status == WHORL_OK; i++)
        status = remove_one(gallery, ids[i], (int64_t)args->record, out, error);
    whorl_gallery_close(gallery);
    return status;
}

const command gallery_remove_command = {
    .name = "gallery remove",
    .operands = "GALLERY [ID...]",
    .summary = "Erase people, or one record",
    .description =
        "Erases templates, metadata, source files and index entries, for good. A person\n"
        "goes with their last record. 'gallery list' shows the records' numbers.\n",
    .examples = "whorl gallery remove city.whorl P-1042 P-1043\n"
                "whorl gallery remove city.whorl P-1042 --record 17\n",
    .optional = {FLAG_ID, FLAG_RECORD, FLAG_ACTOR, FLAG_FORMAT},
    .run = run,
};
