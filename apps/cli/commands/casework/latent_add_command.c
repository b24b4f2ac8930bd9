#include <stdio.h>

#include "cli/commands/casework/casework.h"
#include "cli/input/exhibit.h"
#include "cli/input/probes.h"
#include "cli/input/source.h"
#include "common/galleries.h"
#include "common/json.h"

static const column COLUMNS[] = {
    {.name = "path"},
    {.name = "latent", .kind = COLUMN_INTEGER},
    {.name = "name"},
    {.name = "revision", .kind = COLUMN_INTEGER},
    {.name = "minutiae", .kind = COLUMN_INTEGER},
    {.name = "outcome"},
};

typedef struct intake {
    const arguments *args;
    output *out;
    whorl_gallery *gallery; /* opened, or created, for the first usable mark */
    const whorl_file *file;
    whorl_bytes content;
    whorl_input *input;
    strbuf id_field;
} intake;

static whorl_status keep(intake *run, size_t number, const exhibit *examined,
                         const whorl_template *features, whorl_error *error)
{
    const arguments *args = run->args;

    char name[PATH_MAX];
    snprintf(name, sizeof name, whorl_input_count(run->input) > 1 ? "%s#%zu" : "%s",
             probe_name(run->file, &run->id_field, args), number + 1);
    whorl_latent latent =
        latent_as_examined(examined, features, run->file->path, &run->content, args);
    latent.name = name;
    latent.source_print = number;

    whorl_kept_latent kept;
    TRY(whorl_latent_add(run->gallery, &latent, &kept, error));
    const char *change = kept.revision == 1 ? "added" : "revised";
    output_row(run->out,
               (cell[]){{.text = run->file->path},
                        {.integer = kept.number},
                        {.text = name},
                        {.integer = kept.revision},
                        {.integer = (int64_t)whorl_template_describe(features).minutia_count},
                        {.text = kept.changed ? change : "already_there"}});
    return WHORL_OK;
}

static whorl_status examine(intake *run, size_t number, exhibit *examined,
                            whorl_template **features, whorl_error *error)
{
    const arguments *args = run->args;
    const char *path = run->file->path;
    TRY(exhibit_open(examined, run->input, number, args, error));
    if (examined->markup)
        output_notes(run->out, args->markup, notes_of(examined->markup));
    const strbuf facts = followed_in(examined, FOR_SEARCHING, args);
    followed_tell(&facts, path, whorl_input_count(run->input) > 1 ? number + 1 : 0, run->out);
    const whorl_extract_options options = extract_options(args);
    const whorl_status status = whorl_probe_input_extract(examined, &options, features, error);
    note_resolution(run->out, path, &examined->resolution);
    return status;
}

/* A fault of the mark's skips it; one of the gallery's ends the run. */
static whorl_status add_print(intake *run, size_t number, whorl_error *error)
{
    exhibit examined;
    whorl_template *features = NULL;
    whorl_status status = examine(run, number, &examined, &features, error);
    bool skipped = status != WHORL_OK;
    if (status == WHORL_OK && !run->gallery)
        status = gallery_open_as_actor(run->args, WHORL_GALLERY_CREATE, &run->gallery, error);
    if (status == WHORL_OK) {
        status = keep(run, number, &examined, features, error);
        skipped = status == WHORL_ERR_CONFLICT || status == WHORL_ERR_ARGUMENT ||
                  status == WHORL_ERR_LIMIT || status == WHORL_ERR_POOR;
    }
    whorl_template_free(features);
    whorl_probe_input_free(&examined);
    if (skipped) {
        blame(error, status, run->file->path);
        output_skipped(run->out, run->file->path, error);
    } else if (status == WHORL_OK) {
        output_done(run->out, run->file->path);
    }
    return skipped ? WHORL_OK : status;
}

static whorl_status read_file(intake *run, whorl_error *error)
{
    const char *path = run->file->path;
    const whorl_read_options reading = probe_read_options(run->args);
    TRY(whorl_load_file(path, &run->content, error));
    TRY(blame(error,
              whorl_read_bytes(run->content.data, run->content.size, &reading, &run->input, error),
              path));
    output_notes(run->out, path, notes_of(run->input));
    TRY(blame(error, read_id_field(run->input, run->args, &run->id_field, error), path));
    if ((size_t)run->args->print > whorl_input_count(run->input))
        return fail(error, WHORL_ERR_NOT_FOUND, "%s: has no print %d", path, run->args->print);
    return WHORL_OK;
}

static whorl_status add_file(intake *run, whorl_error *error)
{
    whorl_status status = WHORL_OK;
    if (read_file(run, error) != WHORL_OK)
        output_skipped(run->out, run->file->path, error);
    else if (run->args->print)
        status = add_print(run, (size_t)run->args->print - 1, error);
    else
        for (size_t i = 0; i < whorl_input_count(run->input) && status == WHORL_OK; i++)
            status = add_print(run, i, error);
    whorl_input_free(run->input);
    run->input = NULL;
    whorl_bytes_free(&run->content);
    return status;
}

static whorl_status run(const arguments *given, output *out, whorl_error *error)
{
    TRY(check_latent_flags(given, error));

    arguments args = *given;
    args.latent = true;
    whorl_file_list *files;
    TRY(probes_list(&args, 1, &files, error));
    output_columns(out, COLUMNS, COUNT_OF(COLUMNS));
    intake marks = {.args = &args, .out = out};
    whorl_status status = WHORL_OK;
    for (size_t i = 0; i < whorl_file_list_count(files) && status == WHORL_OK; i++) {
        console_show_progress("Extracting", i, whorl_file_list_count(files));
        marks.file = whorl_file_list_at(files, i);
        status = add_file(&marks, error);
    }
    if (status == WHORL_OK && marks.gallery && output_flush(out))
        status = search_unsolved(marks.gallery, &args, console_progress("Searching"), out, error);
    whorl_gallery_close(marks.gallery);
    whorl_file_list_free(files);
    return status;
}

const command latent_add_command = {
    .name = "latent add",
    .operands = "GALLERY PATH...",
    .summary = "Keep unsolved latents, to search against new prints",
    .description =
        "Keeps each mark with its file and whatever the file and the flags say of it,\n"
        "and searches it against the known prints. From then on every enrolment is\n"
        "searched against it too; 'whorl hits list' shows what was found. A mark is named\n"
        "after its file, or by --id. Adding it again with other markup makes a revision,\n"
        "which needs --revision if the newest is a colleague's. Another region of the\n"
        "image is another mark, and needs its own --id.\n",
    .examples = "whorl latent add city.whorl lifts/ --case 2031-114 --exhibit glass\n"
                "whorl latent add city.whorl door.png --case 2031-114 --exhibit door \\\n"
                "  --roi 210,80,300,340 --orientation 40 --position 2,3\n",
    .required = {FLAG_CASE, FLAG_EXHIBIT},
    .optional = {IMAGE_FLAGS, POSE_FLAGS, FLAG_POSITION, FLAG_PRINT, FLAG_ID, FLAG_ID_FROM,
                 FLAG_ENCODING, FLAG_REVISION, FLAG_NO_SEARCH, READ_FLAGS, FLAG_FAST, RUN_FLAGS,
                 FLAG_ACTOR, FLAG_FORMAT},
    .run = run,
};
