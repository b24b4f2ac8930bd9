/* From flags to the library's options, which borrow from the arguments. */
#ifndef COMMON_OPTIONS_H
#define COMMON_OPTIONS_H

#include "common/flags.h"

whorl_read_options read_options(const arguments *args);
whorl_write_options write_options(const arguments *args);
whorl_overrides probe_overrides(const arguments *args);
whorl_extract_options extract_options(const arguments *args);
whorl_enhance_options enhance_options(const arguments *args);
whorl_search_options search_options(const arguments *args, whorl_progress progress);
whorl_resident_options resident_options(const arguments *args, whorl_progress progress);

/* Check the flags before anything is stored. */
whorl_status check_run_flags(const arguments *args, whorl_error *error);
whorl_run_options run_options(const arguments *args, whorl_progress progress);

whorl_status face_options(const arguments *args, whorl_face_options *options, whorl_error *error);

whorl_status check_id_flags(const arguments *args, whorl_error *error);

/* Room for --meta, split into keys and values, and for --full-name and --born. */
typedef struct split_metadata {
    whorl_metadata pairs[MAX_LIST_ITEMS + 2];
    size_t count;
    whorl_date born;
    char keys[MAX_LIST_ITEMS][WHORL_MAX_NAME + 1];
} split_metadata;

/* These borrow from `split` too. Reports and progress are left to the caller. */
whorl_status ingest_options(const arguments *args, split_metadata *split,
                            whorl_ingest_options *options, whorl_error *error);

/* The report on a probe, but for the search's own results. */
whorl_case_report case_report(const arguments *args, const whorl_probe_input *probe);

/* A mark to keep, but for its name. `content` is its file. Check the flags first. */
whorl_status check_latent_flags(const arguments *args, whorl_error *error);
whorl_latent latent_to_keep(const arguments *args, const whorl_probe_input *probe,
                            const whorl_bytes *content);

#define IMAGE_FORMATS "an image format, such as png, tiff or pgm"
#define TEMPLATE_FORMATS "a template format, such as iso, ansi, xyt or json"

/* Refuses a print that is minutiae alone. */
whorl_status check_has_image(const whorl_probe_input *probe, whorl_error *error);

/* By its name, such as "exclusion". */
whorl_status read_conclusion(const char *text, whorl_conclusion *conclusion, whorl_error *error);

#endif
