/* What the short list loses, with a real gallery hidden among synthetic prints.
 *
 * A PROBES folder holds templates, minutiae or images. Images are extracted as scene marks if the
 * set is given as --marks. A gallery file's name is its id in the TRUTH files.
 *
 * A sampled probe is spared its exhaustive search in two cases. If 20 listed prints beat the mate,
 * they would there too. If the mate leads by a score beyond non-mates' reach, the exhaustive search
 * is credited with rank 1, which cannot flatter the default one. */
#include <string.h>

#include "match/matcher.h"
#include "match/score.h"
#include "search/searcher.h"
#include "workload.h"

static const char USAGE[] =
    "usage: bench-recall GALLERY SYNTHETIC_PRINTS [--device cpu|cuda] [--exhaustive EVERY_NTH]\n"
    "                    (--probes|--marks PROBES TRUTH)...\n";

enum {
    TOP = 20,
    NON_MATES = 200, /* of each kind, whose scores are sampled for each probe */
};

static const double BEYOND_REACH_FPIR = 1e-3;

typedef struct folder {
    whorl_file_list *files;
    whorl_template **features; /* NULL where a file gave none */
    size_t count;
} folder;

/* The real prints come first in the index. */
typedef struct bench {
    folder gallery;
    size_t real_count, synthetic_count;
    const whorl_template **real;
    const char **ids;
    whorl_template *synthetic[NON_MATES];
    whorl_searcher *searcher;
    whorl_device device;
    size_t exhaustive_step;
} bench;

typedef struct tally {
    size_t first, top;
} tally;

typedef struct samples {
    double *screen, *matcher;
    size_t count;
} samples;

typedef struct results {
    tally search, unlisted_back, screen_among_real, sampled_search, exhaustive;
    samples real, synthetic;
    size_t exhaustive_runs, credited;
    double search_seconds, exhaustive_seconds;
} results;

typedef struct trial {
    const whorl_probe *probe;
    const char *name;
    const whorl_truth *truth;
} trial;

static whorl_template *read_template(const char *path, bool latent)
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

static folder read_folder(const char *path, bool latent)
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

static void release_folder(folder *read)
{
    for (size_t i = 0; i < read->count; i++)
        whorl_template_free(read->features[i]);
    free(read->features);
    whorl_file_list_free(read->files);
}

static whorl_index *build_index(bench *b)
{
    whorl_index_entry *entries = must_allocate(b->gallery.count, sizeof *entries);
    b->real = must_allocate(b->gallery.count, sizeof(whorl_template *));
    b->ids = must_allocate(b->gallery.count, sizeof *b->ids);
    for (size_t i = 0; i < b->gallery.count; i++) {
        if (!b->gallery.features[i])
            continue;
        const size_t n = b->real_count++;
        b->real[n] = b->gallery.features[i];
        b->ids[n] = whorl_file_list_at(b->gallery.files, i)->name;
        entries[n] =
            (whorl_index_entry){.id = b->ids[n], .key = (int64_t)n, .features = b->real[n]};
    }
    whorl_error error;
    whorl_index *index;
    must(whorl_index_create(&index, &error), &error);
    must(whorl_index_add(index, entries, b->real_count, 0, &error), &error);
    add_synthetic_prints(index, b->real_count, b->synthetic_count, WORKLOAD_PRINT_MINUTIAE);
    for (size_t i = 0; i < NON_MATES; i++)
        b->synthetic[i] = synthetic_print(b->real_count + i, WORKLOAD_PRINT_MINUTIAE);
    free(entries);
    return index;
}

/* Ranks count from 1. */
static void count_rank(tally *counts, size_t rank)
{
    counts->first += rank == 1;
    counts->top += rank <= TOP;
}

static bool is_mate(const trial *t, const char *id)
{
    return whorl_truth_is_mate(t->truth, t->name, id);
}

static whorl_candidates *search(const bench *b, const trial *t, bool exhaustive)
{
    whorl_error error;
    whorl_candidates *list;
    const whorl_search_options options = {.top = TOP, .exhaustive = exhaustive};
    must(whorl_search(b->searcher, t->probe, &options, &list, &error), &error);
    return list;
}

static size_t mate_rank(const trial *t, const whorl_candidates *list)
{
    for (size_t i = 0; i < whorl_candidates_count(list); i++)
        if (is_mate(t, whorl_candidates_at(list, i)->id))
            return i + 1;
    return SIZE_MAX;
}

