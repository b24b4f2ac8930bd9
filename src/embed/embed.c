#include "embed/embed.h"

#include "base/flag_bits.h"
#include "base/vectorised.h"
#include "embed/cuda/embed.h"
#include "embed/patch.h"
#include "enhance/extractor_run.h"
#include "nn/infer.h"
#include "os/embedded.h"

enum {
    BATCH = 256, /* patches at a time, so that a palm takes no more memory than a finger */
    WEIGHT_CHANNEL = WH_EMBEDDING_CELL_BITS,
    OUTPUT_CHANNELS,
};

extern const wh_embedded_file wh_embedding_net_file[];

whorl_status wh_embedding_network(wh_network *network, whorl_error *error)
{
    return wh_network_read_trusted(wh_embedding_net_file->data, wh_embedding_net_file->size,
                                   network, error);
}

WH_VECTORISED static wh_embedding pack(const float *cells)
{
    wh_embedding embedding = {0};
    for (int cell = 0; cell < WH_EMBEDDING_CELLS; cell++, cells += OUTPUT_CHANNELS) {
        const uint32_t bits = wh_bits_above(cells, WH_EMBEDDING_CELL_BITS, 1, 0);
        for (int byte = 0; byte < WH_EMBEDDING_CELL_BITS / 8; byte++)
            embedding.bits[cell][byte] = (uint8_t)(bits >> 8 * byte);
        embedding.weights[cell] =
            (uint8_t)wh_round(WH_FULL_CELL_WEIGHT / (1 + expf(-cells[WEIGHT_CHANNEL])));
    }
    return embedding;
}

/* Some of a template's minutiae. */
typedef struct batch {
    const wh_network *network;
    const whorl_enhance_options *options;
    whorl_template *features;
    int first, count;
} batch;

static whorl_status infer_on_cpu(const batch *work, wh_tensor *output, whorl_error *error)
{
    wh_patch *patches = malloc((size_t)work->count * sizeof *patches);
    if (!patches)
        return wh_fail_memory(error);
    wh_cut_patches(work->features, work->first, work->count, patches);
    const wh_batch input = {work->count, WH_PATCH_SIDE, WH_PATCH_SIDE, WH_PATCH_PLANES,
                            (const int8_t *)patches};
    const whorl_status status =
        wh_infer(work->network, &input, NULL, work->options->threads, NULL, output, error);
    free(patches);
    return status;
}

static whorl_status embed_batch(void *user, wh_gpu_stream *stream, whorl_error *error)
{
    const batch *work = user;
    wh_tensor output = {.channels = OUTPUT_CHANNELS};
    const whorl_status status = stream ? wh_embed_cuda(work->network, stream, work->features,
                                                       work->first, work->count, &output, error)
                                       : infer_on_cpu(work, &output, error);
    for (int i = 0; i < work->count && status == WHORL_OK; i++)
        work->features->embeddings[work->first + i] =
            pack(output.values + (ptrdiff_t)i * WH_EMBEDDING_CELLS * OUTPUT_CHANNELS);
    if (!stream)
        wh_tensor_free(&output);
    return status;
}

whorl_status wh_embed(whorl_template *features, const whorl_enhance_options *options,
                      whorl_error *error)
{
    static const whorl_enhance_options ONE_THREAD = {.threads = 1};
    wh_network network;
    WH_TRY(wh_embedding_network(&network, error));
    WH_TRY(wh_template_allocate_embeddings(features, error));
    batch work = {
        .network = &network, .options = options ? options : &ONE_THREAD, .features = features};
    for (; work.first < features->minutia_count; work.first += BATCH) {
        work.count = wh_min(features->minutia_count - work.first, BATCH);
        WH_TRY(wh_extractor_run(work.options, embed_batch, &work, error));
    }
    return WHORL_OK;
}
