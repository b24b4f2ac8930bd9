/* From the text of a manifest's cell to its value. Errors quote the text and say what is wanted. */
#ifndef WH_INGEST_CELL_VALUES_H
#define WH_INGEST_CELL_VALUES_H

#include "whorl/ingest.h"

whorl_status wh_read_position(const char *text, int *position, whorl_error *error);
whorl_status wh_read_impression(const char *text, int *impression, whorl_error *error);
whorl_status wh_read_resolution(const char *text, whorl_ingest_options *options,
                                whorl_error *error);
whorl_status wh_read_size(const char *text, whorl_read_options *read, whorl_error *error);
whorl_status wh_read_if_taken(const char *text, whorl_if_taken *if_taken, whorl_error *error);
whorl_status wh_read_no_images(const char *text, bool *no_images, whorl_error *error);

/* Refuses what a spreadsheet leaves of a long number, such as 1.23457E+11. */
whorl_status wh_check_not_rounded(const char *id, whorl_error *error);

/* Such as 2.018. */
bool wh_is_field_tag(const char *text);

#endif
