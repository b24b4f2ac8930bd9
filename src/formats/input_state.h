/* The inside of a whorl_input, for input.c, read.c and embedded.c alone. */
#ifndef WH_FORMATS_INPUT_STATE_H
#define WH_FORMATS_INPUT_STATE_H

#include "formats/input.h"

enum {
    WH_NOTE_SIZE = 240
};

struct whorl_input {
    const wh_format *format;
    whorl_read_options options; /* its pointers only while reading */
    bool keeps_originals;
    bool as_stored;      /* orientation tags are ignored */
    wh_size_limit limit; /* these two only while reading */
    wh_gpu_runner gpu;
    size_t pixels;
    size_t count, plain_greys;
    whorl_print *prints;
    wh_fields fields;
    whorl_bytes file;       /* a copy, for the prints that are written back into it */
    whorl_input *originals; /* the same prints in their colour and depth; or NULL */
    size_t note_count;
    char notes[WHORL_MAX_NOTES][WH_NOTE_SIZE];
};

/* Reads a file in the way that is set in `empty`, which holds no prints. */
whorl_status wh_read_into(whorl_input empty, wh_span file, whorl_input **input, whorl_error *error);

#endif
