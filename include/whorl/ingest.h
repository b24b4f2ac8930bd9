/* Enrolling files into a gallery. */
#ifndef WHORL_INGEST_H
#define WHORL_INGEST_H

#include "whorl/common.h"
#include "whorl/gallery.h"

WHORL_BEGIN

WHORL_END

#endif
