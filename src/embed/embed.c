#include "embed/embed.h"

#include "embed/patch.h"
#include "enhance/extractor_run.h"
#include "os/embedded.h"

enum {
    BATCH = 256, /* patches at a time, so that a palm takes no more memory than a finger */
    WEIGHT_CHANNEL = WH_EMBEDDING_CELL_BITS,
    OUTPUT_CHANNELS,
};

extern const wh_embedded_file wh_embedding_net_file[];

whorl_status wh_embedding_network(wh_network *network, whorl_error *error)
{
    return wh_network_read(wh_embedding_net_file->data, wh_embedding_net_file->size, network,
                           error);
}

static wh_embedding pack(const float *cells)
{
    wh_embedding embedding = {0};
    for (int cell = 0; cell < WH_EMBEDDING_CELLS; cell++, cells += OUTPUT_CHANNELS) {
        for (int bit = 0; bit < WH_EMBEDDING_CELL_BITS; bit++)
            embedding.bits[cell][bit / 8] |= (uint8_t)((cells[bit] > 0) << bit % 8);
        embedding.weights[cell] =
            (uint8_t)wh_round(WH_FULL_CELL_WEIGHT / (1 + expf(-cells[WEIGHT_CHANNEL])));
    }
    return embedding;
}

static whorl_status embed_patches(const wh_network *network, const wh_patch *patches, int count,
                                  const whorl_enhance_options *options, wh_embedding *embeddings,
                                  whorl_error *error)
{
    const wh_batch batch = {count, WH_PATCH_SIDE, WH_PATCH_SIDE, WH_PATCH_PLANES,
                            (const int8_t *)patches};
    wh_tensor output = {.channels = OUTPUT_CHANNELS};
    const whorl_status status = wh_extractor_infer(options, network, &batch, &output, error);
    for (int i = 0; i < count && status == WHORL_OK; i++)
        embeddings[i] = pack(output.values + (ptrdiff_t)i * WH_EMBEDDING_CELLS * OUTPUT_CHANNELS);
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
    const int total = features->minutia_count;
    wh_patch *patches = malloc((size_t)wh_min(total, BATCH) * sizeof *patches);
    whorl_status status = patches ? WHORL_OK : wh_fail_memory(error);
    for (int first = 0; first < total && status == WHORL_OK; first += BATCH) {
        const int count = wh_min(total - first, BATCH);
        wh_cut_patches(features, first, count, patches);
        status = embed_patches(&network, patches, count, options ? options : &ONE_THREAD,
                               features->embeddings + first, error);
    }
    free(patches);
    return status;
}
