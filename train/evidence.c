/* Writes the matcher's evidence for fit_score.py.
 *
 * Usage: train-evidence PROBE PRINT...
 * For each score model and each print, standard output gets these floats: the two sizes, and then
 * the clues of WH_MAX_SEEDS alignments. With no arguments it prints those counts as text. */
#include <stdio.h>

#include "match/matcher.h"
#include "match/score.h"
#include "whorl/whorl.h"

static void must(whorl_status status, const whorl_error *error)
{
    if (status != WHORL_OK) {
        fprintf(stderr, "train-evidence: %s\n", error->message);
        exit(1);
    }
}

static whorl_template *load(const char *path, bool with_map)
{
    whorl_error error;
    whorl_input *input;
    whorl_template *features;
    must(whorl_read_file(path, NULL, &input, &error), &error);
    must(whorl_extract_print(whorl_input_print(input, 0), NULL, &features, &error), &error);
    whorl_input_free(input);
    if (!with_map) {
        features->map = NULL;
        features->map_columns = features->map_rows = 0;
    }
    return features;
}

static void write_comparison(const whorl_probe *probe, const whorl_template *print)
{
    whorl_error error;
    wh_alignments tried;
    must(wh_match_alignments(probe, print, &tried, &error), &error);
    const float sizes[] = {wh_print_size(probe->features), wh_print_size(print)};
    fwrite(sizes, sizeof sizes, 1, stdout);
    for (int i = 0; i < WH_MAX_SEEDS; i++)
        fwrite(&tried.evidence[wh_min(i, tried.count - 1)], sizeof(wh_evidence), 1, stdout);
}

int main(int argc, char **argv)
{
    if (argc < 3)
        printf("%d %d %d\n", WH_SCORE_MODELS, WH_MAX_SEEDS, WH_CLUES);
    for (int model = 0; argc >= 3 && model < WH_SCORE_MODELS; model++) {
        whorl_error error;
        whorl_probe *probe;
        whorl_template *features = load(argv[1], model / 2);
        must(whorl_probe_create(features, NULL, &probe, &error), &error);
        whorl_template_free(features);
        for (int i = 2; i < argc; i++) {
            features = load(argv[i], model % 2);
            write_comparison(probe, features);
            whorl_template_free(features);
        }
        whorl_probe_free(probe);
    }
    return fflush(stdout) == 0 ? 0 : 1;
}
