#include <math.h>

#include "cli/commands/command.h"
#include "common/galleries.h"

static const column COLUMNS[] = {
    {.name = "path"},
    {.name = "id"},
    {.name = "outcome"},
    {.name = "known_as"},
    {.name = "name"},
    {.name = "born"},
    {.name = "same_details", .kind = COLUMN_BOOLEAN},
    {.name = "fingers", .kind = COLUMN_INTEGER},
    {.name = "score", .kind = COLUMN_FIXED, .decimals = 2},
    {.name = "fpir", .kind = COLUMN_RATE},
};

static void show_row(const whorl_ingested *file, const whorl_known_person *known, output *out)
{
    const cell cells[COUNT_OF(COLUMNS)] = {
        {.text = file->path},
        {.text = file->id},
        {.text = OUTCOME_NAMES[file->outcome]},
        {.text = known->id},
        {.text = known->name},
        {.text = known->born},
        {.boolean = known->same_details},
        {.integer = (int64_t)known->fingers},
        {.real = known->fingers ? known->score : NAN},
        {.real = known->fingers ? known->fpir : NAN},
    };
    output_row(out, cells);
}

static void show_file(void *user, const whorl_intake *found)
{
    output *out = user;
    const whorl_ingested *file = &found->file;
    for (size_t i = 0; i < file->note_count; i++)
        output_note(out, file->path, file->notes[i]);
    if (found->id_taken && file->print_count && !found->own_fingers)
        output_note(out, file->path, "none of its prints hits those enrolled under its id");
    for (size_t i = 0; i < found->duplicate_count; i++)
        show_row(file, &found->duplicates[i], out);
    if (found->duplicate_count)
        output_rejected(out);
    else
        show_row(file, &(whorl_known_person){0}, out);
    if (file->error)
        output_skipped(out, file->path, file->error);
    else
        output_done(out, file->path);
}

static whorl_status check_file(whorl_gallery *gallery, whorl_audit *log, const char *path,
                               const whorl_intake_options *options, whorl_error *error)
{
    whorl_bytes bytes;
    if (whorl_load_file(path, &bytes, error) != WHORL_OK) {
        output_skipped(options->user, path, error);
        return WHORL_OK;
    }
    const whorl_named_bytes file = {path, bytes.data, bytes.size};
    const whorl_status status = whorl_intake_check(gallery, log, &file, 1, options, error);
    whorl_bytes_free(&bytes);
    return status;
}

static whorl_status run(const arguments *args, output *out, whorl_error *error)
{
    split_metadata split;
    whorl_intake_options options = {.fpir = args->fpir, .report = show_file, .user = out};
    whorl_gallery *gallery;
    TRY(check_run_flags(args, error));
    TRY(ingest_options(args, &split, &options.enrolment, error));
    TRY(gallery_open_as_actor(args, WHORL_GALLERY_READ, &gallery, error));
    whorl_audit *log = NULL;
    const whorl_resident_options loading = resident_options(args, (whorl_progress){0});
    whorl_status status = whorl_audit_open(gallery, whorl_search_log_path(args->audit_log),
                                           WHORL_AUDIT_APPEND, &log, error);
    if (status == WHORL_OK)
        status = whorl_resident_open(args->operands[0], &loading, &options.resident, error);
    if (status == WHORL_OK)
        output_columns(out, COLUMNS, COUNT_OF(COLUMNS));
    for (size_t i = 1; i < args->operand_count && status == WHORL_OK; i++)
        status = check_file(gallery, log, args->operands[i], &options, error);
    whorl_resident_close(options.resident);
    whorl_audit_close(log);
    whorl_gallery_close(gallery);
    return status;
}

const command intake_command = {
    .name = "intake",
    .operands = "GALLERY FILE...",
    .summary = "Ask whether a person is enrolled already, and store nothing",
    .description =
        "Says what 'enroll' would do with each file, and lists anyone of another id who\n"
        "has the same fingers, or the same name and date of birth. The exit status is\n"
        "then 4.\n",
    .examples = "whorl intake city.whorl card.an2 --id-from 2.015\n"
                "whorl intake city.whorl slap.png --position 13 --id P-1042 --born 1975-06-20\n",
    .optional = {FLAG_ID, FLAG_ID_FROM, FLAG_FULL_NAME, FLAG_BORN, FLAG_COLLECTION, FLAG_POSITION,
                 FLAG_IMPRESSION, FLAG_ADD, READ_FLAGS, FLAG_ENCODING, FLAG_FAST, RUN_FLAGS,
                 AUDIT_FLAGS, FLAG_FORMAT},
    .run = run,
};
