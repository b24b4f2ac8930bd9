#include "enhance/adaptive/stages.h"

#include "base/error.h"
#include "enhance/adaptive/smqt_common.h"

/* Greys that share a code so far are a run; those above the run's mean gain `bit`. */
static void split_runs(const uint64_t *histogram, uint8_t *codes, int bit)
{
    for (int first = 0, end = 0; first < GREYS; first = end) {
        while (end < GREYS && codes[end] == codes[first])
            end++;
        for (int grey = mean_grey(histogram, first, end) + 1; grey < end; grey++)
            codes[grey] |= (uint8_t)bit;
    }
}

/* In several tallies, or each count on plain paper would wait for the one before. */
static void count_greys(const uint8_t *pixels, size_t area, uint64_t *histogram)
{
    uint32_t tallies[4][GREYS] = {{0}};
    for (size_t i = 0; i < area; i++)
        tallies[i % WH_COUNT(tallies)][pixels[i]]++;
    for (size_t tally = 0; tally < WH_COUNT(tallies); tally++)
        for (int grey = 0; grey < GREYS; grey++)
            histogram[grey] += tallies[tally][grey];
}

whorl_status wh_smqt(const whorl_image *image, whorl_image **result, whorl_error *error)
{
    WH_TRY(wh_image_new(image->width, image->height, result, error));
    const size_t area = wh_image_area(image);
    uint64_t histogram[GREYS] = {0};
    count_greys(image->pixels, area, histogram);
    uint8_t codes[GREYS] = {0};
    for (int bit = GREYS / 2; bit > 0; bit /= 2)
        split_runs(histogram, codes, bit);
    for (size_t i = 0; i < area; i++)
        (*result)->pixels[i] = codes[image->pixels[i]];
    return WHORL_OK;
}
