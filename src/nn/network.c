#include "nn/network.h"

#include <string.h>

#include "base/numeric.h"
#include "base/reader.h"

static const char MAGIC[4] = {'W', 'H', 'N', 'N'};
enum {
    FORMAT_VERSION = 1,
    HALF_EXPONENT = 0x7C00,
};

static whorl_status cut_short(whorl_error *error)
{
    return wh_fail(error, WHORL_ERR_DAMAGED, "the network is cut short");
}

static bool are_finite(const uint8_t *halves, size_t count)
{
    uint16_t greatest = 0;
    for (size_t i = 0; i < count; i++) {
        const uint16_t exponent = (halves[2 * i] | halves[2 * i + 1] << 8) & HALF_EXPONENT;
        greatest = exponent > greatest ? exponent : greatest;
    }
    return greatest != HALF_EXPONENT;
}

/* What is wrong with the layer that follows those read so far, or NULL. */
static const char *layer_fault(const wh_network *network, const wh_layer *layer)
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
    const int shrink = network->tensors[layer->source].shrink * layer->stride;
    if (shrink > WH_MAX_SHRINK)
        return "it is more than 64 times smaller than the input";
    if (layer->added == WH_NO_TENSOR)
        return NULL;
    if (layer->added > network->layer_count)
        return "it adds a tensor that is not yet made";
    const wh_tensor_kind added = network->tensors[layer->added];
    if (added.channels != layer->outputs || (added.shrink != shrink && added.shrink != 2 * shrink))
        return "it adds a tensor of another shape";
    return NULL;
}

static whorl_status refuse_layer(const wh_network *network, const char *fault, whorl_error *error)
{
    return wh_fail(error, WHORL_ERR_DAMAGED, "layer %d of the network: %s", network->layer_count,
                   fault);
}

static whorl_status read_shape(wh_reader *reader, const wh_network *network, wh_layer *layer,
                               whorl_error *error)
{
    layer->kernel = (int)wh_read_le(reader, 2);
    layer->stride = (int)wh_read_le(reader, 2);
    layer->inputs = (int)wh_read_le(reader, 2);
    layer->outputs = (int)wh_read_le(reader, 2);
    layer->source = (int)wh_read_le(reader, 2);
    layer->added = (int)wh_read_le(reader, 2);
    const uint32_t activation = wh_read_le(reader, 4); /* with the zero that follows it */
    layer->relu = activation == 1;
    if (reader->overrun)
        return cut_short(error);
    const char *fault = activation > 1 ? "its activation is unknown" : layer_fault(network, layer);
    return fault ? refuse_layer(network, fault, error) : WHORL_OK;
}

static whorl_status read_layer(wh_reader *reader, wh_network *network, whorl_error *error)
{
    wh_layer *layer = &network->layers[network->layer_count];
    WH_TRY(read_shape(reader, network, layer, error));
    const size_t count = (size_t)(wh_layer_depth(layer) + 1) * (size_t)layer->outputs;
    layer->weights = reader->position;
    const uint8_t *halves = wh_read_bytes(reader, 2 * count);
    if (!halves)
        return cut_short(error);
    if (!are_finite(halves, count))
        return refuse_layer(network, "a weight is not a finite number", error);

    const int shrink = network->tensors[layer->source].shrink * layer->stride;
    network->tensors[++network->layer_count] = (wh_tensor_kind){layer->outputs, shrink};
    network->granule = wh_max(network->granule, shrink);
    return WHORL_OK;
}

whorl_status wh_network_read(const uint8_t *bytes, size_t size, wh_network *network,
                             whorl_error *error)
{
    wh_reader reader = wh_reader_on(bytes, size);
    const uint8_t *magic = wh_read_bytes(&reader, sizeof MAGIC);
    if (!magic || memcmp(magic, MAGIC, sizeof MAGIC) != 0)
        return wh_fail(error, WHORL_ERR_FORMAT, "not a Whorl network");
    const uint32_t version = wh_read_le(&reader, 4);
    const uint32_t channels = wh_read_le(&reader, 4);
    const uint32_t layer_count = wh_read_le(&reader, 4);
    if (reader.overrun)
        return cut_short(error);
    if (version != FORMAT_VERSION)
        return wh_fail(error, WHORL_ERR_VERSION, "the network has version %u, not %d", version,
                       FORMAT_VERSION);
    if (channels < 1 || channels > WH_MAX_CHANNELS || layer_count < WH_OUTPUTS ||
        layer_count > WH_MAX_LAYERS)
        return wh_fail(error, WHORL_ERR_LIMIT, "a network has 1 to %d inputs and %d to %d layers",
                       WH_MAX_CHANNELS, WH_OUTPUTS, WH_MAX_LAYERS);

    *network = (wh_network){.bytes = bytes, .size = size, .tensors = {{(int)channels, 1}}};
    for (uint32_t i = 0; i < layer_count; i++)
        WH_TRY(read_layer(&reader, network, error));
    if (wh_reader_left(&reader))
        return wh_fail(error, WHORL_ERR_DAMAGED, "bytes follow the network's last layer");
    return WHORL_OK;
}
