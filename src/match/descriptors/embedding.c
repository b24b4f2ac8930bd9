#include "match/descriptors/embedding.h"

WH_DEVICE_FN void wh_embedding_agreement_c(const wh_embedding *first, const wh_embedding *others,
                                           const uint16_t *numbers, int count, int32_t *agreements)
{
    for (int i = 0; i < count; i++) {
        const wh_embedding second = others[numbers[i]];
        int32_t sum = 0;
        for (int cell = 0; cell < WH_EMBEDDING_CELLS; cell++)
            sum += first->weights[cell] * second.weights[cell] *
                   (WH_NEUTRAL_BITS - wh_differing_bits(first, &second, cell));
        agreements[i] = sum;
    }
}
