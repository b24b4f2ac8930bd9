/* Finding what a mistyped word was meant to be. */
#ifndef CLI_SUGGEST_H
#define CLI_SUGGEST_H

#include "whorl/common.h"

enum {
    MAX_WORD = 32
};

typedef struct suggestion {
    const char *typed;
    size_t distance;
    char hint[2 * MAX_WORD]; /* "; did you mean 'WORD'?", or empty if no word came near */
} suggestion;

/* Offers the first `length` bytes of `word`. The nearest offer is kept. */
void suggestion_offer(suggestion *best, const char *word, size_t length);

#endif
