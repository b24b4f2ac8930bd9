#include "support/networks.h"

#include "base/writer.h"
#include "support/support.h"

/* Either sign, and below about 2 / sqrt(depth); now and then subnormal. */
static uint32_t random_half(int depth, wh_random *random)
{
    const int top = 15 - (int)log2f((float)depth + 1) / 2;
    const int exponent = wh_random_below(random, 50) ? top - wh_random_below(random, 3) : 0;
    return (uint32_t)(wh_random_below(random, 2) << 15 | exponent << 10 |
                      wh_random_below(random, 1 << 10));
}

whorl_bytes network_file(int channels, const wh_layer *layers, size_t count, wh_random *random)
{
    wh_writer writer = {0};
    wh_write_bytes(&writer, "WHNN", 4);
    wh_write_le(&writer, 1, 4);
    wh_write_le(&writer, (uint32_t)channels, 4);
    wh_write_le(&writer, (uint32_t)count, 4);
    for (const wh_layer *layer = layers; layer < layers + count; layer++) {
        wh_write_le(&writer, (uint32_t)(layer->kernel | layer->stride << 16), 4);
        wh_write_le(&writer, (uint32_t)(layer->inputs | layer->outputs << 16), 4);
        wh_write_le(&writer, (uint32_t)layer->source, 2);
        wh_write_le(&writer, (uint32_t)layer->added, 2);
        wh_write_le(&writer, layer->relu, 4);
        for (int i = 0; i < (wh_layer_depth(layer) + 1) * layer->outputs; i++)
            wh_write_le(&writer, random_half(wh_layer_depth(layer), random), 2);
    }
    whorl_bytes file;
    assert_ok(wh_writer_finish(&writer, &file, NULL));
    return file;
}

whorl_bytes random_network_file(wh_random *random)
{
    enum {
        MOST_LAYERS = 8,
        MOST_SHRINK = 8
    };
    wh_layer layers[MOST_LAYERS] = {0};
    wh_tensor_kind kinds[MOST_LAYERS + 1] = {{1 + wh_random_below(random, 5), 1}};
    const int count = WH_OUTPUTS + wh_random_below(random, MOST_LAYERS - WH_OUTPUTS + 1);
    for (int i = 0; i < count; i++) {
        wh_layer *layer = &layers[i];
        layer->source = wh_max(0, i - wh_random_below(random, 3));
        const wh_tensor_kind source = kinds[layer->source];
        layer->kernel = 1 + 2 * wh_random_below(random, 3);
        layer->stride = source.shrink < MOST_SHRINK ? 1 + wh_random_below(random, 2) : 1;
        layer->inputs = source.channels;
        layer->outputs = WH_CHANNEL_GROUP * (1 + wh_random_below(random, 3));
        layer->relu = wh_random_below(random, 2);
        layer->added = WH_NO_TENSOR;
        const int shrink = source.shrink * layer->stride;
        const int added = wh_max(0, i - wh_random_below(random, 2));
        if (added > 0 && (kinds[added].shrink == shrink || kinds[added].shrink == 2 * shrink)) {
            layer->added = added;
            layer->outputs = kinds[added].channels;
        }
        kinds[i + 1] = (wh_tensor_kind){layer->outputs, shrink};
    }
    return network_file(kinds[0].channels, layers, (size_t)count, random);
}

wh_tensor random_tensor(int width, int height, int channels, wh_random *random)
{
    wh_tensor tensor = {width, height, channels, NULL};
    assert_ok(wh_tensor_allocate(&tensor, NULL));
    for (size_t i = 0; i < wh_tensor_size(&tensor); i++)
        tensor.values[i] = wh_random_between(random, -1, 1);
    return tensor;
}
