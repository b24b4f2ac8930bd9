/* The sections of a case report. */
#ifndef WH_REPORT_CASE_REPORT_H
#define WH_REPORT_CASE_REPORT_H

#include "report/html.h"
#include "report/plate.h"

typedef struct wh_dossier {
    whorl_gallery *gallery;
    const whorl_case_report *search;
    wh_writer *out;

    const whorl_candidate *chosen; /* NULL without candidates, and then so is all that follows */
    size_t rank;
    whorl_template *features;
    whorl_image *image;    /* or NULL */
    bool image_unreadable; /* it was kept, but its file is gone or damaged */
} wh_dossier;

/* case_facts.c */
void wh_case_latent(const wh_dossier *dossier);
whorl_status wh_case_candidate(const wh_dossier *dossier, whorl_error *error);
void wh_case_markup(const wh_dossier *dossier);
whorl_status wh_case_settings(const wh_dossier *dossier, whorl_error *error);

/* case_tables.c */
void wh_case_candidates(const wh_dossier *dossier);
void wh_case_pairs(const wh_dossier *dossier);

/* case_decisions.c: the decision in force on the chosen candidate, and all those on the latent. */
whorl_status wh_case_standing(const wh_dossier *dossier, whorl_error *error);
whorl_status wh_case_decisions(const wh_dossier *dossier, whorl_error *error);

#endif
