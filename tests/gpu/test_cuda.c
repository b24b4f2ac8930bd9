/* Old GPUs and drivers, and several GPUs, played by a mock of the CUDA runtime. */
#include "support/galleries.h"

#ifdef WHORL_HAS_CUDA

#include <cuda_runtime_api.h>
#include <string.h>

#include "base/numeric.h"
#include "enhance/extractor.h"
#include "gpu/list.h"
#include "index/index.h"

typedef struct machine {
    int driver, major, minor;
    cudaError_t starting, loading;
    const char *detail[2], *remedy; /* what the survey must say, in part */
} machine;

static machine mock;
static int visible = 1;
static int old_one = -1; /* the number of a GPU that is too old, unlike the rest */
static int starts;
static int uses; /* attempts to put a gallery on the GPU */

#define PASTE(first, second) first##second
#define MOCK(call, ...)                                                                            \
    cudaError_t PASTE(__wrap_, call)(__VA_ARGS__);                                                 \
    cudaError_t PASTE(__wrap_, call)(__VA_ARGS__)

MOCK(cudaDriverGetVersion, int *version)
{
    *version = mock.driver;
    return cudaSuccess;
}

MOCK(cudaGetDeviceCount, int *count)
{
    *count = visible;
    return mock.starting;
}

static int major_of(int device)
{
    return device == old_one ? 3 : mock.major;
}

MOCK(cudaDeviceGetAttribute, int *value, enum cudaDeviceAttr which, int device)
{
    *value = which == cudaDevAttrComputeCapabilityMajor ? major_of(device) : 0;
    return cudaSuccess;
}

MOCK(cudaGetDeviceProperties, struct cudaDeviceProp *gpu, int device)
{
    *gpu =
        (struct cudaDeviceProp){.name = "Mock GPU", .major = major_of(device), .minor = mock.minor};
    return mock.starting;
}

MOCK(cudaFuncGetAttributes, struct cudaFuncAttributes *attributes, const void *kernel)
{
    (void)attributes, (void)kernel;
    starts++;
    return mock.loading;
}

/* A searcher's first call. The mock goes no further. */
MOCK(cudaMemGetInfo, size_t *available, size_t *total)
{
    *available = *total = 0;
    uses++;
    return cudaErrorMemoryAllocation;
}

static const machine SOUND = {CUDART_VERSION, 99, 0, .detail = {"Mock GPU"}};
static const machine UNUSABLE[] = {
    {CUDART_VERSION, 3, 7, .loading = cudaErrorNoKernelImageForDevice,
     .detail = {"Mock GPU is too old", "capability 3.7, and this Whorl was built for"},
     .remedy = "2018"},
    {CUDART_VERSION, 99, 1, .loading = cudaErrorNoKernelImageForDevice,
     .detail = {"no kernels for Mock GPU", "99.1"}, .remedy = "CUDAARCHS"},
    {10020, 99, 0, .starting = cudaErrorInsufficientDriver,
     .detail = {"driver is too old", "supports CUDA 10.2, and this Whorl was built with CUDA 1"},
     .remedy = "install"},
    {11010, 99, 0, .loading = cudaErrorUnsupportedPtxVersion,
     .detail = {"driver is too old", "CUDA 11.1"}, .remedy = "update"},
    {0, .detail = {"no NVIDIA driver"}, .remedy = "driver"},
};

static void check_part(void *seen, const whorl_part *part)
{
    if (strcmp(part->name, "cuda") != 0)
        return;
    *(bool *)seen = true;
    assert_int_equal(part->found, !mock.remedy);
    for (size_t i = 0; i < WH_COUNT(mock.detail) && mock.detail[i]; i++)
        assert_non_null(strstr(part->detail, mock.detail[i]));
    assert_true(mock.remedy ? strstr(part->remedy, mock.remedy) != NULL : !part->remedy);
}

static void the_survey_names_the_old_part(void **state)
{
    (void)state;
    for (size_t i = 0; i <= WH_COUNT(UNUSABLE); i++) {
        mock = i < WH_COUNT(UNUSABLE) ? UNUSABLE[i] : SOUND;
        bool seen = false;
        whorl_survey(check_part, &seen);
        assert_true(seen);
        assert_int_equal(whorl_device_check(WHORL_DEVICE_CUDA, NULL),
                         mock.remedy ? WHORL_ERR_DEVICE : WHORL_OK);
    }
}

