/* A build without CUDA has this file in place of the .cu files. */
#include "embed/cuda/embed.h"
#include "enhance/adaptive/cuda/pipeline.h"
#include "enhance/learned/cuda/response.h"
#include "enhance/learned/cuda/ridge_net.h"
#include "extract/detail.h"
#include "filter/cuda/convolve.h"
#include "formats/wsq/frame.h"
#include "gpu/pinned.h"
#include "match/cuda/pipeline.h"
#include "nn/forward.h"
#include "screen/backend.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

static whorl_status fail_no_cuda(whorl_error *error)
{
    return wh_fail(error, WHORL_ERR_DEVICE, "no CUDA device: this Whorl was built without CUDA");
}

int wh_gpu_count(void)
{
    return 0;
}

bool wh_gpus_alike(wh_gpu first, wh_gpu second)
{
    return false;
}

whorl_status wh_gpu_diagnose(wh_gpu gpu, char name[WH_DEVICE_NAME_SIZE], const char **remedy,
                             whorl_error *error)
{
    *remedy = "install the CUDA toolkit, so that nvcc is on the PATH, and build afresh";
    return fail_no_cuda(error);
}

whorl_status wh_gpu_free_memory(wh_gpu gpu, size_t *bytes, whorl_error *error)
{
    return fail_no_cuda(error);
}

whorl_status wh_pinned_allocate(size_t size, uint8_t **bytes, whorl_error *error)
{
    *bytes = NULL;
    return fail_no_cuda(error);
}

void wh_pinned_free(uint8_t *bytes)
{
}

whorl_status wh_gpu_stream_reserve(wh_gpu_stream *stream, size_t device, size_t pinned,
                                   whorl_error *error)
{
    return fail_no_cuda(error);
}

whorl_status wh_convolve_resident(const wh_convolution *job, void *stream, whorl_error *error)
{
    return fail_no_cuda(error);
}

whorl_status wh_convolve_staged(const wh_convolution *job, int threads, wh_gpu_stream *stream,
                                whorl_error *error)
{
    return fail_no_cuda(error);
}

whorl_status wh_wsq_synthesise_cuda(wh_gpu_stream *stream, const wh_wsq_frame *frame,
                                    whorl_image *image, whorl_error *error)
{
    return fail_no_cuda(error);
}

whorl_status wh_forward_cuda(const wh_network *network, wh_gpu_stream *stream,
                             const wh_batch *input, const wh_tensor *outputs, whorl_error *error)
{
    return fail_no_cuda(error);
}

whorl_status wh_ridge_net_cuda(const wh_network *network, wh_gpu_stream *stream,
                               const whorl_image *image, const wh_ridge_net_output *output,
                               whorl_error *error)
{
    return fail_no_cuda(error);
}

whorl_status wh_level_response_cuda(wh_gpu_stream *stream, const wh_ridges *ridges, float faint,
                                    whorl_error *error)
{
    return fail_no_cuda(error);
}

whorl_status wh_find_details_cuda(wh_gpu_stream *stream, const whorl_image *image,
                                  wh_detail *details, int count, whorl_error *error)
{
    return fail_no_cuda(error);
}

whorl_status wh_embed_cuda(const wh_network *network, wh_gpu_stream *stream,
                           const whorl_template *features, int first, int count, wh_tensor *output,
                           whorl_error *error)
{
    return fail_no_cuda(error);
}

whorl_status wh_adaptive_cuda(wh_gpu_stream *stream, wh_enhance_job *const *jobs, int count,
                              const wh_stage_callback *callback, whorl_error *error)
{
    return fail_no_cuda(error);
}

whorl_status wh_backend_open_cuda(wh_gpu gpu, const wh_sketches *parts, size_t part_count,
                                  size_t memory, wh_backend *backend, whorl_error *error)
{
    return fail_no_cuda(error);
}

whorl_status wh_gpu_matcher_open(wh_gpu gpu, size_t memory, wh_gpu_matcher **matcher,
                                 whorl_error *error)
{
    *matcher = NULL;
    return fail_no_cuda(error);
}

whorl_status wh_score_on_gpus(const wh_gpu_matchers *gpus, wh_pass *pass, whorl_error *error)
{
    pass->next = pass->count;
    return WHORL_OK;
}

void wh_gpu_matcher_close(wh_gpu_matcher *matcher)
{
}

void wh_gpu_stream_close(wh_gpu_stream *stream)
{
}
