/* Pinned memory that belongs to no stream. */
#ifndef WH_GPU_PINNED_H
#define WH_GPU_PINNED_H

#include "base/error.h"

WHORL_BEGIN

/* It serves every GPU. `bytes` is NULL after a failure, and may be freed. */
whorl_status wh_pinned_allocate(size_t size, uint8_t **bytes, whorl_error *error);
void wh_pinned_free(uint8_t *bytes);

WHORL_END

#endif
