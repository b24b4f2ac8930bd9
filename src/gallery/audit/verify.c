/* Verifying and listing a log, a page at a time, so that a slow reader holds nobody up. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/chars.h"
#include "gallery/audit/audit.h"

enum {
    PAGE_ENTRIES = 256,
    PAGE_BYTES = 4 << 20,
};

typedef struct stored_entry {
    wh_audit_head head;
    wh_span fields[WH_AUDIT_FIELDS];
} stored_entry;

typedef struct reading {
    whorl_audit *log;
    whorl_audit_listing listing;
    whorl_audit_summary *summary;
    wh_audit_head head;
    const char *fault; /* of the first bad entry */
    bool met_expected;
    wh_audit_head noted; /* zeros once it has been met */
    int64_t gap;         /* the first entry that tells of one, since the last acknowledgement */
    wh_arena arena;
    size_t count, chosen_count;
    stored_entry page[PAGE_ENTRIES];
    whorl_audit_entry chosen[PAGE_ENTRIES];
} reading;

/* False once the page is full, or there are no more. */
static bool take_entry(reading *run, sqlite3_stmt *rows, size_t *bytes)
{
    if (run->count == PAGE_ENTRIES || *bytes >= PAGE_BYTES ||
        !wh_next_row(run->log->database, rows))
        return false;
    stored_entry *entry = &run->page[run->count++];
    for (int i = 0; i < WH_AUDIT_FIELDS; i++) {
        entry->fields[i].data = wh_arena_column(&run->arena, rows, i);
        *bytes += entry->fields[i].size = (size_t)sqlite3_column_bytes(rows, i);
    }
    entry->head.number = sqlite3_column_int64(rows, WH_AUDIT_FIELDS);
    wh_column_bytes(rows, WH_AUDIT_FIELDS + 1, &entry->head.hash, sizeof(wh_digest));
    return true;
}

static whorl_status read_page(reading *run, whorl_error *error)
{
    wh_database *database = run->log->database;
    wh_database_begin_read(database);
    sqlite3_stmt *rows = wh_query(database,
                                  "SELECT " WH_AUDIT_COLUMNS ", number, hash FROM entries"
                                  " WHERE number >= ? ORDER BY number",
                                  wh_integer(run->summary->entries ? run->head.number : INT64_MIN));
    if (run->summary->entries)
        wh_next_row(database, rows); /* the last of the page before */
    size_t bytes = 0;
    int64_t last = run->head.number;
    for (run->count = 0; take_entry(run, rows, &bytes);) {
        const stored_entry *entry = &run->page[run->count - 1];
        /* The next page would start from there again, for ever. */
        if (entry->head.number <= last && run->summary->entries + run->count > 1)
            wh_database_fail_damaged(database, "the log's entries are out of order");
        last = entry->head.number;
    }
    return wh_database_end(database, wh_arena_status(&run->arena, error), error);
}

static void reach(reading *run, const wh_audit_head *head)
{
    run->head = *head;
    if (memcmp(head, &run->noted, sizeof *head) == 0)
        run->noted = (wh_audit_head){0};
    run->summary->head = wh_digest_hex(&head->hash);
    run->met_expected |=
        !run->listing.expected || wh_same_caseless(run->listing.expected, run->summary->head.hex);
}

static whorl_status verify(reading *run, const stored_entry *entry, whorl_error *error)
{
    wh_audit_head due = run->head;
    if (!run->fault) {
        WH_TRY(wh_audit_link(&due, entry->fields, error));
        if (entry->head.number > due.number)
            run->fault = "is missing";
        else if (memcmp(&due, &entry->head, sizeof due) != 0)
            run->fault = "has been altered";
        run->summary->first_bad = run->fault ? due.number : 0;
    }
    const char *kind = entry->fields[WH_AUDIT_KIND].data;
    if (strcmp(kind, WH_KIND_ACKNOWLEDGED) == 0)
        run->gap = 0;
    else if (strcmp(kind, WH_KIND_GAP) == 0 && !run->gap)
        run->gap = entry->head.number;
    run->summary->entries++;
    reach(run, &entry->head);
    return WHORL_OK;
}

