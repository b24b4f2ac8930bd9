#include <stdlib.h>

#include "cli/commands/command.h"
#include "common/strbuf.h"
#include "common/text.h"

/* Both end with the metadata, which is an object in JSON and text elsewhere. */
static const column PRINT_COLUMNS[] = {
    {.name = "id"},
    {.name = "collection"},
    {.name = "record", .kind = COLUMN_INTEGER},
    {.name = "print", .kind = COLUMN_INTEGER},
    {.name = "position", .kind = COLUMN_INTEGER},
    {.name = "impression", .kind = COLUMN_INTEGER},
    {.name = "minutiae", .kind = COLUMN_INTEGER},
    {.name = "ppi", .kind = COLUMN_FIXED},
    {.name = "origin"},
    {.name = "enrolled"},
    {.name = "source_name"},
    {.name = "source_sha256", .kind = COLUMN_JSON},
    {.name = "source_kept", .kind = COLUMN_JSON},
    {.name = "extractor_version", .kind = COLUMN_JSON},
    {.name = "metadata"},
    {.name = "metadata", .kind = COLUMN_JSON},
};

static const column PERSON_COLUMNS[] = {
    {.name = "id"},
    {.name = "collection"},
    {.name = "records", .kind = COLUMN_INTEGER},
    {.name = "prints", .kind = COLUMN_INTEGER},
    {.name = "metadata"},
    {.name = "metadata", .kind = COLUMN_JSON},
};

static const char *const ORIGIN_NAMES[] = {
    [WHORL_ORIGIN_EXTRACTED] = "extracted",
    [WHORL_ORIGIN_IMPORTED] = "imported",
    [WHORL_ORIGIN_MARKED] = "marked",
    [WHORL_ORIGIN_SYNTHETIC] = "synthetic",
};

enum {
    PEOPLE_PER_FLUSH = 512
};

typedef struct lister {
    output *out;
    bool row_per_person;
    bool out_of_memory;
    size_t people;
} lister;

/* "key=value; key=value", for the caller to free. NULL if out of memory. */
static char *metadata_as_text(const whorl_person *person)
{
    char *text = calloc(1, 1);
    for (size_t i = 0; i < person->metadata_count; i++)
        string_append(&text, "%s%s=%s", i ? "; " : "", person->metadata[i].key,
                      person->metadata[i].value);
    return text;
}

static json_t *metadata_as_json(lister *list, const whorl_person *person)
{
    json_t *object = metadata_to_json(person);
    list->out_of_memory |= !object;
    return object;
}

static void show_print(lister *list, const whorl_person *person, const whorl_stored_print *print,
                       const char *metadata)
{
    const bool known_origin = (size_t)print->origin < COUNT_OF(ORIGIN_NAMES);
    const bool has_source = *print->source_sha256;
    const cell cells[COUNT_OF(PRINT_COLUMNS)] = {
        {.text = person->id},
        {.text = person->collection},
        {.integer = print->record},
        {.integer = print->number},
        {.integer = print->position},
        {.integer = print->impression},
        {.integer = (int64_t)print->minutia_count},
        {.real = print->ppi},
        {.text = known_origin ? ORIGIN_NAMES[print->origin] : NULL},
        {.text = print->enrolled},
        {.text = has_source ? print->source_name : NULL},
        {.json = text_to_json(has_source ? print->source_sha256 : NULL)},
        {.json = json_boolean(print->source_kept)},
        {.json = json_integer(print->extractor_version)},
        {.text = metadata},
        {.json = metadata_as_json(list, person)},
    };
    output_row(list->out, cells);
}

static void show_person(lister *list, const whorl_person *person, const char *metadata)
{
    const cell cells[COUNT_OF(PERSON_COLUMNS)] = {
        {.text = person->id},
        {.text = person->collection},
        {.integer = (int64_t)person->record_count},
        {.integer = (int64_t)person->print_count},
        {.text = metadata},
        {.json = metadata_as_json(list, person)},
    };
    output_row(list->out, cells);
}

static bool visit(void *user, const whorl_person *person)
{
    lister *list = user;
    char *metadata = person->metadata_count ? metadata_as_text(person) : NULL;
    list->out_of_memory |= person->metadata_count && !metadata;
    if (list->row_per_person)
        show_person(list, person, metadata);
    else
        for (size_t i = 0; i < person->print_count; i++)
            show_print(list, person, &person->prints[i], metadata);
    free(metadata);
    list->people++;
    return !list->out_of_memory && (list->people % PEOPLE_PER_FLUSH || output_flush(list->out));
}

static whorl_status run(const arguments *args, output *out, whorl_error *error)
{
    whorl_gallery *gallery;
    TRY(whorl_gallery_open(args->operands[0], WHORL_GALLERY_READ, &gallery, error));
    if (args->people)
        output_columns(out, PERSON_COLUMNS, COUNT_OF(PERSON_COLUMNS));
    else
        output_columns(out, PRINT_COLUMNS, COUNT_OF(PRINT_COLUMNS));

    lister list = {.out = out, .row_per_person = args->people};
    const whorl_gallery_listing listing = {
        .id = args->id, .collection = args->collection, .visit = visit, .user = &list};
    const whorl_status status = whorl_gallery_list(gallery, &listing, error);
    whorl_gallery_close(gallery);
    TRY(status);
    if (args->id && list.people == 0)
        return fail(error, WHORL_ERR_NOT_FOUND, "%s: nobody%s has the id '%s'", args->operands[0],
                    args->collection ? " in that collection" : "", args->id);
    return list.out_of_memory ? fail_memory(error) : WHORL_OK;
}

const command gallery_list_command = {
    .name = "gallery list",
    .operands = "GALLERY",
    .summary = "List a gallery's prints or people",
    .description = "Shows a row per print, in the order of the ids. --id and --collection narrow\n"
                   "the list. JSON adds each source file's SHA-256.\n",
    .examples = "whorl gallery list city.whorl --id P-1042\n"
                "whorl gallery list city.whorl --people --format csv\n",
    .optional = {FLAG_PEOPLE, FLAG_ID, FLAG_COLLECTION, FLAG_FORMAT},
    .run = run,
};
