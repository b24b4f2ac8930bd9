/* Writes the matcher's evidence for fit_score.py.
 *
 * Usage: train-evidence MODEL TEMPLATE...
 * Standard input holds pairs of 32-bit numbers: a probe and a print among the templates, from 0.
 * For each, standard output gets the terms of WH_MAX_SEEDS alignments as floats. The number of the
 * score model says which of the two keep their maps, and if they keep their embeddings. Some
 * templates are made to look like markup, and more of those without maps. */
#include <stdio.h>

#include "base/random.h"
#include "embed/embed.h"
#include "match/matcher.h"
#include "match/score.h"
#include "whorl/whorl.h"

enum {
    LIKELY_QUALITY = 22,
    JITTER = 3, /* pixels, and steps of angle */
};

static void must(whorl_status status, const whorl_error *error)
{
    if (status != WHORL_OK) {
        fprintf(stderr, "train-evidence: %s\n", error->message);
        exit(1);
    }
}

static int jitter(wh_random *random)
{
    return wh_random_below(random, 2 * JITTER + 1) - JITTER;
}

/* As an examiner or another vendor would give them: the likely minutiae, less exactly placed,
 * and with no quality. */
static void imitate_markup(whorl_template *features, bool with_types)
{
    wh_random random = {(uint64_t)features->minutia_count};
    int kept = 0;
    for (int i = 0; i < features->minutia_count; i++) {
        wh_minutia minutia = features->minutiae[i];
        if (minutia.quality < LIKELY_QUALITY &&
            kept + features->minutia_count - i > WHORL_MIN_MINUTIAE)
            continue;
        minutia.x = (int16_t)wh_max(minutia.x + jitter(&random), 0);
        minutia.y = (int16_t)wh_max(minutia.y + jitter(&random), 0);
        minutia.angle = (uint8_t)(minutia.angle + jitter(&random));
        minutia.quality = 0;
        minutia.type = with_types ? minutia.type : WHORL_MINUTIA_UNKNOWN;
        features->minutiae[kept++] = minutia;
    }
    features->minutia_count = kept;
    whorl_error error;
    if (features->embeddings)
        must(wh_embed(features, NULL, &error), &error);
}

static whorl_template *load(const char *path, wh_content content)
{
    whorl_error error;
    whorl_input *input;
    whorl_template *features;
    must(whorl_read_file(path, NULL, &input, &error), &error);
    must(whorl_extract_print(whorl_input_print(input, 0), NULL, &features, &error), &error);
    whorl_input_free(input);
    if (content < WH_WITH_EMBEDDINGS) {
        free(features->embeddings);
        features->embeddings = NULL;
    }
    if (content < WH_WITH_MAP) {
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
    for (int i = 0; i < WH_MAX_SEEDS; i++)
        fwrite(&tried.evidence[wh_min(i, tried.count - 1)], sizeof(wh_evidence), 1, stdout);
}

int main(int argc, char **argv)
{
    if (argc < 3)
        return 2;
    const int model = argv[1][0] - '0';
    const bool embedded = model == WH_SCORE_MODELS - 1;
    const wh_content probe_content = embedded ? WH_WITH_EMBEDDINGS : model / 2;
    const wh_content print_content = embedded ? WH_WITH_EMBEDDINGS : model % 2;
    char **paths = argv + 2;
    whorl_probe *probe = NULL;
    for (uint32_t pair[2], held = UINT32_MAX; fread(pair, sizeof pair, 1, stdin) == 1;) {
        if (pair[0] != held) {
            whorl_error error;
            whorl_template *features = load(paths[held = pair[0]], probe_content);
            if (held % (probe_content ? 5 : 2) == 0 && features->origin == WHORL_ORIGIN_EXTRACTED)
                imitate_markup(features, held % 3 == 0);
            whorl_probe_free(probe);
            must(whorl_probe_create(features, NULL, &probe, &error), &error);
            whorl_template_free(features);
        }
        whorl_template *print = load(paths[pair[1]], print_content);
        if (!print->map && pair[1] % 3 == 0)
            imitate_markup(print, pair[1] % 2 == 0);
        write_comparison(probe, print);
        whorl_template_free(print);
    }
    whorl_probe_free(probe);
    return fflush(stdout) == 0 ? 0 : 1;
}
