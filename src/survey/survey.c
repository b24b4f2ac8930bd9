#include "whorl/survey.h"

#include <stdio.h>
#include <string.h>

#include "base/child.h"
#include "base/cpu.h"
#include "base/cuda.h"
#include "base/numeric.h"
#include "liveness/cascade.h"

enum {
    DETAIL_SIZE = WH_DEVICE_NAME_SIZE
};

#ifdef WHORL_HAS_CUDA
#define CUDA_REMEDY "fit an NVIDIA card of 2018 or later, and a current driver"
#else
#define CUDA_REMEDY "install the CUDA toolkit, so that nvcc is on the PATH, and build afresh"
#endif

#ifdef WHORL_HAS_OPENCL
#define OPENCL_REMEDY "install the GPU's OpenCL driver, or apt-get install pocl-opencl-icd"
#else
#define OPENCL_REMEDY "apt-get install ocl-icd-opencl-dev, and build again"
#endif

static whorl_status find_vectors(char detail[DETAIL_SIZE], whorl_error *error)
{
    const char *name = wh_cpu_name(wh_cpu_features());
    if (!name)
        return wh_fail(error, WHORL_ERR_DEVICE, "plain C is used");
    snprintf(detail, DETAIL_SIZE, "%s", name);
    return WHORL_OK;
}

static whorl_status find_threads(char detail[DETAIL_SIZE], whorl_error *error)
{
    (void)error;
    snprintf(detail, DETAIL_SIZE, "%d", wh_thread_count(0));
    return WHORL_OK;
}

static whorl_status find_ffmpeg(char detail[DETAIL_SIZE], whorl_error *error)
{
    wh_child ffmpeg;
    WH_TRY(wh_child_start((const char *const[]){"ffmpeg", "-version", NULL}, &ffmpeg, error));
    const bool answered = fgets(detail, DETAIL_SIZE, ffmpeg.output);
    wh_child_stop(&ffmpeg);
    char *copyright = answered ? strstr(detail, " Copyright") : NULL;
    if (!copyright)
        return wh_fail(error, WHORL_ERR_IO, "ffmpeg does not tell its version");
    *copyright = '\0';
    return WHORL_OK;
}

static whorl_status find_faces(char detail[DETAIL_SIZE], whorl_error *error)
{
    wh_cascade *cascade;
    WH_TRY(wh_cascade_load(NULL, &cascade, error));
    wh_cascade_free(cascade);
    snprintf(detail, DETAIL_SIZE, "OpenCV's frontal cascade");
    return WHORL_OK;
}

static const struct {
    const char *name;
    whorl_status (*find)(char detail[DETAIL_SIZE], whorl_error *error);
    const char *purpose, *remedy;
} PARTS[] = {
    {"vectors", find_vectors, "speed on the CPU", "use a processor with AVX2 or NEON"},
    {"threads", find_threads, "speed on the CPU", NULL},
    {"cuda", wh_cuda_find, "searching, enhancing and filtering on a GPU", CUDA_REMEDY},
    {"opencl", wh_opencl_present, "LBP-TOP on a GPU", OPENCL_REMEDY},
    {"ffmpeg", find_ffmpeg, "reading compressed video", "apt-get install ffmpeg"},
    {"faces", find_faces, "finding the face for liveness", "apt-get install opencv-data"},
};

void whorl_survey(void (*visit)(void *user, const whorl_part *part), void *user)
{
    for (size_t i = 0; i < WH_COUNT(PARTS); i++) {
        char detail[DETAIL_SIZE];
        whorl_error cause;
        const bool found = PARTS[i].find(detail, &cause) == WHORL_OK;
        visit(user, &(whorl_part){.name = PARTS[i].name,
                                  .found = found,
                                  .detail = found ? detail : cause.message,
                                  .purpose = PARTS[i].purpose,
                                  .remedy = found ? NULL : PARTS[i].remedy});
    }
}
