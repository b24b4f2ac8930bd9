#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "cli/commands/command.h"
#include "common/log_listing.h"
#include "common/strbuf.h"
#include "common/text.h"

static const char ERASED[] = "erased";

enum {
    TABLE_CANDIDATES = 3,
    TABLE_HASH_DIGITS = 12,
    ENTRIES_PER_FLUSH = 512,
    COMMON_COLUMNS = 11,
    TEXT_COLUMNS = 15,
};

/* A table has the first of these, CSV the texts, and JSON has objects in place of two of them. */
static const column COLUMNS[] = {
    {.name = "entry", .kind = COLUMN_INTEGER},
    {.name = "time"},
    {.name = "actor"},
    {.name = "kind"},
    {.name = "person", .kind = COLUMN_FIXED},
    {.name = "id"},
    {.name = "record", .kind = COLUMN_FIXED},
    {.name = "latent", .kind = COLUMN_FIXED},
    {.name = "probe"},
    {.name = "finding"},
    {.name = "candidates"},
    {.name = "whorl_version"},
    {.name = "details"},
    {.name = "erased", .kind = COLUMN_BOOLEAN},
    {.name = "hash"},
    {.name = "candidates", .kind = COLUMN_JSON},
    {.name = "details", .kind = COLUMN_JSON},
};

typedef struct lister {
    output *out;
    output_format format;
    size_t shown;
    bool out_of_memory;
} lister;

/* "id score; id score", for the caller to free. NULL if out of memory. */
static char *candidates_as_text(const whorl_audit_entry *entry, size_t most)
{
    char *text = calloc(1, 1);
    for (size_t i = 0; i < entry->candidate_count && i < most; i++) {
        const whorl_audit_candidate *each = &entry->candidates[i];
        string_append(&text, "%s%s %.2f", i ? "; " : "", each->id ? each->id : ERASED, each->score);
    }
    if (entry->candidate_count > most)
        string_append(&text, "; %zu more", entry->candidate_count - most);
    return text;
}

static json_t *candidates_as_json(lister *list, const whorl_audit_entry *entry)
{
    json_t *array = json_array();
    for (size_t i = 0; i < entry->candidate_count; i++) {
        const whorl_audit_candidate *each = &entry->candidates[i];
        list->out_of_memory |= json_array_append_new(
            array,
            json_pack("{sI so sb so sf}", "person", (json_int_t)each->person, "id",
                      text_to_json(each->id ? each->id : ERASED), "erased", !each->id, "print",
                      each->print ? json_integer(each->print) : json_null(), "score", each->score));
    }
    return array;
}

typedef struct finding {
    char text[96];
} finding;

/* "decision 4: identification, print 12", "decision 4 disputed: ...", or nothing. */
static finding finding_in(const whorl_audit_entry *entry)
{
    finding said = {""};
    if (strcmp(entry->kind, "log_gap") == 0)
        return (finding){"entries before this one were lost"};
    if (strcmp(entry->kind, "decision") != 0 && strcmp(entry->kind, "verification") != 0)
        return said;
    json_t *details = json_loads(entry->details, 0, NULL);
    json_int_t number, print;
    const char *conclusion;
    int agrees = -1;
    if (json_unpack(details, "{sI sI ss s?b}", "decision", &number, "print", &print, "conclusion",
                    &conclusion, "agrees", &agrees) == 0) {
        const char *outcome = agrees ? " upheld" : " disputed";
        snprintf(said.text, sizeof said.text, "decision %lld%s: %s, print %lld", number,
                 agrees < 0 ? "" : outcome, conclusion, print);
    }
    json_decref(details);
    return said;
}

static const char *unless_empty(const char *text)
{
    return text && *text ? text : NULL;
}

static double unless_zero(int64_t number)
{
    return number ? (double)number : NAN;
}

static bool show_entry(void *user, const whorl_audit_entry *entry)
{
    lister *list = user;
    const bool table = list->format == FORMAT_TABLE, json = list->format == FORMAT_JSON;
    const bool erased = entry->person && !entry->id;
    char *candidates = candidates_as_text(entry, table ? TABLE_CANDIDATES : SIZE_MAX);
    char short_probe[TABLE_HASH_DIGITS + 1];
    snprintf(short_probe, sizeof short_probe, "%s", entry->probe);
    const finding said = finding_in(entry);
    const cell cells[COUNT_OF(COLUMNS)] = {
        {.integer = entry->number},
        {.text = entry->time},
        {.text = entry->actor},
        {.text = entry->kind},
        {.real = unless_zero(entry->person)},
        {.text = erased ? ERASED : entry->id},
        {.real = unless_zero(entry->record)},
        {.real = unless_zero(entry->latent)},
        {.text = unless_empty(table ? short_probe : entry->probe)},
        {.text = unless_empty(said.text)},
        {.text = unless_empty(candidates)},
        {.text = entry->version},
        {.text = unless_empty(entry->details)},
        {.boolean = erased},
        {.text = entry->hash.hex},
        {.json = json ? candidates_as_json(list, entry) : NULL},
        {.json = json ? json_loads(entry->details, 0, NULL) : NULL},
    };
    list->out_of_memory |= !candidates;
    output_row(list->out, cells);
    free(candidates);
    return !list->out_of_memory && (++list->shown % ENTRIES_PER_FLUSH || output_flush(list->out));
}

