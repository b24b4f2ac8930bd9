/* Real probes, and a real gallery hidden among synthetic prints.
 *
 * A PROBES folder holds templates, minutiae or images. They are taken as scene marks if the set is
 * given as --marks. A gallery file's name is its id in the TRUTH files. */
#ifndef BENCH_REAL_SETS_H
#define BENCH_REAL_SETS_H

#include <string.h>

#include "embed/embed.h"
#include "full_prints.h"
#include "template/mirror.h"

typedef struct folder {
    whorl_file_list *files;
    whorl_template **features; /* NULL where a file gave none */
    size_t count;
} folder;

static inline whorl_template *read_template(const char *path, bool latent)
{
    whorl_error error;
    whorl_input *input;
    whorl_template *features = NULL;
    if (whorl_read_file(path, NULL, &input, &error) == WHORL_OK) {
        const whorl_extract_options options = {.latent = latent, .threads = 1};
        whorl_extract_print(whorl_input_print(input, 0), &options, &features, &error);
        whorl_input_free(input);
    }
    return features;
}

static inline folder read_folder(const char *path, bool latent)
{
    whorl_error error;
    folder read;
    must(whorl_list_files(&path, 1, &read.files, &error), &error);
    read.count = whorl_file_list_count(read.files);
    read.features = must_allocate(read.count, sizeof(whorl_template *));
#pragma omp parallel for schedule(dynamic)
    for (size_t i = 0; i < read.count; i++)
        read.features[i] = read_template(whorl_file_list_at(read.files, i)->path, latent);
    return read;
}

static inline void release_folder(folder *read)
{
    for (size_t i = 0; i < read->count; i++)
        whorl_template_free(read->features[i]);
    free(read->features);
    whorl_file_list_free(read->files);
}

/* The real prints come first, in a segment of their own. */
typedef struct hidden_gallery {
    folder real;
    whorl_index *index;
    size_t real_count;
} hidden_gallery;

/* Mirrored, a real print is nobody's mate. */
static inline donors *mirrored_donors(const folder *real)
{
    donors *pool = must_allocate(1, sizeof *pool);
#pragma omp parallel for ordered schedule(dynamic)
    for (size_t i = 0; i < real->count; i++) {
        if (!real->features[i] || !real->features[i]->embeddings)
            continue;
        whorl_error error;
        whorl_template *mirrored;
        must(wh_template_copy(real->features[i], &mirrored, &error), &error);
        wh_template_mirror(mirrored);
        must(wh_embed(mirrored, NULL, &error), &error);
#pragma omp ordered
        add_donor(pool, mirrored);
        whorl_template_free(mirrored);
    }
    return pool;
}

/* The synthetic prints have embeddings if any real one has. */
static inline hidden_gallery hide_gallery(const char *path, size_t synthetic_count)
{
    hidden_gallery made = {.real = read_folder(path, false)};
    whorl_index_entry *entries = must_allocate(made.real.count, sizeof *entries);
    for (size_t i = 0; i < made.real.count; i++)
        if (made.real.features[i])
            entries[made.real_count++] = (whorl_index_entry){
                whorl_file_list_at(made.real.files, i)->name, .features = made.real.features[i]};
    whorl_error error;
    must(whorl_index_create(&made.index, &error), &error);
    must(whorl_index_add(made.index, entries, made.real_count, 0, &error), &error);
    free(entries);
    donors *pool = mirrored_donors(&made.real);
    if (wh_index_coded_count(made.index))
        add_prints(made.index, made.real_count, synthetic_count, make_full_print, pool);
    else
        add_prints(made.index, made.real_count, synthetic_count, make_bare_print,
                   &(int){WORKLOAD_PRINT_MINUTIAE});
    free(pool);
    return made;
}

static inline void release_gallery(hidden_gallery *gallery)
{
    whorl_index_free(gallery->index);
    release_folder(&gallery->real);
}

enum {
    MAX_MATES = 16
};

/* A probe whose mates are in the gallery. Its query is empty if it gave no template. */
typedef struct trial {
    whorl_query query;
    size_t mates[MAX_MATES], mate_count; /* their numbers in the index */
} trial;

typedef struct probe_set {
    const char *name;
    trial *trials;
    size_t count;
} probe_set;

static inline wh_indexed_print print_at(const whorl_index *index, size_t number)
{
    whorl_error error;
    wh_indexed_print print;
    must(wh_index_print(index, number, &print, &error), &error);
    return print;
}

/* From the three arguments that name a set. */
static inline probe_set read_set(const hidden_gallery *gallery, char **arguments)
{
    const whorl_steering steering = {.separate_marks = strcmp(arguments[0], "--marks") == 0};
    whorl_error error;
    whorl_truth *truth;
    must(whorl_truth_read(arguments[2], &truth, &error), &error);
    folder probes = read_folder(arguments[1], steering.separate_marks);
    probe_set set = {arguments[1], must_allocate(probes.count, sizeof(trial)), 0};
    for (size_t i = 0; i < probes.count; i++) {
        trial *next = &set.trials[set.count];
        for (size_t k = 0; k < gallery->real_count && next->mate_count < MAX_MATES; k++)
            if (whorl_truth_is_mate(truth, whorl_file_list_at(probes.files, i)->path,
                                    print_at(gallery->index, k).id))
                next->mates[next->mate_count++] = k;
        set.count += next->mate_count > 0;
        if (next->mate_count > 0 && probes.features[i])
            must(whorl_query_create(probes.features[i], &steering, &next->query, &error), &error);
    }
    release_folder(&probes);
    whorl_truth_free(truth);
    return set;
}

static inline void release_set(probe_set *set)
{
    for (size_t i = 0; i < set->count; i++)
        whorl_query_free(&set->trials[i].query);
    free(set->trials);
}

/* Counts from 1; SIZE_MAX if no mate is listed. */
static inline size_t mate_rank(const whorl_index *index, const trial *t,
                               const whorl_candidates *list)
{
    for (size_t i = 0; i < whorl_candidates_count(list); i++)
        for (size_t k = 0; k < t->mate_count; k++)
            if (strcmp(whorl_candidates_at(list, i)->id, print_at(index, t->mates[k]).id) == 0)
                return i + 1;
    return SIZE_MAX;
}

enum {
    FIRST_SET_ARGUMENT = 4,
    SET_ARGUMENTS = 3,
};

/* Checks the command line, and returns the device and the count of synthetic prints. */
static inline whorl_device parse_sets(int argc, char **argv, size_t *prints)
{
    bool sound = argc > FIRST_SET_ARGUMENT && (argc - FIRST_SET_ARGUMENT) % SET_ARGUMENTS == 0 &&
                 (strcmp(argv[1], "cpu") == 0 || strcmp(argv[1], "gpu") == 0) &&
                 (*prints = strtoul(argv[3], NULL, 10)) > 0;
    for (int i = FIRST_SET_ARGUMENT; sound && i < argc; i += SET_ARGUMENTS)
        sound = strcmp(argv[i], "--probes") == 0 || strcmp(argv[i], "--marks") == 0;
    if (!sound) {
        fprintf(stderr, "usage: %s cpu|gpu GALLERY PRINTS (--probes|--marks PROBES TRUTH)...\n",
                argv[0]);
        exit(2);
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    return strcmp(argv[1], "gpu") == 0 ? WHORL_DEVICE_CUDA : WHORL_DEVICE_CPU;
}

#endif