/* Where a score would stand in the list, winning any tie. More prints could only push it down. */
static size_t rank_of_score(const whorl_candidates *list, double score)
{
    size_t ahead = 0;
    for (size_t i = 0; i < whorl_candidates_count(list); i++)
        ahead += whorl_candidates_at(list, i)->match.score > score;
    return ahead + 1;
}

static double match_score(const trial *t, const whorl_template *print)
{
    whorl_error error;
    int score;
    must(wh_match_score(t->probe, print, &score, &error), &error);
    return (double)score / WH_SCORE_STEPS;
}

static void sample(samples *into, const trial *t, const whorl_template *print, int screen_score)
{
    size_t slot;
#pragma omp atomic capture
    slot = into->count++;
    into->screen[slot] = screen_score;
    into->matcher[slot] = match_score(t, print);
}

static void study_screen(const bench *b, const trial *t, results *r)
{
    whorl_error error;
    uint16_t *scores = must_allocate(b->real_count + b->synthetic_count, sizeof *scores);
    must(wh_searcher_screen(b->searcher, t->probe, 0, scores, &error), &error);
    int mate_score = -1;
    for (size_t i = 0; i < b->real_count; i++)
        if (is_mate(t, b->ids[i]))
            mate_score = wh_max(mate_score, scores[i]);
    size_t ahead = 0;
    for (size_t i = 0; i < b->real_count; i++)
        ahead += scores[i] >= mate_score && !is_mate(t, b->ids[i]);
    count_rank(&r->screen_among_real, ahead + 1);
#pragma omp parallel for schedule(dynamic)
    for (size_t i = 0; i < NON_MATES; i++) {
        if (i < b->real_count && !is_mate(t, b->ids[i]))
            sample(&r->real, t, b->real[i], scores[i]);
        if (i < b->synthetic_count)
            sample(&r->synthetic, t, b->synthetic[i], scores[b->real_count + i]);
    }
    free(scores);
}

static size_t exhaustive_rank(const bench *b, const trial *t, results *r)
{
    const double start = omp_get_wtime();
    whorl_candidates *list = search(b, t, true);
    r->exhaustive_seconds += omp_get_wtime() - start;
    r->exhaustive_runs++;
    const size_t rank = mate_rank(t, list);
    whorl_candidates_free(list);
    return rank;
}

static void run_trial(const bench *b, const trial *t, bool exhaustive_too, results *r)
{
    const double start = omp_get_wtime();
    whorl_candidates *list = search(b, t, false);
    r->search_seconds += omp_get_wtime() - start;
    const size_t rank = mate_rank(t, list);
    const bool beyond_reach = rank == 1 && whorl_candidates_at(list, 0)->fpir < BEYOND_REACH_FPIR;
    size_t best_rank = rank;
    for (size_t i = 0; i < b->real_count; i++)
        if (is_mate(t, b->ids[i]))
            best_rank = wh_min_size(best_rank, rank_of_score(list, match_score(t, b->real[i])));
    whorl_candidates_free(list);
    count_rank(&r->search, rank);
    count_rank(&r->unlisted_back, best_rank);
    study_screen(b, t, r);
    if (exhaustive_too) {
        const bool known = beyond_reach || best_rank > TOP;
        r->credited += beyond_reach;
        count_rank(&r->sampled_search, rank);
        count_rank(&r->exhaustive, known ? best_rank : exhaustive_rank(b, t, r));
    }
}

static void print_tally(const char *name, tally counts, size_t probes)
{
    if (probes > 0)
        printf("  %-40s %6zu %7.1f%% %7.1f%%\n", name, probes,
               100 * (double)counts.first / (double)probes,
               100 * (double)counts.top / (double)probes);
}

static void print_quantiles(const char *name, double *scores, size_t count)
{
    static const double shares[] = {0.5, 0.9, 0.99, 0.999};
    qsort(scores, count, sizeof *scores, compare_doubles);
    printf("  %-40s", name);
    for (size_t i = 0; i < WH_COUNT(shares); i++)
        printf(" %7.1f", scores[(size_t)(shares[i] * (double)count)]);
    printf("\n");
}

