/* Enrols the folder PRINTS into GALLERY, and searches the scene mark MARK there. */
#include <stdio.h>
#include <whorl/whorl.h>

int main(int argc, const char **argv)
{
    if (argc != 4)
        return fputs("Usage: search GALLERY PRINTS MARK\n", stderr), 2;
    whorl_error error;
    whorl_file_list *prints = NULL;
    whorl_gallery *gallery = NULL;
    whorl_probe_input mark = {0};
    whorl_search_result found = {0};
    const whorl_gallery_search_options five = {.search.top = 5};
    /* Each call gives WHORL_OK, which is 0, or explains itself in `error`. */
    const bool failed =
        whorl_list_files(&argv[2], 1, &prints, &error) ||
        whorl_ingest(argv[1], prints, NULL, &error) ||
        whorl_gallery_open(argv[1], WHORL_GALLERY_READ, &gallery, &error) ||
        whorl_probe_input_read(argv[3], &(whorl_overrides){.latent = true}, &mark, &error) ||
        whorl_search_gallery(gallery, &mark, &five, &found, &error);
    if (failed)
        fprintf(stderr, "%s\n", error.message);
    for (size_t i = 0; !failed && i < whorl_candidates_count(found.candidates); i++) {
        const whorl_candidate *one = whorl_candidates_at(found.candidates, i);
        printf("%s scores %.2f with %zu pairs\n", one->id, one->match.score, one->match.pair_count);
    }
    whorl_search_result_free(&found);
    whorl_probe_input_free(&mark);
    whorl_gallery_close(gallery);
    whorl_file_list_free(prints);
    return failed;
}
