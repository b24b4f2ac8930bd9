#include "nn/layout.h"

enum {
    ALIGNMENT = 256
};

/* A row's last chunk may run past its last pixel, so there is room for one more. */
static size_t room_for(const wh_placement *place, int count, int channels)
{
    const size_t pixels =
        (size_t)(place->width + 2 * place->border) * (size_t)(place->height + 2 * place->border);
    const size_t size = (size_t)count * pixels * (size_t)channels + WH_CHUNK;
    return (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

/* The lowest offset at which a tensor overlaps none that its own layer or a later one reads. */
static size_t first_gap(const wh_layout *layout, const int *last_readers, int number)
{
    const size_t size = layout->tensors[number].size;
    size_t offset = 0;
    for (bool moved = true; moved;) {
        moved = false;
        for (int other = 0; other < number; other++) {
            const size_t start = layout->tensors[other].offset;
            const size_t end = start + layout->tensors[other].size;
            if (last_readers[other] >= number - 1 && offset < end && start < offset + size) {
                offset = end;
                moved = true;
            }
        }
    }
    return offset;
}

void wh_lay_out(const wh_network *network, int count, int width, int height, bool borders,
                wh_layout *layout)
{
    int last_readers[WH_MAX_LAYERS + 1] = {0};
    for (int i = 0; i < network->layer_count; i++) {
        last_readers[network->layers[i].source] = i;
        if (network->layers[i].added != WH_NO_TENSOR)
            last_readers[network->layers[i].added] = i;
    }
    const int granule = network->granule;
    layout->size = 0;
    for (int number = 0; number <= network->layer_count; number++) {
        const wh_tensor_kind kind = network->tensors[number];
        wh_placement *place = &layout->tensors[number];
        *place = (wh_placement){.width = wh_divide_up(width, granule) * granule / kind.shrink,
                                .height = wh_divide_up(height, granule) * granule / kind.shrink,
                                .border = borders ? kind.reach : 0};
        if (number >= wh_output_tensor(network, 0))
            continue;
        place->size = room_for(place, count, kind.channels);
        place->offset = first_gap(layout, last_readers, number);
        if (place->offset + place->size > layout->size)
            layout->size = place->offset + place->size;
    }
}