static bool is_chosen(const whorl_audit_listing *listing, const wh_span *fields)
{
    const char *time = fields[WH_AUDIT_TIME].data;
    return listing->visit && (!listing->since || strcmp(time, listing->since) >= 0) &&
           (!listing->until || strncmp(time, listing->until, strlen(listing->until)) <= 0) &&
           (!listing->actor || strcmp(fields[WH_AUDIT_ACTOR].data, listing->actor) == 0) &&
           (!listing->kind || strcmp(fields[WH_AUDIT_KIND].data, listing->kind) == 0);
}

static const char *id_of(reading *run, int64_t person)
{
    wh_database *database = run->log->gallery->database;
    sqlite3_stmt *row =
        wh_query(database, "SELECT id FROM people WHERE number = ?", wh_integer(person));
    return wh_next_row(database, row) ? wh_arena_column(&run->arena, row, 0) : NULL;
}

static void name_candidates(reading *run, const char *text, whorl_audit_entry *entry)
{
    json_t *list = *text ? json_loads(text, 0, NULL) : NULL;
    const size_t count = json_array_size(list);
    whorl_audit_candidate *named = count ? wh_arena_take(&run->arena, count * sizeof *named) : NULL;
    for (size_t i = 0; named && i < count; i++) {
        const json_t *item = json_array_get(list, i);
        const int64_t person = json_integer_value(json_array_get(item, 0));
        named[entry->candidate_count++] = (whorl_audit_candidate){
            .person = person,
            .print = json_integer_value(json_array_get(item, 1)),
            .id = id_of(run, person),
            .score = json_number_value(json_array_get(item, 2)),
        };
    }
    entry->candidates = named;
    json_decref(list);
}

static whorl_audit_entry present(reading *run, const stored_entry *stored)
{
    const wh_span *fields = stored->fields;
    whorl_audit_entry entry = {
        .number = stored->head.number,
        .time = fields[WH_AUDIT_TIME].data,
        .actor = fields[WH_AUDIT_ACTOR].data,
        .kind = fields[WH_AUDIT_KIND].data,
        .version = fields[WH_AUDIT_VERSION].data,
        .person = strtoll(fields[WH_AUDIT_PERSON].data, NULL, 10),
        .record = strtoll(fields[WH_AUDIT_RECORD].data, NULL, 10),
        .latent = strtoll(fields[WH_AUDIT_LATENT].data, NULL, 10),
        .probe = fields[WH_AUDIT_PROBE].data,
        .details = fields[WH_AUDIT_DETAILS].data,
        .hash = wh_digest_hex(&stored->head.hash),
    };
    entry.id = id_of(run, entry.person);
    name_candidates(run, fields[WH_AUDIT_CANDIDATES].data, &entry);
    return entry;
}

static whorl_status choose_entries(reading *run, whorl_error *error)
{
    wh_database *database = run->log->gallery->database;
    wh_database_begin_read(database);
    run->chosen_count = 0;
    for (size_t i = 0; i < run->count; i++)
        if (is_chosen(&run->listing, run->page[i].fields))
            run->chosen[run->chosen_count++] = present(run, &run->page[i]);
    return wh_database_end(database, wh_arena_status(&run->arena, error), error);
}

