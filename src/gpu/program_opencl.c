#include <stdlib.h>
#include <string.h>

#include "base/writer.h"
#include "gpu/opencl.h"
#include "os/cache.h"

static const char OPTIONS[] = "-cl-std=CL1.2 -w"; /* some drivers print their warnings */

enum {
    FACT_SIZE = 1024
};

static void write_fact(wh_writer *key, const char *fact)
{
    wh_write_bytes(key, fact, strlen(fact) + 1);
}

/* All that a compiled program depends on. False if the driver will not say. */
static bool write_key(const wh_opencl *opencl, const char *source, wh_writer *key)
{
    static const cl_platform_info of_platform[] = {CL_PLATFORM_NAME, CL_PLATFORM_VERSION};
    static const cl_device_info of_device[] = {CL_DEVICE_VENDOR, CL_DEVICE_NAME, CL_DEVICE_VERSION,
                                               CL_DRIVER_VERSION};
    char fact[FACT_SIZE];
    for (size_t i = 0; i < sizeof of_platform / sizeof *of_platform; i++) {
        if (clGetPlatformInfo(opencl->platform, of_platform[i], sizeof fact, fact, NULL))
            return false;
        write_fact(key, fact);
    }
    for (size_t i = 0; i < sizeof of_device / sizeof *of_device; i++) {
        if (clGetDeviceInfo(opencl->device, of_device[i], sizeof fact, fact, NULL))
            return false;
        write_fact(key, fact);
    }
    write_fact(key, OPTIONS);
    write_fact(key, source);
    return !key->failed;
}

/* NULL if there is none, or the driver no longer takes it. */
static cl_program load(const wh_opencl *opencl, wh_span key)
{
    whorl_bytes binary;
    if (!wh_cache_load(key, &binary))
        return NULL;
    const unsigned char *data = binary.data;
    cl_program program = clCreateProgramWithBinary(opencl->context, 1, &opencl->device,
                                                   &binary.size, &data, NULL, NULL);
    if (program && clBuildProgram(program, 1, &opencl->device, OPTIONS, NULL, NULL) != CL_SUCCESS) {
        clReleaseProgram(program);
        program = NULL;
    }
    whorl_bytes_free(&binary);
    return program;
}

static void store(cl_program program, wh_span key)
{
    size_t size = 0;
    if (clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL) || size == 0)
        return;
    unsigned char *binary = malloc(size);
    if (binary && !clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL))
        wh_cache_store(key, (wh_span){binary, size});
    free(binary);
}

static whorl_status fail_with_log(const wh_opencl *opencl, cl_program program, cl_int code,
                                  whorl_error *error)
{
    size_t size = 0;
    clGetProgramBuildInfo(program, opencl->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (!log)
        return wh_fail_memory(error);
    clGetProgramBuildInfo(program, opencl->device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    const char *line = log + strspn(log, "\n");
    wh_describe(error, WHORL_ERR_DEVICE, "%s: cannot compile the kernel: OpenCL error %d: %.*s",
                opencl->name, (int)code, (int)strcspn(line, "\n"), line);
    free(log);
    return WHORL_ERR_DEVICE;
}

static whorl_status compile(const wh_opencl *opencl, const char *source, cl_program *program,
                            whorl_error *error)
{
    cl_int code;
    *program = clCreateProgramWithSource(opencl->context, 1, &source, NULL, &code);
    WH_TRY(wh_opencl_check(opencl, code, "take the kernel", error));
    code = clBuildProgram(*program, 1, &opencl->device, OPTIONS, NULL, NULL);
    if (code == CL_SUCCESS)
        return WHORL_OK;
    const whorl_status status = fail_with_log(opencl, *program, code, error);
    clReleaseProgram(*program);
    *program = NULL;
    return status;
}

whorl_status wh_opencl_build(const wh_opencl *opencl, const char *source, cl_program *program,
                             whorl_error *error)
{
    wh_writer text = {0};
    const bool keyed = write_key(opencl, source, &text);
    const wh_span key = {text.data, text.size};
    whorl_status status = WHORL_OK;
    *program = keyed ? load(opencl, key) : NULL;
    if (!*program) {
        status = compile(opencl, source, program, error);
        if (status == WHORL_OK && keyed)
            store(*program, key);
    }
    wh_writer_discard(&text);
    return status;
}
