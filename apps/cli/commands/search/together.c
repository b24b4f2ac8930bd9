#include "cli/commands/search/together.h"

#include <stdio.h>
#include <string.h>

#include "common/console.h"
#include "common/text.h"

/* The usable probes, kept beyond their visits. */
typedef struct party {
    search_run *search;
    probe probes[WHORL_MAX_TOGETHER];
    wanted sought[WHORL_MAX_TOGETHER];
    whorl_query queries[WHORL_MAX_TOGETHER];
    logged_party logged;
    size_t count;
    size_t seen;                   /* refused ones too, since --probe-positions counts them */
    char name[WHORL_MAX_NAME + 1]; /* "first+second+...", as far as whole names fit */
} party;

static whorl_status fail_too_many(whorl_error *error)
{
    return fail_usage(error, "--together takes at most %d probes", WHORL_MAX_TOGETHER);
}

static whorl_status copy_probe(const probe *each, probe *kept, whorl_error *error)
{
    *kept = (probe){.file = each->file, .number = each->number};
    memcpy(kept->label, each->label, sizeof kept->label);
    whorl_template *features;
    TRY(whorl_template_import(&(whorl_print){.features = each->features}, &features, error));
    kept->features = features;
    if (!each->image)
        return WHORL_OK;
    const int width = whorl_image_width(each->image);
    whorl_image *image;
    TRY(whorl_image_create(whorl_image_pixels(each->image), width, whorl_image_height(each->image),
                           (size_t)width, whorl_image_ppi_x(each->image), &image, error));
    kept->image = image;
    return WHORL_OK;
}

static void add_to_name(party *all, const char *label)
{
    size_t length = strlen(all->name);
    if (length + 1 + strlen(label) >= sizeof all->name)
        return;
    if (length)
        all->name[length++] = '+';
    memcpy(all->name + length, label, strlen(label) + 1);
}

static whorl_status keep_probe(void *user, const probe *each, whorl_error *error)
{
    party *all = user;
    const arguments *args = all->search->args;
    const size_t place = all->seen++;
    if (place == WHORL_MAX_TOGETHER)
        return fail_too_many(error);
    if (!each->features)
        return WHORL_OK;
    add_to_name(all, each->label);
    const size_t number = all->count++;
    TRY(copy_probe(each, &all->probes[number], error));
    all->sought[number] =
        (wanted){all->probes[number].features, *each->steering, args->probe_positions.items[place]};
    logged_party_add(&all->logged, each, all->sought[number].features,
                     all->sought[number].position);
    return query_for(&all->sought[number], &all->queries[number], error);
}

/* Goes through the person's comparisons, and makes `row` that of the strongest. */
static whorl_status gather_evidence(party *all, const whorl_fused *person, size_t rank,
                                    json_t *probes, result *row, whorl_error *error)
{
    size_t pair_count = 0;
    for (size_t i = 0; i < all->count; i++) {
        if (!person->best[i])
            continue;
        result one;
        TRY(result_of(all->search, &all->probes[i], person->best[i], rank, &one, error));
        if (all->search->args->format == FORMAT_JSON)
            TRY(result_append(all->search, &one, probes, error));
        if (!row->candidate || one.score > row->score)
            *row = one;
        pair_count += one.pair_count;
    }
    row->pair_count = pair_count;
    return WHORL_OK;
}

static whorl_status show_person(party *all, const char *name, const whorl_fused *person,
                                size_t rank, whorl_error *error)
{
    json_t *probes = json_array();
    result row = {0};
    const whorl_status status =
        probes ? gather_evidence(all, person, rank, probes, &row, error) : fail_memory(error);
    if (status != WHORL_OK) {
        json_decref(probes);
        return status;
    }
    row.name = name;
    row.score = person->score;
    row.fmr = person->fmr;
    row.fpir = person->fpir;
    row.picture = NULL;
    row.probes = probes;
    return results_add(all->search, &row, error);
}

/* The probes' outcomes have been told, so the note is the whole search's. */
static void note_none(const party *all, const char *name)
{
    const whorl_note note = results_explain_none(all->search, &all->queries[0]);
    console_say("%s: %s", name, note.text);
    output_field(all->search->out, "notes", json_pack("[o]", text_to_json(note.text)));
}

static whorl_status find_people(party *all, whorl_error *error)
{
    search_run *search = all->search;
    const arguments *args = search->args;
    if (whorl_file_list_count(search->files) > WHORL_MAX_TOGETHER)
        return fail_too_many(error);
    TRY(probes_visit(search->files, "Extracting", (probe_visitor){keep_probe, all, FOR_SEARCHING},
                     args, search->out, error));
    if (args->probe_positions.count && args->probe_positions.count != all->seen)
        return fail_usage(error, "--probe-positions gives %zu positions for %zu probes",
                          args->probe_positions.count, all->seen);
    if (all->count == 0)
        return WHORL_OK;

    if (args->crew)
        TRY(args->crew->order_search(args->crew, all->sought, all->count, true, error));
    const whorl_search_options options = search_options(args, console_progress("Comparing"));
    whorl_fused_list *people;
    TRY(whorl_search_together(search->ready.searcher, all->queries, all->count, &options, &people,
                              error));
    const char *name = args->id ? args->id : all->name;
    const size_t count = whorl_fused_list_count(people);
    if (count == 0)
        note_none(all, name);
    whorl_status status =
        logbook_together(&search->ready.log, &all->logged, &options, people, error);
    for (size_t i = 0; i < count && status == WHORL_OK; i++)
        status = show_person(all, name, whorl_fused_list_at(people, i), i + 1, error);
    whorl_fused_list_free(people);
    return status;
}

whorl_status search_together(search_run *search, whorl_error *error)
{
    party all = {.search = search};
    const whorl_status status = find_people(&all, error);
    for (size_t i = 0; i < all.count; i++) {
        whorl_query_free(&all.queries[i]);
        whorl_template_free((whorl_template *)all.probes[i].features);
        whorl_image_free((whorl_image *)all.probes[i].image);
    }
    return status;
}
