/* The commands that write a case to a file, or read one: its report and its archive. */
#include "cli/commands/casework/casework.h"
#include "common/paths.h"

/* Takes over the bytes. */
static whorl_status save(const arguments *args, whorl_bytes *bytes, whorl_error *error)
{
    const whorl_status status = whorl_save_file(args->output, bytes, error);
    whorl_bytes_free(bytes);
    return status;
}

/* The report's number in the gallery, from its place among the case's. */
static whorl_status find_report(whorl_gallery *gallery, int64_t case_number, int place,
                                int64_t *report, whorl_error *error)
{
    whorl_bytes json;
    json_t *view;
    TRY(parse_view(whorl_case_describe(gallery, case_number, &json, error), &json, &view, error));
    const json_t *found = json_array_get(json_object_get(view, "reports"), (size_t)place - 1);
    *report = json_integer_value(json_object_get(found, "report"));
    json_decref(view);
    return *report ? WHORL_OK
                   : fail(error, WHORL_ERR_NOT_FOUND, "the case has no report %d", place);
}

static whorl_status write_report(whorl_gallery *gallery, const arguments *args, output *out,
                                 whorl_error *error)
{
    static const column COLUMNS[] = {{.name = "path"}, {.name = "outcome"}};
    int64_t number, report = 0;
    whorl_bytes html;
    TRY(whorl_case_find(gallery, args->operands[1], &number, error));
    if (args->issue)
        TRY(whorl_case_report_issue(gallery, number, &report, error));
    else if (args->reprint)
        TRY(find_report(gallery, number, args->reprint, &report, error));
    TRY(report ? whorl_case_report_reprint(gallery, report, &html, error)
               : whorl_case_report_draft(gallery, number, &html, error));
    const whorl_status status = save(args, &html, error);
    if (status != WHORL_OK && args->issue)
        return fail(error, status, "the report is issued, and --reprint gives it: %s",
                    error->message);
    TRY(status);
    const char *outcome = args->issue ? "issued" : report ? "reprinted" : "drafted";
    output_record(out, COLUMNS, COUNT_OF(COLUMNS),
                  (cell[]){{.text = args->output}, {.text = outcome}});
    return WHORL_OK;
}

static whorl_status run_report(const arguments *args, output *out, whorl_error *error)
{
    if (args->issue && args->reprint)
        return fail_usage(error, "give --issue or --reprint, not both");
    TRY(check_overwrite(args->output, args->overwrite, error));
    return with_gallery(write_report, args->issue ? WHORL_GALLERY_WRITE : WHORL_GALLERY_READ, args,
                        out, error);
}

const command case_report_command = {
    .name = "case report",
    .operands = "GALLERY CASE",
    .summary = "Draft, issue or reprint the report on a case",
    .description = "Writes one HTML page on all of the case's marks. It is a draft unless --issue\n"
                   "stores it in the gallery, from where --reprint gives it byte for byte.\n",
    .examples = "whorl case report city.whorl 2031-114 --issue -o 2031-114.html\n"
                "whorl case report city.whorl 2031-114 --reprint 1 -o copy.html\n",
    .required = {FLAG_OUTPUT},
    .optional = {FLAG_ISSUE, FLAG_REPRINT, FLAG_OVERWRITE, FLAG_ACTOR, FLAG_FORMAT},
    .run = run_report,
};

static whorl_status set_heading(whorl_gallery *gallery, const arguments *args, output *out,
                                whorl_error *error)
{
    static const column COLUMNS[] = {{.name = "heading"}};
    TRY(whorl_laboratory_set_heading(gallery, args->operands[1], error));
    output_record(out, COLUMNS, COUNT_OF(COLUMNS), (cell[]){{.text = args->operands[1]}});
    return WHORL_OK;
}

static whorl_status run_heading(const arguments *args, output *out, whorl_error *error)
{
    return with_gallery(set_heading, WHORL_GALLERY_WRITE, args, out, error);
}

const command case_heading_command = {
    .name = "case heading",
    .operands = "GALLERY TEXT",
    .summary = "Set the laboratory's heading for case reports",
    .description = "TEXT may have several lines, of which the first is printed larger.\n",
    .examples = "whorl case heading city.whorl \"City Fingerprint Bureau\"\n",
    .optional = {FLAG_ACTOR, FLAG_FORMAT},
    .run = run_heading,
};

