/* A file of probes once it is read, and the extracting of its prints by a crew. */
#ifndef CLI_LOADED_H
#define CLI_LOADED_H

#include "input/crew.h"
#include "input/followed.h"

typedef struct loaded_print {
    whorl_template *features;
    bool ppi_assumed;
    whorl_resolution resolution;
    whorl_steering steering;
    phrases facts;
    whorl_error failure;
} loaded_print;

typedef struct loaded_file {
    const whorl_file *file;
    markup_use use;
    whorl_sha256 sha256;
    phrases id_field;      /* see read_id_field */
    whorl_input *input;    /* kept only for pictures and reports, since images are large */
    whorl_bytes delivered; /* empty without a crew */
    loaded_print *prints;
    size_t print_count;
    json_t *notes, *markup_notes;
    whorl_error failure;
} loaded_file;

/* Fills one of `prints` from `input`. */
void extract_print(loaded_file *loaded, size_t number, const arguments *args,
                   const whorl_extract_options *options);

/* Has the crew extract the files, and leaves what it made of each in `delivered`. */
whorl_status send_probes_out(loaded_file *batch, size_t count, crew *others, whorl_error *error);

/* Fills the first of `prints` from `delivered`, and returns how many. The leader does the rest
 * itself, and so has its own words for whatever is wrong with them. */
size_t take_delivery(loaded_file *loaded);

/* One file of send_probes_out, on any member and thread. */
whorl_status probe_errand(const whorl_bytes *task, const arguments *args, whorl_bytes *result,
                          whorl_error *error);

#endif
