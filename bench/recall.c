/* What the stages before the matcher lose, with a real gallery hidden among synthetic prints.
 *
 * An exhaustive search can rank a mate higher only if the default one left it out, and its score
 * would have put it on the list. So only those probes are searched exhaustively, and the others are
 * credited with their default rank. */
#include "real_sets.h"
#include "search/refining.h"
#include "search/screening.h"

enum {
    TOP = 20,
    PERCENT = 100,
};

/* Of the non-mates that rank above a mate or tie with it. */
static const double SHARES[] = {0, 0.01, 0.1};

typedef struct tally {
    size_t first, top;
} tally;

typedef struct results {
    tally search, exhaustive;
    size_t screened[WH_COUNT(SHARES)], refined[WH_COUNT(SHARES)], by_codes;
} results;

typedef struct bench {
    hidden_gallery gallery;
    whorl_searcher *searcher;
    whorl_index *real_index;
    whorl_searcher *real_searcher;
} bench;

static void count_rank(tally *counts, size_t rank)
{
    counts->first += rank == 1;
    counts->top += rank <= TOP;
}

static whorl_candidates *search(const bench *b, const trial *t, bool exhaustive)
{
    whorl_error error;
    whorl_candidates *list;
    const whorl_search_options options = {.top = TOP, .exhaustive = exhaustive};
    must(whorl_search_query(b->searcher, &t->query, &options, &list, &error), &error);
    return list;
}

static double mate_score(const bench *b, const trial *t)
{
    double best = 0;
    for (size_t i = 0; i < t->mate_count; i++) {
        whorl_error error;
        whorl_template *features;
        whorl_match *match;
        const wh_span encoded = print_at(b->gallery.index, t->mates[i]).encoded;
        must(whorl_template_decode(encoded.data, encoded.size, &features, &error), &error);
        must(whorl_compare_query(&t->query, features, &match, &error), &error);
        best = fmax(best, match->score);
        whorl_match_free(match);
        whorl_template_free(features);
    }
    return best;
}

static void compare_searches(const bench *b, const trial *t, results *r)
{
    whorl_candidates *list = search(b, t, false);
    size_t rank = mate_rank(b->gallery.index, t, list);
    count_rank(&r->search, rank);
    const whorl_candidate *last = whorl_candidates_at(list, whorl_candidates_count(list) - 1);
    if (rank > TOP && mate_score(b, t) >= last->match.score) {
        whorl_candidates_free(list);
        list = search(b, t, true);
        rank = mate_rank(b->gallery.index, t, list);
        printf("  left out a mate that scores %.0f, and exhaustively ranks %zu\n", mate_score(b, t),
               wh_min_size(rank, TOP + 1));
    }
    count_rank(&r->exhaustive, rank);
    whorl_candidates_free(list);
}

static void count_share(const trial *t, const uint16_t *scores, size_t count, size_t *within)
{
    int best = 0;
    for (size_t i = 0; i < t->mate_count; i++)
        best = wh_max(best, scores[t->mates[i]]);
    size_t ahead = 0;
    for (size_t i = 0; i < count; i++)
        ahead += scores[i] >= best;
    for (size_t i = 0; i < t->mate_count; i++)
        ahead -= scores[t->mates[i]] == best;
    for (size_t i = 0; i < WH_COUNT(SHARES); i++)
        within[i] += (double)ahead <= SHARES[i] * (double)count;
}

/* Synthetic non-mates are easier than real ones, so each stage is also tried on these alone. */
static void rank_among_real(const bench *b, const trial *t, results *r)
{
    whorl_error error;
    const size_t count = b->gallery.real_count;
    uint16_t *scores = must_allocate(count, sizeof *scores);
    must(wh_searcher_screen(b->real_searcher, t->query.probe, 0, scores, &error), &error);
    count_share(t, scores, count, r->screened);
    r->by_codes += scores[t->mates[0]] >= WH_BASIS_LEVELS;
    const wh_scoreboard board = wh_scoreboard_of(b->real_searcher, scores, 0);
    for (int least = 0; least < WH_SCREEN_LEVELS; least += WH_BASIS_LEVELS) {
        const wh_cut all = {.least = least, .end = least + WH_BASIS_LEVELS};
        must(wh_refine_scores(&board, &t->query, all, 0, &error), &error);
    }
    count_share(t, scores, count, r->refined);
    free(scores);
}

static double percent(size_t count, size_t of)
{
    return PERCENT * (double)count / (double)of;
}

static void print_shares(const char *name, const size_t *within, size_t probes)
{
    printf("  %-32s", name);
    for (size_t i = 0; i < WH_COUNT(SHARES); i++)
        printf(" %7.1f%%", percent(within[i], probes));
    printf("\n");
}

/* A probe that gives no template counts as a miss. */
static void run_set(const bench *b, const probe_set *set)
{
    printf("\n%s, %zu probes\n", set->name, set->count);
    results r = {0};
    for (const trial *t = set->trials; t < set->trials + set->count; t++) {
        if (t->query.probe) {
            compare_searches(b, t, &r);
            rank_among_real(b, t, &r);
        }
    }
    printf("  %-32s %8s %8s\n", "", "rank 1", "rank 20");
    printf("  %-32s %7.1f%% %7.1f%%\n", "default search", percent(r.search.first, set->count),
           percent(r.search.top, set->count));
    printf("  %-32s %7.1f%% %7.1f%%\n", "exhaustive search, at most",
           percent(r.exhaustive.first, set->count), percent(r.exhaustive.top, set->count));
    printf("  %-32s %8s %8s %8s\n", "among the real prints alone", "first", "top 1%", "top 10%");
    print_shares(r.by_codes ? "the screen, by codes" : "the screen, by sketches", r.screened,
                 set->count);
    print_shares("refinement", r.refined, set->count);
}

int main(int argc, char **argv)
{
    size_t prints;
    const whorl_device device = parse_sets(argc, argv, &prints);
    bench b = {.gallery = hide_gallery(argv[2], prints / copies_needed(prints))};
    b.searcher = must_open(b.gallery.index, device, 0);
    b.real_index = repeated_index(b.gallery.index, 0, 1);
    wh_index_truncate(b.real_index, 1);
    b.real_searcher = must_open(b.real_index, WHORL_DEVICE_CPU, 0);
    printf("%zu real prints among %zu synthetic ones, on %s\n", b.gallery.real_count,
           b.gallery.index->print_count - b.gallery.real_count,
           whorl_searcher_device_name(b.searcher));
    for (int i = FIRST_SET_ARGUMENT; i < argc; i += SET_ARGUMENTS) {
        probe_set set = read_set(&b.gallery, argv + i);
        run_set(&b, &set);
        release_set(&set);
    }
    whorl_searcher_free(b.real_searcher);
    whorl_searcher_free(b.searcher);
    whorl_index_free(b.real_index);
    release_gallery(&b.gallery);
    return 0;
}
