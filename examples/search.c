/* Enrols the folder PRINTS into GALLERY, and searches the scene mark MARK there. */
#include <stdio.h>
#include <whorl/whorl.h>

int main(int argc, const char **argv)
{
    if (argc != 4)
        return fputs("Usage: search GALLERY PRINTS MARK\n", stderr), 2;
    whorl_error error;
    whorl_file_list *prints = NULL;
    whorl_resident *gallery = NULL;
    whorl_input *mark = NULL;
    whorl_template *features = NULL;
    whorl_probe *probe = NULL;
    whorl_candidates *found = NULL;
    const whorl_extract_options scene = {.latent = true};
    const whorl_search_options five = {.top = 5};
    /* Each call gives WHORL_OK, which is 0, or explains itself in `error`. */
    const bool failed =
        whorl_list_files(&argv[2], 1, &prints, &error) ||
        whorl_ingest(argv[1], prints, NULL, &error) ||
        whorl_resident_open(argv[1], NULL, &gallery, &error) ||
        whorl_read_file(argv[3], NULL, &mark, &error) ||
        whorl_extract_print(whorl_input_print(mark, 0), &scene, &features, &error) ||
        whorl_probe_create(features, NULL, &probe, &error) ||
        whorl_resident_search(gallery, &(whorl_query){.probe = probe}, &five, &found, NULL, &error);
    if (failed)
        fprintf(stderr, "%s\n", error.message);
    for (size_t i = 0; !failed && i < whorl_candidates_count(found); i++) {
        const whorl_candidate *one = whorl_candidates_at(found, i);
        printf("%s scores %.2f with %zu pairs\n", one->id, one->match.score, one->match.pair_count);
    }
    whorl_candidates_free(found);
    whorl_probe_free(probe);
    whorl_template_free(features);
    whorl_input_free(mark);
    whorl_resident_close(gallery);
    whorl_file_list_free(prints);
    return failed;
}