static void auto_passes_over_what_cannot_run_the_kernels(void **state)
{
    whorl_gallery *gallery = scratch_gallery(*state);
    add_crowd(gallery, 0, 10);
    whorl_index *few, *many;
    assert_ok(whorl_gallery_index(gallery, 1, NULL, &few, NULL));
    assert_ok(whorl_index_create(&many, NULL));
    while (many->print_count < 1000000)
        assert_true(wh_index_borrow(many, &few->segments[0]));

    for (size_t i = 0; i <= WH_COUNT(UNUSABLE); i++) {
        mock = i < WH_COUNT(UNUSABLE) ? UNUSABLE[i] : SOUND;
        uses = 0;
        whorl_searcher *searcher;
        assert_ok(whorl_searcher_create(many, NULL, &searcher, NULL));
        assert_string_equal(whorl_searcher_device_name(searcher), "cpu");
        whorl_searcher_free(searcher);
        whorl_resident *resident;
        assert_ok(whorl_resident_open(path_join(*state, "gallery").text, NULL, &resident, NULL));
        assert_string_equal(whorl_resident_describe(resident).device, "cpu");
        whorl_resident_close(resident);
        assert_int_equal(uses, mock.remedy ? 0 : 2);
    }
    whorl_index_free(many);
    whorl_index_free(few);
    whorl_gallery_close(gallery);
}

static void play_three_gpus_of_which_the_first_is_old(void)
{
    mock = SOUND;
    visible = 3;
    old_one = starts = 0;
}

static void gpus_are_all_that_are_usable_or_those_named(void **state)
{
    (void)state;
    play_three_gpus_of_which_the_first_is_old();
    wh_gpu_list list;
    assert_ok(wh_gpu_list_resolve(NULL, &list, NULL));
    assert_int_equal(list.count, 2);
    assert_memory_equal(list.items, ((wh_gpu[]){{1}, {2}}), 2 * sizeof(wh_gpu));
    assert_int_equal(starts, 1);
    assert_ok(wh_gpu_list_resolve(&(whorl_gpus){3, {2, 1, 2}}, &list, NULL));
    assert_int_equal(list.count, 3);
    assert_memory_equal(list.items, ((wh_gpu[]){{2}, {1}, {2}}), 3 * sizeof(wh_gpu));

    whorl_error error;
    assert_int_equal(whorl_gpus_check(&(whorl_gpus){2, {1, 0}}, &error), WHORL_ERR_DEVICE);
    assert_non_null(strstr(error.message, "GPU 0: no CUDA device: Mock GPU is too old"));
    whorl_extractor *extractor;
    assert_int_equal(whorl_extractor_create_on(&(whorl_gpus){1, {3}}, &extractor, &error),
                     WHORL_ERR_DEVICE);
    assert_non_null(strstr(error.message, "there is no GPU 3"));
    assert_int_equal(whorl_gpus_check(&(whorl_gpus){.count = WHORL_MAX_GPUS + 1}, NULL),
                     WHORL_ERR_ARGUMENT);
}

static void an_extractor_gives_work_to_the_least_busy_gpu(void **state)
{
    (void)state;
    play_three_gpus_of_which_the_first_is_old();
    whorl_extractor *extractor;
    assert_ok(whorl_extractor_create(&extractor, NULL));
    wh_gpu_stream *streams[6];
    for (int i = 0; i < 6; i++) {
        streams[i] = wh_extractor_acquire(extractor);
        assert_int_equal(streams[i]->gpu.ordinal, 1 + i % 2);
    }
    for (int i = 1; i < 6; i += 2)
        wh_extractor_release(extractor, streams[i]);
    for (int i = 0; i < 3; i++)
        assert_int_equal(wh_extractor_acquire(extractor)->gpu.ordinal, 2);
    whorl_extractor_free(extractor);
}

#else

static void for_want_of_cuda(void **state)
{
    (void)state;
    skip();
}

#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
#ifdef WHORL_HAS_CUDA
        cmocka_unit_test(the_survey_names_the_old_part),
        scratch_test(auto_passes_over_what_cannot_run_the_kernels),
        cmocka_unit_test(gpus_are_all_that_are_usable_or_those_named),
        cmocka_unit_test(an_extractor_gives_work_to_the_least_busy_gpu),
#else
        cmocka_unit_test(for_want_of_cuda),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
