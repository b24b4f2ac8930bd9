/* Decoding by another program, where the only library is under the GPL or links one that is. */
#ifndef WH_FORMATS_IMAGE_CONVERTER_H
#define WH_FORMATS_IMAGE_CONVERTER_H

#include "formats/image/listing.h"
#include "formats/input.h"
#include "os/scratch.h"

typedef struct wh_converter {
    const char *kind;    /* of file, for messages */
    const char *package; /* that has the programs */
    wh_scratch folder;
    char file[WH_PATH_SIZE]; /* a copy, in that folder */
    double deadline;         /* for all runs together */
    bool complained;         /* the last program to run did, though it succeeded */
} wh_converter;

typedef whorl_status wh_conversion(wh_converter *converter, whorl_input *input, whorl_error *error);

/* Copies the file for the programs, calls `convert`, and deletes all that was written. */
whorl_status wh_convert(wh_converter converter, wh_conversion *convert, wh_span file,
                        whorl_input *input, whorl_error *error);

/* `output` is the program's standard output, and is empty after a failure. */
whorl_status wh_converter_run(wh_converter *converter, const char *const *arguments,
                              whorl_bytes *output, whorl_error *error);

/* Runs a program that tells what the file holds. */
whorl_status wh_converter_list(wh_converter *converter, const char *const *arguments,
                               wh_listing_reader *read, wh_listing *listing, whorl_error *error);

/* Applies the limits to an image that is yet to be converted. Its resolution may be 0. */
whorl_status wh_check_announced(const whorl_input *input, whorl_point size, whorl_point ppi,
                                whorl_error *error);

#endif