static whorl_status export_case(whorl_gallery *gallery, const arguments *args, output *out,
                                whorl_error *error)
{
    static const column COLUMNS[] = {{.name = "path"}, {.name = "bytes", .kind = COLUMN_INTEGER}};
    const whorl_case_export_options options = {.efs = write_options(args),
                                               .extract = extract_options(args)};
    int64_t number;
    whorl_bytes archive;
    TRY(whorl_case_find(gallery, args->operands[1], &number, error));
    TRY(whorl_case_export(gallery, number, &options, &archive, error));
    const cell cells[] = {{.text = args->output}, {.integer = (int64_t)archive.size}};
    TRY(save(args, &archive, error));
    output_record(out, COLUMNS, COUNT_OF(COLUMNS), cells);
    return WHORL_OK;
}

static whorl_status run_export(const arguments *args, output *out, whorl_error *error)
{
    TRY(check_overwrite(args->output, args->overwrite, error));
    return with_gallery(export_case, WHORL_GALLERY_READ, args, out, error);
}

const command case_export_command = {
    .name = "case export",
    .operands = "GALLERY CASE",
    .summary = "Write one case whole, as a ZIP archive",
    .description =
        "The archive has the original images, the examiners' work, the decisions and the\n"
        "issued reports. Its folder marks/ has each mark as an EFS file, for other\n"
        "systems. It has no known prints, but for those pictured in reports.\n",
    .examples = "whorl case export city.whorl 2031-114 -o 2031-114.zip --agency CITY00001\n",
    .required = {FLAG_OUTPUT},
    .optional = {FLAG_AGENCY, FLAG_DESTINATION, FLAG_FIELD, FLAG_FAST, FLAG_OVERWRITE, FLAG_THREADS,
                 FLAG_ACTOR, FLAG_FORMAT},
    .run = run_export,
};

static const column IMPORT_COLUMNS[] = {
    {.name = "path"},
    {.name = "case"},
    {.name = "marks", .kind = COLUMN_INTEGER},
    {.name = "decisions", .kind = COLUMN_INTEGER},
    {.name = "without_print", .kind = COLUMN_INTEGER},
};

static void import_file(whorl_gallery *gallery, const char *path, output *out)
{
    whorl_bytes archive;
    whorl_imported_case done;
    whorl_error cause;
    whorl_status status = whorl_load_file(path, &archive, &cause);
    if (status == WHORL_OK)
        status = prefix_error(&cause, whorl_case_import(gallery, &archive, &done, &cause), path);
    whorl_bytes_free(&archive);
    if (status != WHORL_OK) {
        output_skipped(out, path, &cause);
        return;
    }
    output_done(out, path);
    output_row(out, (cell[]){{.text = path},
                             {.text = done.id},
                             {.integer = (int64_t)done.marks},
                             {.integer = (int64_t)done.decisions},
                             {.integer = (int64_t)done.without_print}});
}

static whorl_status import_cases(whorl_gallery *gallery, const arguments *args, output *out,
                                 whorl_error *error)
{
    whorl_file_list *files;
    TRY(whorl_list_files(args->operands + 1, args->operand_count - 1, &files, error));
    output_columns(out, IMPORT_COLUMNS, COUNT_OF(IMPORT_COLUMNS));
    for (size_t i = 0; i < whorl_file_list_count(files); i++)
        import_file(gallery, whorl_file_list_at(files, i)->path, out);
    whorl_file_list_free(files);
    return output_flush(out)
               ? search_unsolved(gallery, args, console_progress("Searching"), out, error)
               : WHORL_OK;
}

static whorl_status run_import(const arguments *args, output *out, whorl_error *error)
{
    TRY(check_run_flags(args, error));
    return with_gallery(import_cases, WHORL_GALLERY_CREATE, args, out, error);
}

const command case_import_command = {
    .name = "case import",
    .operands = "GALLERY PATH...",
    .summary = "Add cases that 'case export' or 'gallery export' wrote",
    .description = "Each archive is imported whole or not at all, and its latents are searched.\n"
                   "Enrol the people first: 'without_print' counts the decisions on prints that\n"
                   "this gallery lacks, which are kept but cannot be verified here.\n",
    .examples = "whorl case import county.whorl 2031-114.zip\n"
                "whorl case import new.whorl exported/cases/\n",
    .optional = {FLAG_NO_SEARCH, RUN_FLAGS, FLAG_ACTOR, FLAG_FORMAT},
    .run = run_import,
};
