/* The commands that analyse a mark, and make it a latent. */
#include "cli/commands/casework/casework.h"

static whorl_status list_features(whorl_gallery *gallery, int64_t mark, const arguments *args,
                                  output *out, whorl_error *error)
{
    static const column COLUMNS[] = {
        {.name = "type"},
        {.name = "x", .kind = COLUMN_FIXED, .decimals = 2},
        {.name = "y", .kind = COLUMN_FIXED, .decimals = 2},
        {.name = "angle", .kind = COLUMN_FIXED, .decimals = 2},
        {.name = "confidence"},
        {.name = "origin"},
    };
    const whorl_extract_options how = extract_options(args);
    whorl_bytes json;
    json_t *view;
    TRY(parse_view(whorl_mark_features(gallery, mark, &how, &json, error), &json, &view, error));
    output_columns(out, COLUMNS, COUNT_OF(COLUMNS));
    output_members(out, COLUMNS, COUNT_OF(COLUMNS), json_object_get(view, "features"));
    output_field(out, "details", view);
    return WHORL_OK;
}

static whorl_status run_features(const arguments *args, output *out, whorl_error *error)
{
    return as_examiner(list_features, "mark", WHORL_GALLERY_WRITE, args, out, error);
}

const command mark_features_command = {
    .name = "mark features",
    .operands = "GALLERY MARK",
    .summary = "List the minutiae that Whorl finds in a mark",
    .description = "They follow the adjustments of your saved analysis. With --format json,\n"
                   "'details' has a map of clarity too.\n",
    .examples = "whorl mark features city.whorl 17\n",
    .optional = {FLAG_FAST, DEVICE_FLAGS, FLAG_THREADS, FLAG_ACTOR, FLAG_FORMAT},
    .run = run_features,
};

static whorl_status analyse(whorl_gallery *gallery, int64_t mark, const arguments *args,
                            output *out, whorl_error *error)
{
    const char *path = args->operands[2];
    whorl_bytes text;
    TRY(whorl_load_text(path, &text, error));
    const whorl_status status =
        whorl_analysis_save(gallery, mark, (const char *)text.data, args->from_version, error);
    whorl_bytes_free(&text);
    TRY(prefix_error(error, status, path));
    return show_mark(gallery, mark, args, out, error);
}

static whorl_status run_analyse(const arguments *args, output *out, whorl_error *error)
{
    return as_examiner(analyse, "mark", WHORL_GALLERY_WRITE, args, out, error);
}

const command mark_analyse_command = {
    .name = "mark analyse",
    .operands = "GALLERY MARK FILE",
    .summary = "Save your analysis of a mark",
    .description =
        "FILE is JSON, such as {\"value\": \"identification\", \"features\": [{\"id\": 1,\n"
        "\"x\": 210, \"y\": 188, \"angle\": 45}]}. It replaces your whole analysis, which\n"
        "'mark show --format json' gives. Any save but the first needs --from-version.\n",
    .examples = "whorl mark analyse city.whorl 17 analysis.json\n"
                "whorl mark analyse city.whorl 17 later.json --from-version 1\n",
    .optional = {FLAG_FROM_VERSION, FLAG_ACTOR, FLAG_FORMAT},
    .run = run_analyse,
};

static whorl_status register_mark(whorl_gallery *gallery, int64_t mark, const arguments *args,
                                  output *out, whorl_error *error)
{
    const whorl_extract_options how = extract_options(args);
    TRY(whorl_mark_register(gallery, mark, &how, error));
    TRY(search_unsolved(gallery, args, console_progress("Searching"), out, error));
    return show_mark(gallery, mark, args, out, error);
}

static whorl_status run_register(const arguments *args, output *out, whorl_error *error)
{
    TRY(check_run_flags(args, error));
    return as_examiner(register_mark, "mark", WHORL_GALLERY_WRITE, args, out, error);
}

const command mark_register_command = {
    .name = "mark register",
    .operands = "GALLERY MARK",
    .summary = "Search every print against a mark, from now on",
    .description =
        "Your analysis as it is now becomes the newest revision of the mark as a latent.\n",
    .examples = "whorl mark register city.whorl 17\n",
    .optional = {FLAG_NO_SEARCH, FLAG_FAST, RUN_FLAGS, FLAG_ACTOR, FLAG_FORMAT},
    .run = run_register,
};

/* The analysis is frozen by then, so a mark that cannot be searched is no failure. */
static whorl_status freeze(whorl_gallery *gallery, int64_t mark, const arguments *args, output *out,
                           whorl_error *error)
{
    bool due;
    TRY(whorl_analysis_freeze(gallery, mark, args->from_version, &due, error));
    if (due && !args->no_register) {
        if (register_mark(gallery, mark, args, out, error) == WHORL_OK)
            return WHORL_OK;
        console_say("the analysis is frozen, but the mark is not searched: %s", error->message);
    }
    return show_mark(gallery, mark, args, out, error);
}

static whorl_status run_freeze(const arguments *args, output *out, whorl_error *error)
{
    TRY(check_run_flags(args, error));
    return as_examiner(freeze, "mark", WHORL_GALLERY_WRITE, args, out, error);
}

const command mark_freeze_command = {
    .name = "mark freeze",
    .operands = "GALLERY MARK",
    .summary = "Fix your analysis, before you see any print",
    .description = "The analysis is kept for good, and features changed afterwards are late.\n"
                   "A mark of value is also registered, as by 'mark register'.\n",
    .examples = "whorl mark freeze city.whorl 17 --from-version 1\n",
    .required = {FLAG_FROM_VERSION},
    .optional = {FLAG_NO_REGISTER, FLAG_NO_SEARCH, FLAG_FAST, RUN_FLAGS, FLAG_ACTOR, FLAG_FORMAT},
    .run = run_freeze,
};

static whorl_status park(whorl_gallery *gallery, int64_t mark, const arguments *args, output *out,
                         whorl_error *error)
{
    TRY(whorl_mark_park(gallery, mark, error));
    return show_mark(gallery, mark, args, out, error);
}

static whorl_status run_park(const arguments *args, output *out, whorl_error *error)
{
    return as_examiner(park, "mark", WHORL_GALLERY_WRITE, args, out, error);
}

const command mark_park_command = {
    .name = "mark park",
    .operands = "GALLERY MARK",
    .summary = "Stop searching a mark",
    .description = "'mark register' resumes its searches.\n",
    .examples = "whorl mark park city.whorl 17\n",
    .optional = {FLAG_ACTOR, FLAG_FORMAT},
    .run = run_park,
};
