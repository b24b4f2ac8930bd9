#include "match/pair_order.h"

#include "base/numeric.h"
#include "template/template.h"

static int64_t key_of(wh_minutia minutia)
{
    return (int64_t)(uint16_t)minutia.x << 40 | (int64_t)(uint16_t)minutia.y << 24 |
           minutia.angle << 16 | minutia.type << 8 | minutia.quality;
}

int wh_pair_order(const whorl_template *a, const whorl_template *b)
{
    int order = WH_ORDER(a->minutia_count, b->minutia_count);
    for (int i = 0; !order && i < a->minutia_count; i++)
        order = WH_ORDER(key_of(a->minutiae[i]), key_of(b->minutiae[i]));
    order = order ? order : WH_ORDER(a->map_columns, b->map_columns);
    order = order ? order : WH_ORDER(a->map_rows, b->map_rows);
    if (order || !a->map)
        return order;
    return memcmp(a->map, b->map, (size_t)a->map_columns * (size_t)a->map_rows * sizeof *a->map);
}