static whorl_status read_all(reading *run, whorl_error *error)
{
    reach(run, &(wh_audit_head){.hash = run->log->origin});
    wh_database *database = run->log->database;
    wh_database_begin_read(database);
    const uint64_t last =
        run->listing.progress.report
            ? (uint64_t)wh_ask_integer(database, "SELECT max(number) FROM entries")
            : 0;
    WH_TRY(wh_database_end(database, WHORL_OK, error));
    do {
        const uint64_t done = run->summary->entries;
        WH_TRY(wh_progress(&run->listing.progress, done, last > done ? last : done, error));
        wh_arena_clear(&run->arena);
        WH_TRY(read_page(run, error));
        for (size_t i = 0; i < run->count; i++)
            WH_TRY(verify(run, &run->page[i], error));
        WH_TRY(choose_entries(run, error));
        for (size_t i = 0; i < run->chosen_count; i++)
            if (!run->listing.visit(run->listing.user, &run->chosen[i]))
                return wh_fail(error, WHORL_ERR_CANCELLED, "cancelled");
    } while (run->count > 0);

    const char *path = run->log->path.text;
    if (run->fault)
        return wh_fail(error, WHORL_ERR_DAMAGED, "%s: the chain is broken: entry %" PRId64 " %s",
                       path, run->summary->first_bad, run->fault);
    if (!run->met_expected)
        return wh_fail(error, WHORL_ERR_DAMAGED,
                       "%s: no entry has the expected hash: the log was cut short or rewritten",
                       path);
    if (run->noted.number)
        return wh_fail(error, WHORL_ERR_DAMAGED,
                       "%s: the log was cut short or replaced: it lacks the entry %" PRId64
                       " that it once had" WH_GAP_REMEDY,
                       path, run->noted.number);
    run->summary->first_bad = run->gap;
    if (run->gap)
        return wh_fail(error, WHORL_ERR_DAMAGED,
                       "%s: the log has lost entries before entry %" PRId64 WH_GAP_REMEDY, path,
                       run->gap);
    return WHORL_OK;
}

whorl_status whorl_audit_read(whorl_audit *log, const whorl_audit_listing *listing,
                              whorl_audit_summary *summary, whorl_error *error)
{
    *summary = (whorl_audit_summary){0};
    reading *run = calloc(1, sizeof *run);
    if (!run)
        return wh_fail_memory(error);
    run->log = log;
    run->summary = summary;
    if (log->own)
        run->noted = wh_audit_noted_head(log->gallery);
    if (listing)
        run->listing = *listing;
    const whorl_status status = read_all(run, error);
    wh_arena_clear(&run->arena);
    free(run);
    return status;
}

static whorl_status read_page_before(reading *run, int64_t *before, whorl_error *error)
{
    wh_database *database = run->log->database;
    wh_database_begin_read(database);
    sqlite3_stmt *rows = wh_query(database,
                                  "SELECT " WH_AUDIT_COLUMNS ", number, hash FROM entries"
                                  " WHERE number < ? ORDER BY number DESC",
                                  wh_integer(*before));
    size_t bytes = 0;
    for (run->count = 0; take_entry(run, rows, &bytes);) {
        if (run->page[run->count - 1].head.number >= *before)
            wh_database_fail_damaged(database, "the log's entries are out of order");
        *before = run->page[run->count - 1].head.number;
    }
    return wh_database_end(database, wh_arena_status(&run->arena, error), error);
}

static whorl_status read_back(reading *run, int64_t before, whorl_error *error)
{
    do {
        wh_arena_clear(&run->arena);
        WH_TRY(read_page_before(run, &before, error));
        WH_TRY(choose_entries(run, error));
        for (size_t i = 0; i < run->chosen_count; i++)
            if (!run->listing.visit(run->listing.user, &run->chosen[i]))
                return WHORL_OK;
    } while (run->count > 0);
    return WHORL_OK;
}

whorl_status whorl_audit_read_back(whorl_audit *log, const whorl_audit_listing *listing,
                                   int64_t before, whorl_error *error)
{
    reading *run = calloc(1, sizeof *run);
    if (!run)
        return wh_fail_memory(error);
    run->log = log;
    run->listing = *listing;
    const whorl_status status = read_back(run, before ? before : INT64_MAX, error);
    wh_arena_clear(&run->arena);
    free(run);
    return status;
}
