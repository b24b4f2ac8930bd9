#include "nn/network.h"

#include <string.h>

#include "base/numeric.h"
#include "base/reader.h"
#include "base/vectorised.h"

static const char MAGIC[4] = {'W', 'H', 'N', 'N'};
enum {
    FORMAT_VERSION = 2,
    HEADER_SIZE = 64,   /* of the file and of a layer, so that weights start on a cache line */
    MAX_BIAS = 1 << 30, /* with which no sum overflows */
};

static whorl_status cut_short(whorl_error *error)
{
    return wh_fail(error, WHORL_ERR_DAMAGED, "the network is cut short");
}

/* What is wrong with the layer that follows those read so far, or NULL. */
static const char *shape_fault(const wh_network *network, const wh_layer *layer, int first_output)
{
    if (layer->kernel != 1 && layer->kernel != 3 && layer->kernel != 5)
        return "its kernel is not 1, 3 or 5";
    if (layer->stride != 1 && layer->stride != 2)
        return "its stride is not 1 or 2";
    if (layer->outputs == 0 || layer->outputs % WH_CHANNEL_GROUP ||
        layer->outputs > WH_MAX_CHANNELS)
        return "its channels are not a multiple of 16 up to 256";
    if (layer->source > network->layer_count ||
        network->tensors[layer->source].channels != layer->inputs)
        return "its source is not an earlier tensor with its input channels";
    if (layer->source >= first_output)
        return "its source is an output";
    const int shrink = network->tensors[layer->source].shrink * layer->stride;
    if (shrink > WH_MAX_SHRINK)
        return "it is more than 64 times smaller than the input";
    if (layer->added == WH_NO_TENSOR)
        return NULL;
    if (layer->added > network->layer_count)
        return "it adds a tensor that is not yet made";
    if (layer->added == 0 || layer->added >= first_output)
        return "it adds the input or an output";
    const wh_tensor_kind added = network->tensors[layer->added];
    if (added.channels != layer->outputs || (added.shrink != shrink && added.shrink != 2 * shrink))
        return "it adds a tensor of another shape";
    return NULL;
}

static bool fits_16_bits(const int8_t *chunk)
{
    int16_t positive[WH_QUAD_WEIGHTS] = {0};
    int16_t negative[WH_QUAD_WEIGHTS] = {0};
    for (int quad = 0; quad < WH_CHUNK / WH_QUAD; quad++, chunk += WH_QUAD_WEIGHTS) {
#pragma omp simd
        for (int i = 0; i < WH_QUAD_WEIGHTS; i++) {
            positive[i] += chunk[i] > 0 ? chunk[i] : 0;
            negative[i] -= chunk[i] < 0 ? chunk[i] : 0;
        }
    }
    int excess = 0;
    for (int i = 0; i < WH_QUAD_WEIGHTS; i += 2)
        excess |= (positive[i] + positive[i + 1] > WH_MAX_HALF_CHUNK) |
                  (negative[i] + negative[i + 1] > WH_MAX_HALF_CHUNK);
    return !excess;
}

static size_t weights_size(const wh_layer *layer)
{
    return (size_t)wh_group_size(layer) * (size_t)(layer->outputs / WH_CHANNEL_GROUP);
}

WH_VECTORISED static const char *value_fault(const wh_layer *layer)
{
    for (int i = 0; i < layer->outputs; i++) {
        if (layer->biases[i] < -MAX_BIAS || layer->biases[i] > MAX_BIAS)
            return "a bias is beyond 2^30";
        if (layer->gains[i] < 0 || layer->gains[i] > INT16_MAX)
            return "a gain is not from 0 to 32767";
        if (!(layer->scales[i] > 0 && layer->scales[i] <= 1))
            return "a scale is not above 0 and at most 1";
    }
    for (size_t at = 0; at < weights_size(layer); at += WH_CHUNK_WEIGHTS)
        if (!fits_16_bits(layer->weights + at))
            return "its weights could overflow a 16-bit sum";
    return NULL;
}

static whorl_status refuse_layer(const wh_network *network, const char *fault, whorl_error *error)
{
    return wh_fail(error, WHORL_ERR_DAMAGED, "layer %d of the network: %s", network->layer_count,
                   fault);
}

static void skip_to_cache_line(wh_reader *reader)
{
    wh_read_bytes(reader, -reader->position % HEADER_SIZE);
}

