#include "support/residents.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/gpu.h"
#include "support/templates.h"

enum {
    TIGHT_MEMORY = 3 << 20 /* so little of the GPU that the index is streamed */
};

whorl_resident_options on_cpu = {.device = WHORL_DEVICE_CPU, .threads = 2, .erasure_seconds = 1e6};
whorl_resident_options on_cuda = {.device = WHORL_DEVICE_CUDA, .erasure_seconds = 1e6};
whorl_resident_options streamed = {
    .device = WHORL_DEVICE_CUDA, .gpu_memory = TIGHT_MEMORY, .erasure_seconds = 1e6};

int set_up_resident(void **state)
{
    fixture *on = calloc(1, sizeof *on);
    if (!on || make_scratch(&on->folder) != 0)
        abort();
    on->options = *(const whorl_resident_options *)*state;
    on->path = path_join(on->folder, "gallery");
    on->gallery = scratch_gallery(on->folder);
    *state = on;
    return 0;
}

int tear_down_resident(void **state)
{
    fixture *on = *state;
    whorl_resident_close(on->resident);
    whorl_gallery_close(on->gallery);
    const int outcome = remove_scratch(&on->folder);
    free(on);
    return outcome;
}

fixture *begin(void **state)
{
    fixture *on = *state;
    if (on->options.device == WHORL_DEVICE_CUDA)
        require_gpu();
    return on;
}

void open_resident(fixture *on)
{
    assert_ok(whorl_resident_open(on->path.text, &on->options, &on->resident, NULL));
}

whorl_resident_info describe(const fixture *on)
{
    return whorl_resident_describe(on->resident);
}

whorl_template *print_of(uint64_t finger)
{
    whorl_template *bare = synthetic_print(finger, MINUTIAE);
    const bool embedded = finger >= FIRST_EMBEDDED && finger < FIRST_EMBEDDED + EMBEDDED_FINGERS;
    return embedded ? with_random_embeddings(&(wh_random){finger}, bare) : bare;
}

void enrol(const fixture *on, whorl_record record, uint64_t finger, int position,
           whorl_if_taken if_taken)
{
    whorl_template *features = print_of(finger);
    record.prints = &(whorl_record_print){.features = features, .position = position};
    record.print_count = 1;
    whorl_outcome outcome;
    assert_ok(whorl_gallery_add(on->gallery, &record, 1, &(whorl_add_options){.if_taken = if_taken},
                                &outcome, NULL));
    whorl_template_free(features);
}

void await_loads(const fixture *on, uint64_t loads)
{
    for (int tries = 0; describe(on).loads < loads && tries < 60000; tries++) {
        usleep(1000);
        assert_ok(whorl_resident_refresh(on->resident, NULL));
    }
    assert_int_equal(describe(on).loads, loads);
}

whorl_probe *mark_of(uint64_t finger, int minutiae)
{
    whorl_template *markup = synthetic_markup(finger, MINUTIAE, minutiae);
    whorl_probe *probe = probe_of(markup);
    whorl_template_free(markup);
    return probe;
}

static test_path spell(whorl_candidates *candidates, size_t prints)
{
    test_path list;
    size_t length = (size_t)snprintf(list.text, sizeof list.text, "%zu:", prints);
    for (size_t i = 0; i < whorl_candidates_count(candidates); i++) {
        const whorl_candidate *each = whorl_candidates_at(candidates, i);
        length += (size_t)snprintf(
            list.text + length, sizeof list.text - length, " %s/%d#%d %.2f %a %zu", each->id,
            each->position, (int)each->key, each->match.score, each->fpir, each->match.pair_count);
    }
    whorl_candidates_free(candidates);
    return list;
}

static test_path spell_people(whorl_fused_list *people)
{
    test_path list = {""};
    for (size_t i = 0, length = 0; i < whorl_fused_list_count(people); i++) {
        const whorl_fused *each = whorl_fused_list_at(people, i);
        length += (size_t)snprintf(list.text + length, sizeof list.text - length, " %s#%d %.2f %a",
                                   each->id, each->best[0] ? (int)each->best[0]->key : 0,
                                   each->score, each->fpir);
    }
    whorl_fused_list_free(people);
    return list;
}

test_path ask_resident(const fixture *on, const whorl_query *queries, size_t count,
                       const whorl_search_options *options)
{
    whorl_candidates *candidates;
    whorl_fused_list *people;
    size_t prints;
    const whorl_status status =
        count > 1
            ? whorl_resident_search_together(on->resident, queries, count, options, &people, NULL)
            : whorl_resident_search(on->resident, queries, options, &candidates, &prints, NULL);
    if (status != WHORL_OK)
        return (test_path){"failed"};
    return count > 1 ? spell_people(people) : spell(candidates, prints);
}

test_path ask_index(const whorl_index *index, const whorl_query *queries, size_t count,
                    const whorl_search_options *options)
{
    whorl_searcher *searcher;
    whorl_candidates *candidates;
    whorl_fused_list *people;
    assert_ok(whorl_searcher_create(index, &(whorl_searcher_options){.device = WHORL_DEVICE_CPU},
                                    &searcher, NULL));
    assert_ok(count > 1 ? whorl_search_together(searcher, queries, count, options, &people, NULL)
                        : whorl_search_query(searcher, queries, options, &candidates, NULL));
    whorl_searcher_free(searcher);
    return count > 1 ? spell_people(people) : spell(candidates, whorl_index_count(index));
}

test_path ask_afresh(const fixture *on, const whorl_query *queries, size_t count,
                     const whorl_search_options *options)
{
    whorl_index *index;
    assert_ok(whorl_gallery_index(on->gallery, 1, NULL, &index, NULL));
    const test_path list = ask_index(index, queries, count, options);
    whorl_index_free(index);
    return list;
}

test_path compare(const fixture *on, const whorl_query *queries, size_t count,
                  whorl_search_options options)
{
    options.threads = 1;
    const test_path found = ask_resident(on, queries, count, &options);
    assert_string_equal(found.text, ask_afresh(on, queries, count, &options).text);
    return found;
}

bool finds(const fixture *on, uint64_t finger, const char *id)
{
    whorl_probe *probe = mark_of(finger, STRONG);
    const test_path found =
        compare(on, &(whorl_query){.probe = probe}, 1, (whorl_search_options){0});
    whorl_probe_free(probe);
    return strstr(found.text, id) != NULL;
}
