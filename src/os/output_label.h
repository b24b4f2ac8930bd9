/* Recognising Whorl's own outputs, whatever their format. Each is labelled with a hash of its
 * content, so one that another program has changed since no longer counts. */
#ifndef WH_OS_OUTPUT_LABEL_H
#define WH_OS_OUTPUT_LABEL_H

#include "os/file.h"

/* Labels the file `written`, which has or will have the name `path`. It does what it can. */
void wh_label_output(const char *written, const char *path, const wh_span *parts,
                     size_t part_count);

bool wh_is_own_output(const char *path, wh_span content);

#endif
