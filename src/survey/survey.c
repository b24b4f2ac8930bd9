#include "whorl/survey.h"

#include <stdio.h>
#include <string.h>

#include "base/cpu.h"
#include "base/numeric.h"
#include "formats/format.h"
#include "gpu/device.h"
#include "liveness/face/cascade.h"
#include "os/child.h"
#include "os/installation.h"

enum {
    DETAIL_SIZE = WH_DEVICE_NAME_SIZE
};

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

static whorl_status find_library(const char *format, const char *library, char detail[DETAIL_SIZE],
                                 whorl_error *error)
{
    snprintf(detail, DETAIL_SIZE, "%s", library);
    return wh_is_format_name(format)
               ? WHORL_OK
               : wh_fail(error, WHORL_ERR_FORMAT, "this build has no %s", library);
}

static whorl_status find_webp(char detail[DETAIL_SIZE], whorl_error *error)
{
    return find_library("webp", "libwebp", detail, error);
}

static whorl_status find_gif(char detail[DETAIL_SIZE], whorl_error *error)
{
    return find_library("gif", "giflib", detail, error);
}

/* Only whether it runs: these have no one way to tell their version. */
static whorl_status find_program(const char *name, char detail[DETAIL_SIZE], whorl_error *error)
{
    wh_child program;
    WH_TRY(wh_child_start((const char *const[]){name, "-h", NULL}, &program, error));
    snprintf(detail, DETAIL_SIZE, "%s", name);
    return wh_child_wait(&program).never_ran
               ? wh_fail(error, WHORL_ERR_NOT_FOUND, "%s is not on the PATH", name)
               : WHORL_OK;
}

static whorl_status find_heif(char detail[DETAIL_SIZE], whorl_error *error)
{
    return find_program("heif-convert", detail, error);
}

static whorl_status find_pdf(char detail[DETAIL_SIZE], whorl_error *error)
{
    return find_program("pdftoppm", detail, error);
}

static whorl_status find_faces(char detail[DETAIL_SIZE], whorl_error *error)
{
    wh_cascade *cascade;
    WH_TRY(wh_cascade_load(NULL, &cascade, error));
    wh_cascade_free(cascade);
    snprintf(detail, DETAIL_SIZE, "OpenCV's frontal cascade");
    return WHORL_OK;
}

static whorl_status diagnose_gpu(char detail[DETAIL_SIZE], const char **remedy, whorl_error *error)
{
    return wh_gpu_diagnose(WH_FIRST_GPU, detail, remedy, error);
}

static const struct {
    const char *name;
    whorl_status (*find)(char detail[DETAIL_SIZE], whorl_error *error);
    const char *purpose, *remedy;
    /* In place of `find` and `remedy`, where the remedy depends on the cause. */
    whorl_status (*diagnose)(char detail[DETAIL_SIZE], const char **remedy, whorl_error *error);
} PARTS[] = {
    {"vectors", find_vectors, "speed on the CPU", .remedy = "use a processor with AVX2 or NEON"},
    {"threads", find_threads, "speed on the CPU", .remedy = NULL},
    {"cuda", .purpose = "searching, enhancing and filtering on a GPU", .diagnose = diagnose_gpu},
    {"opencl", wh_opencl_present, "LBP-TOP on a GPU", .remedy = OPENCL_REMEDY},
    {"webp", find_webp, "reading WebP", .remedy = "apt-get install libwebp-dev, and build again"},
    {"gif", find_gif, "reading GIF", .remedy = "apt-get install libgif-dev, and build again"},
    {"heif", find_heif, "reading HEIC and AVIF", .remedy = "apt-get install libheif-examples"},
    {"pdf", find_pdf, "reading PDF", .remedy = "apt-get install poppler-utils"},
    {"ffmpeg", find_ffmpeg, "reading compressed video", .remedy = "apt-get install ffmpeg"},
    {"faces", find_faces, "finding the face for liveness", .remedy = "apt-get install opencv-data"},
};

void whorl_survey(void (*visit)(void *user, const whorl_part *part), void *user)
{
    for (size_t i = 0; i < WH_COUNT(PARTS); i++) {
        char detail[DETAIL_SIZE];
        whorl_error cause;
        const char *remedy = PARTS[i].remedy;
        const bool found = (PARTS[i].find ? PARTS[i].find(detail, &cause)
                                          : PARTS[i].diagnose(detail, &remedy, &cause)) == WHORL_OK;
        visit(user, &(whorl_part){.name = PARTS[i].name,
                                  .found = found,
                                  .detail = found ? detail : cause.message,
                                  .purpose = PARTS[i].purpose,
                                  .remedy = found ? NULL : wh_remedy(PARTS[i].name, remedy)});
    }
}
