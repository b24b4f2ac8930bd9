#include "support/templates.h"

#include <string.h>

#include "support/support.h"
#include "template/frame.h"

enum {
    SEED = 7,
    FAR_INTO_THE_PAGE = 8000,
};

whorl_template *synthetic_print(uint64_t finger, int minutiae)
{
    whorl_template *features;
    assert_ok(whorl_synth_template(SEED, finger, minutiae, &features, NULL));
    return features;
}

whorl_template *synthetic_markup(uint64_t finger, int minutiae, int kept)
{
    whorl_template *features;
    assert_ok(whorl_synth_markup(SEED, finger, minutiae, kept, &features, NULL));
    return features;
}

whorl_template *random_template(wh_random *random, int count, int side)
{
    whorl_template *features;
    assert_ok(wh_template_new((size_t)count, 0, 0, &features, NULL));
    for (wh_minutia *minutia = features->minutiae; minutia < features->minutiae + count;
         minutia++) {
        minutia->x = (int16_t)wh_random_below(random, side);
        minutia->y = (int16_t)wh_random_below(random, side);
        minutia->angle = (uint8_t)wh_random_below(random, WH_TURN);
        minutia->type = (uint8_t)wh_random_below(random, WHORL_MINUTIA_BIFURCATION + 1);
        minutia->quality = (uint8_t)wh_random_below(random, WH_MAX_QUALITY + 1);
    }
    return features;
}

whorl_template *with_random_embeddings(wh_random *random, whorl_template *bare)
{
    whorl_template *features = with_random_map(random, bare);
    assert_ok(wh_template_allocate_embeddings(features, NULL));
    uint8_t *bytes = (uint8_t *)features->embeddings;
    for (size_t i = 0; i < (size_t)features->minutia_count * sizeof(wh_embedding); i++)
        bytes[i] = (uint8_t)wh_random_bits(random);
    return features;
}

whorl_template *turned_template(const whorl_template *features, int count, int angle)
{
    const wh_frame frame = wh_frame_at((wh_point){FAR_INTO_THE_PAGE, FAR_INTO_THE_PAGE}, angle);
    whorl_template *turned;
    assert_ok(wh_template_new((size_t)count, 0, 0, &turned, NULL));
    for (int i = 0; i < count; i++) {
        const wh_point at = wh_frame_leave(&frame, wh_position(&features->minutiae[i]));
        turned->minutiae[i] = features->minutiae[i];
        turned->minutiae[i].x = (int16_t)wh_round(at.x);
        turned->minutiae[i].y = (int16_t)wh_round(at.y);
        turned->minutiae[i].angle += angle;
    }
    return turned;
}

whorl_probe *probe_of(const whorl_template *features)
{
    whorl_probe *probe;
    assert_ok(whorl_probe_create(features, NULL, &probe, NULL));
    return probe;
}

whorl_template *with_random_map(wh_random *random, whorl_template *bare)
{
    whorl_template *mapped;
    assert_ok(wh_template_new((size_t)bare->minutia_count, 20 + wh_random_below(random, 50), 61,
                              &mapped, NULL));
    memcpy(mapped->minutiae, bare->minutiae, (size_t)bare->minutia_count * sizeof(wh_minutia));
    for (int i = 0; i < mapped->map_columns * mapped->map_rows; i++)
        mapped->map[i] = (wh_map_cell){(uint8_t)(i / 9), (uint8_t)(60 + i % 30),
                                       (uint8_t)wh_random_below(random, WH_MAX_QUALITY + 1),
                                       (uint8_t)wh_random_bits(random)};
    whorl_template_free(bare);
    return mapped;
}
