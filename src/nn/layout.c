#include "nn/layout.h"

enum {
    ALIGNMENT = 64 /* floats */
};

static wh_tensor shape_of(const wh_network *network, const wh_layout *layout, int number)
{
    const wh_tensor_kind kind = network->tensors[number];
    return (wh_tensor){.width = layout->width / kind.shrink,
                       .height = layout->height / kind.shrink,
                       .channels = kind.channels};
}

static size_t room_for(const wh_network *network, const wh_layout *layout, int number)
{
    const wh_tensor shape = shape_of(network, layout, number);
    return (wh_tensor_size(&shape) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

/* Whether a tensor is an output, or is read by this layer or a later one. */
static bool is_needed(const wh_network *network, int number, int layer)
{
    for (; layer < network->layer_count; layer++)
        if (network->layers[layer].source == number || network->layers[layer].added == number)
            return true;
    return number >= wh_output_tensor(network, 0);
}

/* The lowest offset at which a tensor overlaps none that is still needed. */
static size_t first_gap(const wh_network *network, const wh_layout *layout, int number)
{
    const size_t room = room_for(network, layout, number);
    size_t offset = 0;
    for (bool moved = true; moved;) {
        moved = false;
        for (int other = 0; other < number; other++) {
            const size_t start = layout->offsets[other];
            const size_t end = start + room_for(network, layout, other);
            if (offset < end && start < offset + room && is_needed(network, other, number - 1)) {
                offset = end;
                moved = true;
            }
        }
    }
    return offset;
}

void wh_lay_out(const wh_network *network, int width, int height, wh_layout *layout)
{
    *layout = (wh_layout){.width = width, .height = height};
    for (int number = 0; number <= network->layer_count; number++) {
        layout->offsets[number] = first_gap(network, layout, number);
        const size_t end = layout->offsets[number] + room_for(network, layout, number);
        if (end > layout->size)
            layout->size = end;
    }
}

wh_tensor wh_layout_tensor(const wh_network *network, const wh_layout *layout, int number,
                           float *memory)
{
    if (number == WH_NO_TENSOR)
        return (wh_tensor){0};
    wh_tensor tensor = shape_of(network, layout, number);
    tensor.values = memory + layout->offsets[number];
    return tensor;
}