static void report(results *r, size_t probes, size_t sampled)
{
    printf("  %-40s %6s %8s %8s\n", "", "probes", "rank 1", "rank 20");
    print_tally("default search", r->search, probes);
    print_tally("at most, had no mate been left out", r->unlisted_back, probes);
    print_tally("default search, sampled probes", r->sampled_search, sampled);
    print_tally("exhaustive search, sampled probes", r->exhaustive, sampled);
    print_tally("screen alone, among real prints", r->screen_among_real, probes);
    printf("  default searches took %.1f s\n", r->search_seconds);
    if (sampled > 0)
        printf("  %zu exhaustive searches took %.1f s; %zu more were credited with rank 1\n",
               r->exhaustive_runs, r->exhaustive_seconds, r->credited);
    printf("  %-40s %7s %7s %7s %7s\n", "non-mate scores", "50%", "90%", "99%", "99.9%");
    print_quantiles("screen, real", r->real.screen, r->real.count);
    print_quantiles("screen, synthetic", r->synthetic.screen, r->synthetic.count);
    print_quantiles("matcher, real", r->real.matcher, r->real.count);
    print_quantiles("matcher, synthetic", r->synthetic.matcher, r->synthetic.count);
    fflush(stdout);
}

static bool has_enrolled_mate(const bench *b, const trial *t)
{
    bool found = false;
    for (size_t i = 0; i < b->real_count; i++)
        found |= is_mate(t, b->ids[i]);
    return found;
}

/* A probe that gives no template counts as a miss. */
static void run_set(const bench *b, const char *path, const char *truth_path, bool latent)
{
    const double start = omp_get_wtime();
    whorl_error error;
    whorl_truth *truth;
    must(whorl_truth_read(truth_path, &truth, &error), &error);
    folder set = read_folder(path, latent);
    const size_t room = set.count * NON_MATES + 1;
    double *scores = must_allocate(4 * room, sizeof *scores);
    results r = {.real = {.screen = scores, .matcher = scores + room},
                 .synthetic = {.screen = scores + 2 * room, .matcher = scores + 3 * room}};
    size_t probes = 0;
    size_t sampled = 0;
    for (size_t i = 0; i < set.count; i++) {
        trial t = {.name = whorl_file_list_at(set.files, i)->path, .truth = truth};
        if (!has_enrolled_mate(b, &t))
            continue;
        const bool exhaustive_too = b->exhaustive_step && probes % b->exhaustive_step == 0;
        probes++;
        sampled += exhaustive_too;
        if (!set.features[i])
            continue;
        whorl_probe *probe;
        must(whorl_probe_create(set.features[i], NULL, &probe, &error), &error);
        t.probe = probe;
        run_trial(b, &t, exhaustive_too, &r);
        whorl_probe_free(probe);
    }
    printf("\n%s, in %.1f s\n", path, omp_get_wtime() - start);
    report(&r, probes, sampled);
    free(scores);
    release_folder(&set);
    whorl_truth_free(truth);
}

/* Returns where the sets begin, or 0 if the arguments are wrong. */
static int parse(int argc, char **argv, bench *b)
{
    if (argc < 3 || argv[2][strspn(argv[2], "0123456789")] != '\0')
        return 0;
    b->synthetic_count = strtoul(argv[2], NULL, 10);
    int at = 3;
    for (; at + 1 < argc; at += 2) {
        if (strcmp(argv[at], "--exhaustive") == 0)
            b->exhaustive_step = strtoul(argv[at + 1], NULL, 10);
        else if (strcmp(argv[at], "--device") == 0 && strcmp(argv[at + 1], "cuda") == 0)
            b->device = WHORL_DEVICE_CUDA;
        else if (strcmp(argv[at], "--device") != 0 || strcmp(argv[at + 1], "cpu") != 0)
            break;
    }
    for (int set = at; set < argc; set += 3)
        if (set + 2 >= argc ||
            (strcmp(argv[set], "--probes") != 0 && strcmp(argv[set], "--marks") != 0))
            return 0;
    return at < argc ? at : 0;
}

int main(int argc, char **argv)
{
    bench b = {.device = WHORL_DEVICE_CPU};
    const int first_set = parse(argc, argv, &b);
    if (!first_set) {
        fputs(USAGE, stderr);
        return 2;
    }
    const double start = omp_get_wtime();
    b.gallery = read_folder(argv[1], false);
    whorl_index *index = build_index(&b);
    b.searcher = must_open(index, b.device, 0);
    printf("%zu real prints among %zu synthetic ones of %d minutiae, on %s, ready in %.1f s\n",
           b.real_count, b.synthetic_count, WORKLOAD_PRINT_MINUTIAE,
           whorl_searcher_device_name(b.searcher), omp_get_wtime() - start);
    for (int set = first_set; set < argc; set += 3)
        run_set(&b, argv[set + 1], argv[set + 2], strcmp(argv[set], "--marks") == 0);

    whorl_searcher_free(b.searcher);
    whorl_index_free(index);
    for (size_t i = 0; i < NON_MATES; i++)
        whorl_template_free(b.synthetic[i]);
    free(b.real);
    free(b.ids);
    release_folder(&b.gallery);
    return 0;
}
