/* Outcomes, progress and devices: what every other header builds on. */
#ifndef WHORL_COMMON_H
#define WHORL_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define WHORL_BEGIN extern "C" {
#define WHORL_END }
#else
#define WHORL_BEGIN
#define WHORL_END
#endif

WHORL_BEGIN

/* Room from which later versions take new fields, so that a struct's size never changes. It must
 * be zero: start every struct from an initialiser, such as {0} or {.top = 5}. */
#define WHORL_SPARE uint64_t spare[8]

/* The resolution of templates, and of an image that does not state a believable one. */
#define WHORL_PPI 500

typedef enum whorl_status {
    WHORL_OK = 0,
    WHORL_ERR_ARGUMENT,  /* the caller asked for something impossible */
    WHORL_ERR_MEMORY,    /* out of host memory */
    WHORL_ERR_IO,        /* the system refused to read or write */
    WHORL_ERR_NOT_FOUND, /* no such file, person or print */
    WHORL_ERR_FORMAT,    /* not a kind of file that Whorl knows */
    WHORL_ERR_DAMAGED,   /* a known kind of file, but cut short or inconsistent */
    WHORL_ERR_LIMIT,     /* past a documented limit of size */
    WHORL_ERR_POOR,      /* readable, but too small or without usable ridges */
    WHORL_ERR_CONFLICT,  /* the id is taken by something else */
    WHORL_ERR_VERSION,   /* written by a newer Whorl */
    WHORL_ERR_DEVICE,    /* the device asked for is absent, full or failed */
    WHORL_ERR_CANCELLED, /* the progress callback asked to stop */
} whorl_status;

#define WHORL_MESSAGE_SIZE 1024

typedef struct whorl_error {
    whorl_status status;
    char message[WHORL_MESSAGE_SIZE]; /* one line; starts with "PATH: " if a file is at fault */
} whorl_error;

/* A stable name for programs to test, such as "damaged". */
const char *whorl_status_code(whorl_status status);

/* Of the library that is running, as "MAJOR.MINOR.PATCH". */
const char *whorl_version(void);

/* Long calls use `report`, if set, from one thread at a time. It returns false to cancel. */
typedef struct whorl_progress {
    bool (*report)(void *user, uint64_t done, uint64_t total);
    void *user;
} whorl_progress;

typedef enum whorl_device {
    WHORL_DEVICE_AUTO = 0, /* the GPU where there is one and it pays, otherwise the CPU */
    WHORL_DEVICE_CPU,
    WHORL_DEVICE_CUDA,   /* fails without a usable GPU; never falls back */
    WHORL_DEVICE_OPENCL, /* likewise; for LBP-TOP, and refused by all other work */
} whorl_device;

/* WHORL_ERR_DEVICE, with the reason, if `device` cannot be used on this machine. */
whorl_status whorl_device_check(whorl_device device, whorl_error *error);

/* Memory handed to the caller. */
typedef struct whorl_bytes {
    uint8_t *data;
    size_t size;
} whorl_bytes;

/* Leaves them empty. */
void whorl_bytes_free(whorl_bytes *bytes);

WHORL_END

#endif
