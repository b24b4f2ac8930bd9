#include "support/networks.h"

#include "base/writer.h"
#include "support/support.h"

enum {
    HEADER_SIZE = 64
};

static void end_header(wh_writer *writer, int size)
{
    for (; size < HEADER_SIZE; size++)
        wh_write_le(writer, 0, 1);
}

/* `length` of the chunk's levels lie under the kernel. */
static void write_chunk(wh_writer *writer, int length, wh_random *random)
{
    int room[WH_QUAD_WEIGHTS / 2][2];
    for (int i = 0; i < WH_QUAD_WEIGHTS / 2; i++)
        room[i][0] = room[i][1] = WH_MAX_HALF_CHUNK;
    int8_t weights[WH_CHUNK_WEIGHTS] = {0};
    for (int i = 0; i < WH_CHUNK_WEIGHTS; i++) {
        if (i / WH_QUAD_WEIGHTS * WH_QUAD + i % WH_QUAD >= length)
            continue;
        const int drawn = wh_random_below(random, 2 * INT8_MAX + 1) - INT8_MAX;
        int *left = &room[i % WH_QUAD_WEIGHTS / 2][drawn < 0];
        const int size = wh_min(abs(drawn), *left);
        *left -= size;
        weights[i] = (int8_t)(drawn < 0 ? -size : size);
    }
    wh_write_bytes(writer, weights, sizeof weights);
}

static void write_layer(wh_writer *writer, const wh_layer *layer, wh_random *random)
{
    const int fields[] = {layer->kernel, layer->stride, layer->inputs, layer->outputs,
                          layer->source, layer->added,  layer->relu};
    for (size_t i = 0; i < WH_COUNT(fields); i++)
        wh_write_le(writer, (uint32_t)fields[i], 2);
    end_header(writer, 2 * WH_COUNT(fields));
    const int length = layer->kernel * layer->inputs;
    for (int row = 0; row < layer->outputs / WH_CHANNEL_GROUP * layer->kernel; row++)
        for (int at = 0; at < length; at += WH_CHUNK)
            write_chunk(writer, length - at, random);
    const int spread = (int)(4000 * sqrtf((float)(layer->kernel * length)));
    for (int i = 0; i < layer->outputs; i++)
        wh_write_le(writer, (uint32_t)wh_random_below(random, 2 * spread) - (uint32_t)spread / 2,
                    4);
    for (int i = 0; i < layer->outputs; i++)
        wh_write_le(writer, (uint32_t)wh_random_below(random, spread / WH_TOP_LEVEL + 1), 4);
    for (int i = 0; i < layer->outputs; i++) {
        const float scale = wh_random_between(random, 30, 60) / (float)spread;
        /* A power of two makes ties. */
        wh_write_le(writer, wh_float_bits(scale) & (i % 4 ? UINT32_MAX : 0xFF800000), 4);
    }
}

whorl_bytes network_file(int channels, int outputs, const wh_layer *layers, size_t count,
                         wh_random *random)
{
    wh_writer writer = {0};
    wh_write_bytes(&writer, "WHNN", 4);
    const int fields[] = {2, channels, (int)count, outputs};
    for (size_t i = 0; i < WH_COUNT(fields); i++)
        wh_write_le(&writer, (uint32_t)fields[i], 4);
    end_header(&writer, 4 + 4 * WH_COUNT(fields));
    for (size_t i = 0; i < count; i++)
        write_layer(&writer, &layers[i], random);
    whorl_bytes file;
    assert_ok(wh_writer_finish(&writer, &file, NULL));
    return file;
}

whorl_bytes random_network_file(int most_groups, wh_random *random)
{
    enum {
        MOST_LAYERS = 8,
        MOST_SHRINK = 8
    };
    wh_layer layers[MOST_LAYERS] = {0};
    wh_tensor_kind kinds[MOST_LAYERS + 1] = {
        {.channels = 1 + wh_random_below(random, 8), .shrink = 1}};
    const int outputs = 1 + wh_random_below(random, WH_MAX_OUTPUTS);
    const int count = outputs + wh_random_below(random, MOST_LAYERS - outputs + 1);
    for (int i = 0; i < count; i++) {
        wh_layer *layer = &layers[i];
        const int latest = wh_min(i, count - outputs);
        layer->source = wh_max(0, latest - wh_random_below(random, 3));
        const wh_tensor_kind source = kinds[layer->source];
        layer->kernel = 1 + 2 * wh_random_below(random, 3);
        layer->stride = source.shrink < MOST_SHRINK ? 1 + wh_random_below(random, 2) : 1;
        layer->inputs = source.channels;
        layer->outputs = WH_CHANNEL_GROUP * (1 + wh_random_below(random, most_groups));
        layer->relu = wh_random_below(random, 2);
        layer->added = WH_NO_TENSOR;
        const int shrink = source.shrink * layer->stride;
        const int added = wh_max(0, latest - wh_random_below(random, 2));
        if (added > 0 && (kinds[added].shrink == shrink || kinds[added].shrink == 2 * shrink)) {
            layer->added = added;
            layer->outputs = kinds[added].channels;
        }
        kinds[i + 1] = (wh_tensor_kind){.channels = layer->outputs, .shrink = shrink};
    }
    return network_file(kinds[0].channels, outputs, layers, (size_t)count, random);
}

wh_batch random_batch(int count, int width, int height, int channels, wh_random *random)
{
    wh_batch batch = {count, width, height, channels, NULL};
    const size_t size = (size_t)count * wh_batch_image_size(&batch);
    int8_t *values = malloc(size);
    assert_non_null(values);
    for (size_t i = 0; i < size; i++)
        values[i] = (int8_t)(wh_random_below(random, 141) - 70);
    batch.values = values;
    return batch;
}
