/* The fields that name a place on an image without sending the image. */
#ifndef SERVER_MARK_FIELDS_H
#define SERVER_MARK_FIELDS_H

#include "server/routes/request.h"

#define MARK_TEXTS "probe", "probe_print", "image_sha256", "markup", "minutiae", "mark"

/* Follows MARK_TEXTS for `work`. Without "markup" the query has no extent. */
typedef whorl_status mark_work(request *call, const whorl_mark_query *place, whorl_error *error);
whorl_status with_mark_query(mark_work *work, request *call, whorl_error *error);

#endif
