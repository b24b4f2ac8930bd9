#include "cli/commands/command.h"

static const column COLUMNS[] = {
    {.name = "people", .kind = COLUMN_INTEGER},
    {.name = "records", .kind = COLUMN_INTEGER},
    {.name = "prints", .kind = COLUMN_INTEGER},
    {.name = "outdated_prints", .kind = COLUMN_INTEGER},
    {.name = "source_files", .kind = COLUMN_INTEGER},
    {.name = "source_bytes", .kind = COLUMN_INTEGER},
    {.name = "database_bytes", .kind = COLUMN_INTEGER},
    {.name = "index_bytes", .kind = COLUMN_INTEGER},
    {.name = "index"},
    {.name = "schema_version", .kind = COLUMN_INTEGER},
    {.name = "extractor_version", .kind = COLUMN_INTEGER},
};

static const char *const INDEX_STATES[] = {
    [WHORL_INDEX_MISSING] = "missing",
    [WHORL_INDEX_DAMAGED] = "damaged",
    [WHORL_INDEX_BEHIND] = "behind",
    [WHORL_INDEX_CURRENT] = "current",
};

static whorl_status run(const arguments *args, output *out, whorl_error *error)
{
    whorl_gallery *gallery;
    TRY(whorl_gallery_open(args->operands[0], WHORL_GALLERY_READ, &gallery, error));
    whorl_gallery_info info;
    const whorl_status status = whorl_gallery_describe(gallery, &info, error);
    whorl_gallery_close(gallery);
    TRY(status);

    const cell cells[COUNT_OF(COLUMNS)] = {
        {.integer = (int64_t)info.people},         {.integer = (int64_t)info.records},
        {.integer = (int64_t)info.prints},         {.integer = (int64_t)info.outdated_prints},
        {.integer = (int64_t)info.source_files},   {.integer = (int64_t)info.source_bytes},
        {.integer = (int64_t)info.database_bytes}, {.integer = (int64_t)info.index_bytes},
        {.text = INDEX_STATES[info.index_state]},  {.integer = info.schema_version},
        {.integer = whorl_extractor_version()},
    };
    output_record(out, COLUMNS, COUNT_OF(COLUMNS), cells);
    return WHORL_OK;
}

const command gallery_info_command = {
    .name = "gallery info",
    .operands = "GALLERY",
    .summary = "Show a gallery's counts, sizes and versions",
    .description =
        "Outdated prints were made by an older extractor than this program's. The index\n"
        "is current, behind, damaged or missing; a search brings it up to date by itself.\n",
    .examples = "whorl gallery info city.whorl\n",
    .optional = {FLAG_FORMAT},
    .run = run,
};
