/* Huffman tables for WSQ's writer. */
#include "formats/wsq/wsq.h"

enum {
    RESERVED = 0, /* no symbol; being the rarest, it takes the forbidden code of all ones */
    NONE = -1,
};

static int lightest(const uint64_t *weights, int except)
{
    int found = NONE;
    for (int i = 0; i < WH_WSQ_SYMBOLS; i++)
        if (weights[i] && i != except && (found == NONE || weights[i] < weights[found]))
            found = i;
    return found;
}

/* Huffman's merging, with `bonus` added to each weight to flatten the tree. Returns the greatest
 * length. */
static int find_lengths(const size_t *frequencies, uint64_t bonus, int *lengths)
{
    uint64_t weights[WH_WSQ_SYMBOLS];
    int groups[WH_WSQ_SYMBOLS];
    for (int i = 0; i < WH_WSQ_SYMBOLS; i++) {
        weights[i] = i == RESERVED ? 1 : frequencies[i] ? frequencies[i] + bonus : 0;
        groups[i] = i;
        lengths[i] = 0;
    }
    for (;;) {
        const int first = lightest(weights, NONE);
        const int second = lightest(weights, first);
        if (second == NONE)
            return lengths[RESERVED];
        weights[first] += weights[second];
        weights[second] = 0;
        for (int i = 0; i < WH_WSQ_SYMBOLS; i++) {
            groups[i] = groups[i] == second ? first : groups[i];
            lengths[i] += groups[i] == first;
        }
    }
}

void wh_wsq_fit_table(const size_t *frequencies, wh_wsq_table *table)
{
    int lengths[WH_WSQ_SYMBOLS];
    for (uint64_t bonus = 1; find_lengths(frequencies, bonus, lengths) > WH_WSQ_LONGEST_CODE;)
        bonus *= 2;
    *table = (wh_wsq_table){0};
    int count = 0;
    for (int length = 1; length <= WH_WSQ_LONGEST_CODE; length++) {
        for (int symbol = RESERVED + 1; symbol < WH_WSQ_SYMBOLS; symbol++) {
            if (lengths[symbol] == length) {
                table->counts[length - 1]++;
                table->symbols[count++] = (uint8_t)symbol;
            }
        }
    }
}
