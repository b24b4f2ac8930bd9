/* A probe's look-up tables for the screen: a panel for each group of up to 32 of its minutiae. */
#ifndef WH_SCREEN_PROBE_TABLES_H
#define WH_SCREEN_PROBE_TABLES_H

#include "match/probe.h"
#include "screen/panel.h"

typedef struct wh_probe_tables {
    wh_panel *panels;
    int count;
} wh_probe_tables;

/* Codes need a probe with embeddings. False if out of memory; free the tables even then. */
bool wh_probe_tables_init(wh_probe_tables *tables, const whorl_probe *probe, wh_screen_basis basis);
void wh_probe_tables_free(wh_probe_tables *tables);

#endif
