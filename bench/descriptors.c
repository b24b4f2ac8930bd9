/* How often each kind of descriptor finds a minutia's true partner among those of all the mates.
 *
 * Usage: bench-descriptors PROBE MATE [PROBE MATE...]
 * The true partners are the pairs that the matcher finds without embeddings, which favours the
 * cylinders. */
#include "match/local_pairs.h"
#include "workload.h"

static const double SURE_SCORE = 43;

typedef struct impression {
    whorl_probe *as[WH_CONTENTS]; /* with no more than that content */
} impression;

static impression load(const char *path)
{
    whorl_error error;
    whorl_input *input;
    whorl_template *whole;
    must(whorl_read_file(path, NULL, &input, &error), &error);
    must(whorl_extract_print(whorl_input_print(input, 0), NULL, &whole, &error), &error);
    must(whole->embeddings ? WHORL_OK : WHORL_ERR_FORMAT,
         &(whorl_error){.message = "a template has no embeddings"});
    impression loaded;
    whorl_template part = *whole;
    must(whorl_probe_create(&part, NULL, &loaded.as[WH_WITH_EMBEDDINGS], &error), &error);
    part.embeddings = NULL;
    must(whorl_probe_create(&part, NULL, &loaded.as[WH_WITH_MAP], &error), &error);
    part = (whorl_template){.minutia_count = part.minutia_count, .minutiae = part.minutiae};
    must(whorl_probe_create(&part, NULL, &loaded.as[WH_MINUTIAE_ALONE], &error), &error);
    whorl_template_free(whole);
    whorl_input_free(input);
    return loaded;
}

static wh_descriptors as_print(const impression *print, wh_content content)
{
    wh_descriptors descriptors = print->as[content]->descriptors;
    if (content == WH_WITH_EMBEDDINGS)
        descriptors.cylinders = NULL;
    return descriptors;
}

/* The mates are the impressions of odd number. */
static bool comes_first(const impression *all, int count, int number, whorl_pair pair,
                        wh_content content)
{
    const whorl_probe *probe = all[number].as[content];
    const wh_descriptors mate = as_print(&all[number + 1], content);
    const float own = wh_pair_similarity(probe, &mate, pair);
    int as_good = 0;
    for (int other = 1; other < count; other += 2) {
        const wh_descriptors print = as_print(&all[other], content);
        for (int i = 0; i < print.count; i++)
            as_good +=
                wh_pair_similarity(probe, &print, (whorl_pair){pair.probe, (uint16_t)i}) >= own;
    }
    return as_good == 1;
}

int main(int argc, char **argv)
{
    const int count = argc - 1;
    must(count > 0 && count % 2 == 0 ? WHORL_OK : WHORL_ERR_ARGUMENT,
         &(whorl_error){.message = "usage: bench-descriptors PROBE MATE [PROBE MATE...]"});
    impression *all = must_allocate((size_t)count, sizeof *all);
    int rivals = 0, pairs = 0, firsts[WH_CONTENTS] = {0};
    for (int i = 0; i < count; i++)
        all[i] = load(argv[i + 1]);
    for (int i = 0; i < count; i += 2) {
        whorl_error error;
        whorl_match *match;
        const whorl_template *mate = all[i + 1].as[WH_WITH_MAP]->features;
        must(whorl_compare(all[i].as[WH_WITH_MAP], mate, &match, &error), &error);
        rivals += mate->minutia_count;
        for (size_t k = 0; match->score >= SURE_SCORE && k < match->pair_count; k++, pairs++)
            for (wh_content content = 0; content < WH_CONTENTS; content++)
                firsts[content] += comes_first(all, count, i, match->pairs[k], content);
        whorl_match_free(match);
    }
    const char *names[WH_CONTENTS] = {"Cylinders", "Cylinders and flow", "Embeddings"};
    printf("%d true partners, each among %d minutiae\n", pairs, rivals);
    for (wh_content content = 0; content < WH_CONTENTS; content++) {
        printf("%-20s first in %.1f%%\n", names[content],
               100.0 * firsts[content] / wh_max(pairs, 1));
        for (int i = 0; i < count; i++)
            whorl_probe_free(all[i].as[content]);
    }
    free(all);
    return 0;
}