/* What a killed writer left is logged first, if the gallery can be written. */
static whorl_status catch_up(whorl_gallery *gallery, const char *path, whorl_error *error)
{
    uint64_t waiting;
    TRY(whorl_audit_waiting(gallery, &waiting, error));
    whorl_gallery *writer = NULL;
    whorl_error cause;
    if (waiting && (whorl_gallery_open(path, WHORL_GALLERY_WRITE, &writer, &cause) != WHORL_OK ||
                    whorl_audit_catch_up(writer, &cause) != WHORL_OK))
        console_say("%" PRIu64 " changes are stored but not yet in the log: %s", waiting,
                    cause.message);
    whorl_gallery_close(writer);
    return WHORL_OK;
}

static void show_summary(const whorl_audit_summary *summary, const arguments *args, output *out)
{
    static const column SUMMARY[] = {
        {.name = "entries", .kind = COLUMN_INTEGER},
        {.name = "first_bad", .kind = COLUMN_FIXED},
        {.name = "head"},
    };
    const cell cells[] = {{.integer = (int64_t)summary->entries},
                          {.real = unless_zero(summary->first_bad)},
                          {.text = summary->head.hex}};
    if (args->format == FORMAT_CSV && !args->head)
        console_say("%" PRIu64 " entries; head %s", summary->entries, summary->head.hex);
    else
        output_record(out, SUMMARY, COUNT_OF(SUMMARY), cells);
}

static whorl_status list_log(whorl_audit *log, whorl_audit_listing listing, const arguments *args,
                             output *out, whorl_error *error)
{
    static const size_t WIDTHS[] = {[FORMAT_TABLE] = COMMON_COLUMNS,
                                    [FORMAT_CSV] = TEXT_COLUMNS,
                                    [FORMAT_JSON] = COUNT_OF(COLUMNS)};
    lister list = {.out = out, .format = args->format};
    if (!args->head) {
        output_columns(out, COLUMNS, WIDTHS[args->format]);
        listing.visit = show_entry;
        listing.user = &list;
    }
    whorl_audit_summary summary;
    const whorl_status status = whorl_audit_read(log, &listing, &summary, error);
    if (status == WHORL_ERR_CANCELLED) /* the output reports its own failure */
        return list.out_of_memory ? fail_memory(error) : WHORL_OK;
    if (status == WHORL_OK || summary.first_bad)
        show_summary(&summary, args, out);
    return status;
}

static whorl_status run(const arguments *args, output *out, whorl_error *error)
{
    log_times times;
    whorl_audit_listing listing;
    TRY(log_listing(args, &times, &listing, error));
    listing.actor = args->actor;
    whorl_gallery *gallery;
    whorl_audit *log = NULL;
    TRY(whorl_gallery_open(args->operands[0], WHORL_GALLERY_READ, &gallery, error));
    whorl_status status = catch_up(gallery, args->operands[0], error);
    if (status == WHORL_OK)
        status = whorl_audit_open(gallery, whorl_search_log_path(args->audit_log), WHORL_AUDIT_READ,
                                  &log, error);
    if (status == WHORL_OK)
        status = list_log(log, listing, args, out, error);
    whorl_audit_close(log);
    whorl_gallery_close(gallery);
    return status;
}

const command gallery_log_command = {
    .name = "gallery log",
    .operands = "GALLERY",
    .summary = "List and verify the audit log",
    .description =
        "Lists changes, searches and decisions, oldest first, with people's ids of today.\n"
        "--since, --until, --actor and --kind narrow the list, but the whole chain is\n"
        "verified, and the first bad entry is named. Keep the head somewhere else: given\n"
        "to --expect later, it shows whether the log was cut short or rewritten.\n",
    .examples = "whorl gallery log city.whorl --kind search --since 2031-05-17\n"
                "whorl gallery log city.whorl --head --format csv > head.csv\n"
                "whorl gallery log /mnt/city.whorl --audit-log searches.sqlite\n",
    .optional = {FLAG_SINCE, FLAG_UNTIL, FLAG_ACTOR, FLAG_KIND, FLAG_HEAD, FLAG_EXPECT,
                 FLAG_AUDIT_LOG, FLAG_FORMAT},
    .run = run,
};
