#include "enhance/smqt.h"

#include "base/error.h"
#include "enhance/smqt_dual.h"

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

whorl_status wh_smqt(const whorl_image *image, whorl_image **result, whorl_error *error)
{
    WH_TRY(wh_image_new(image->width, image->height, result, error));
    const size_t area = wh_image_area(image);
    uint64_t histogram[GREYS] = {0};
    for (size_t i = 0; i < area; i++)
        histogram[image->pixels[i]]++;
    uint8_t codes[GREYS] = {0};
    for (int bit = GREYS / 2; bit > 0; bit /= 2)
        split_runs(histogram, codes, bit);
    for (size_t i = 0; i < area; i++)
        (*result)->pixels[i] = codes[image->pixels[i]];
    return WHORL_OK;
}
