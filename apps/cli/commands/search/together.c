#include <string.h>

#include "cli/commands/search/results.h"
#include "common/console.h"
#include "common/text.h"

/* The usable probes. */
typedef struct probe_set {
    search_run *search;
    const probe *probes[WHORL_MAX_TOGETHER];
    const whorl_probe_input *inputs[WHORL_MAX_TOGETHER];
    size_t count;
    char name[WHORL_MAX_NAME + 1]; /* "first+second+...", as far as whole names fit */
} probe_set;

static whorl_status fail_too_many(whorl_error *error)
{
    return fail_usage(error, "--together takes at most %d probes", WHORL_MAX_TOGETHER);
}

static void add_to_name(probe_set *all, const char *label)
{
    size_t length = strlen(all->name);
    if (length + 1 + strlen(label) >= sizeof all->name)
        return;
    if (length)
        all->name[length++] = '+';
    memcpy(all->name + length, label, strlen(label) + 1);
}

/* Goes through the person's comparisons, and makes `row` that of the strongest. */
static whorl_status gather_evidence(probe_set *all, const whorl_fused *person, size_t rank,
                                    json_t *probes, result *row, whorl_error *error)
{
    size_t pair_count = 0;
    for (size_t i = 0; i < all->count; i++) {
        if (!person->best[i])
            continue;
        result one;
        TRY(result_of(all->search, all->probes[i], person->best[i], rank, &one, error));
        if (all->search->args->format == FORMAT_JSON)
            TRY(result_append(all->search, &one, probes, error));
        if (!row->candidate || one.score > row->score)
            *row = one;
        pair_count += one.pair_count;
    }
    row->pair_count = pair_count;
    return WHORL_OK;
}

static whorl_status show_person(probe_set *all, const char *name, const whorl_fused *person,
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
    row.pairs = NULL;
    row.probes = probes;
    results_add(all->search, &row);
    return WHORL_OK;
}

/* The probes' outcomes have been told, so the note is the whole search's. */
static void note_none(const probe_set *all, const char *name)
{
    const whorl_note note = results_explain_none(all->search, all->inputs[0]);
    console_say("%s: %s", name, note.text);
    output_field(all->search->out, "notes", json_pack("[o]", text_to_json(note.text)));
}

static whorl_status find_people(void *user, probe *const *batch, size_t count, whorl_error *error)
{
    probe_set all = {.search = user};
    const arguments *args = all.search->args;
    if (count > WHORL_MAX_TOGETHER)
        return fail_too_many(error);
    for (size_t i = 0; i < count; i++) {
        probe_tell_notes(batch[i]);
        probe_tell_outcome(batch[i]);
        if (!batch[i]->input.features)
            continue;
        batch[i]->input.position = args->probe_positions.items[i];
        add_to_name(&all, batch[i]->label);
        all.probes[all.count] = batch[i];
        all.inputs[all.count++] = &batch[i]->input;
    }
    if (args->probe_positions.count && args->probe_positions.count != count)
        return fail_usage(error, "--probe-positions gives %zu positions for %zu probes",
                          args->probe_positions.count, count);
    if (all.count == 0)
        return WHORL_OK;

    whorl_fused_list *people;
    TRY(session_search_together(&all.search->session, all.inputs, all.count, &people, error));
    const char *name = args->id ? args->id : all.name;
    if (whorl_fused_list_count(people) == 0)
        note_none(&all, name);
    whorl_status status = WHORL_OK;
    for (size_t i = 0; i < whorl_fused_list_count(people) && status == WHORL_OK; i++)
        status = show_person(&all, name, whorl_fused_list_at(people, i), i + 1, error);
    whorl_fused_list_free(people);
    return status;
}

whorl_status search_together(search_run *search, whorl_error *error)
{
    if (whorl_file_list_count(search->files) > WHORL_MAX_TOGETHER)
        return fail_too_many(error);
    const batch_job job = {
        find_people,      search, "Extracting", FOR_SEARCHING, .keep_files = search->args->picture,
        .one_batch = true};
    return probes_run(search->files, job, search->args, search->out, error);
}