static whorl_status read_shape(wh_reader *reader, const wh_network *network, int first_output,
                               wh_layer *layer, whorl_error *error)
{
    layer->kernel = (int)wh_read_le(reader, 2);
    layer->stride = (int)wh_read_le(reader, 2);
    layer->inputs = (int)wh_read_le(reader, 2);
    layer->outputs = (int)wh_read_le(reader, 2);
    layer->source = (int)wh_read_le(reader, 2);
    layer->added = (int)wh_read_le(reader, 2);
    const uint32_t activation = wh_read_le(reader, 2);
    layer->relu = activation == 1;
    skip_to_cache_line(reader);
    if (reader->overrun)
        return cut_short(error);
    const char *fault =
        activation > 1 ? "its activation is unknown" : shape_fault(network, layer, first_output);
    return fault ? refuse_layer(network, fault, error) : WHORL_OK;
}

static whorl_status read_layer(wh_reader *reader, wh_network *network, int first_output,
                               bool trusted, whorl_error *error)
{
    wh_layer *layer = &network->layers[network->layer_count];
    WH_TRY(read_shape(reader, network, first_output, layer, error));
    const size_t outputs = (size_t)layer->outputs;
    layer->weights = (const int8_t *)wh_read_bytes(reader, weights_size(layer));
    layer->biases = (const int32_t *)wh_read_bytes(reader, outputs * sizeof *layer->biases);
    layer->gains = (const int32_t *)wh_read_bytes(reader, outputs * sizeof *layer->gains);
    layer->scales = (const float *)wh_read_bytes(reader, outputs * sizeof *layer->scales);
    if (reader->overrun)
        return cut_short(error);
    const char *fault = trusted ? NULL : value_fault(layer);
    if (fault)
        return refuse_layer(network, fault, error);

    wh_tensor_kind *source = &network->tensors[layer->source];
    source->reach = wh_max(source->reach, layer->kernel / 2);
    const int shrink = source->shrink * layer->stride;
    network->tensors[++network->layer_count] = (wh_tensor_kind){
        .channels = layer->outputs, .shrink = shrink, .zero = layer->relu ? 0 : WH_MIDDLE_LEVEL};
    network->granule = wh_max(network->granule, shrink);
    return WHORL_OK;
}

static whorl_status read_network(const uint8_t *bytes, size_t size, bool trusted,
                                 wh_network *network, whorl_error *error)
{
    wh_reader reader = wh_reader_on(bytes, size);
    const uint8_t *magic = wh_read_bytes(&reader, sizeof MAGIC);
    if (!magic || memcmp(magic, MAGIC, sizeof MAGIC) != 0)
        return wh_fail(error, WHORL_ERR_FORMAT, "not a Whorl network");
    const uint32_t version = wh_read_le(&reader, 4);
    const uint32_t channels = wh_read_le(&reader, 4);
    const uint32_t layer_count = wh_read_le(&reader, 4);
    const uint32_t output_count = wh_read_le(&reader, 4);
    skip_to_cache_line(&reader);
    if (reader.overrun)
        return cut_short(error);
    if (version != FORMAT_VERSION)
        return wh_fail(error, WHORL_ERR_VERSION, "the network has version %u, not %d", version,
                       FORMAT_VERSION);
    if (channels < 1 || channels > WH_MAX_CHANNELS || output_count < 1 ||
        output_count > WH_MAX_OUTPUTS || layer_count < output_count || layer_count > WH_MAX_LAYERS)
        return wh_fail(error, WHORL_ERR_LIMIT,
                       "a network has 1 to %d inputs, 1 to %d outputs and up to %d layers",
                       WH_MAX_CHANNELS, WH_MAX_OUTPUTS, WH_MAX_LAYERS);

    *network = (wh_network){
        .bytes = bytes,
        .size = size,
        .output_count = (int)output_count,
        .tensors = {{.channels = (int)channels, .shrink = 1, .zero = WH_MIDDLE_LEVEL}},
    };
    for (uint32_t i = 0; i < layer_count; i++)
        WH_TRY(read_layer(&reader, network, (int)(layer_count + 1 - output_count), trusted, error));
    if (wh_reader_left(&reader))
        return wh_fail(error, WHORL_ERR_DAMAGED, "bytes follow the network's last layer");
    return WHORL_OK;
}

whorl_status wh_network_read(const uint8_t *bytes, size_t size, wh_network *network,
                             whorl_error *error)
{
    return read_network(bytes, size, false, network, error);
}

whorl_status wh_network_read_trusted(const uint8_t *bytes, size_t size, wh_network *network,
                                     whorl_error *error)
{
    return read_network(bytes, size, true, network, error);
}
