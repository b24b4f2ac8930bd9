#include "cli/suggest.h"

#include <stdio.h>
#include <string.h>

enum {
    LETTERS_PER_SLIP = 3,
    MAX_SLIPS = 2,
};

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Insertions, deletions, changes and swaps of neighbours that turn `a` into `b`. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t cost[MAX_WORD + 1][MAX_WORD + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++)
        for (size_t j = 0; j <= b_length; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0)
                best = least(least(cost[i - 1][j], cost[i][j - 1]) + 1,
                             cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = least(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    return cost[a_length][b_length];
}

void suggestion_offer(suggestion *best, const char *word, size_t length)
{
    const size_t typed_length = strlen(best->typed);
    if (typed_length > MAX_WORD || length > MAX_WORD)
        return;
    const size_t letters = typed_length - strspn(best->typed, "-");
    const size_t distance = edit_distance(best->typed, typed_length, word, length);
    const bool near = distance <= least(letters / LETTERS_PER_SLIP, MAX_SLIPS);
    const bool begun = letters >= LETTERS_PER_SLIP && typed_length < length &&
                       strncmp(word, best->typed, typed_length) == 0;
    if ((near || begun) && (!best->hint[0] || distance < best->distance)) {
        best->distance = distance;
        snprintf(best->hint, sizeof best->hint, "; did you mean '%.*s'?", (int)length, word);
    }
}
