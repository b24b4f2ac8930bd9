/* A probe's look-up tables for the screen: a panel for each group of up to 32 of its minutiae. */
#ifndef WH_SCREEN_PROBE_TABLES_H
#define WH_SCREEN_PROBE_TABLES_H

#include "match/probe.h"
#include "screen/kernel.h"

typedef struct wh_probe_tables {
    wh_panel *panels;
    int count;
} wh_probe_tables;

int wh_panel_count(int probe_minutiae);

/* False if out of memory. The caller frees `panels` with wh_aligned_free. */
bool wh_probe_tables_init(wh_probe_tables *panels, const whorl_probe *probe);

#endif
