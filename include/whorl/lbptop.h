/* LBP-TOP: histograms of local binary patterns on the XY, XT and YT planes of a grey clip.
 * docs/guide/integrator/lbptop.md gives the conventions. Every device gives the same counts. */
#ifndef WHORL_LBPTOP_H
#define WHORL_LBPTOP_H

#include "whorl/common.h"

WHORL_BEGIN

#define WHORL_LBP_MAX_RADIUS 4
#define WHORL_LBP_MAX_POINTS 24
#define WHORL_LBP_MAX_SIDE 32768
#define WHORL_LBP_MAX_TIME_BORDER 256

/* A time border that leaves no frame out. Only the XY plane can do without one. */
#define WHORL_LBP_EVERY_FRAME (-1)

typedef enum whorl_lbp_plane {
    WHORL_LBP_XY,
    WHORL_LBP_XT,
    WHORL_LBP_YT,
    WHORL_LBP_PLANES,
} whorl_lbp_plane;

typedef enum whorl_lbp_sampling {
    WHORL_LBP_BILINEAR = 0,
    WHORL_LBP_NEAREST,
} whorl_lbp_sampling;

/* How a code of P bits finds its bin. A uniform code has at most two changes around its circle. */
typedef enum whorl_lbp_codes {
    WHORL_LBP_PLAIN = 0, /* 2^P bins */
    WHORL_LBP_UNIFORM,   /* P(P-1)+3 bins: all the others, then the uniform codes, ascending */
    WHORL_LBP_ROTATION_INVARIANT, /* P+2 bins: uniform codes by their ones, then all the others */
    WHORL_LBP_TABLE,              /* as the options' table says */
} whorl_lbp_codes;

typedef struct whorl_lbp_table {
    uint32_t *bin_of; /* for each code; below 2^WHORL_LBP_MAX_POINTS */
    size_t code_count;
} whorl_lbp_table;

/* Reads a text file of lines "code bin", or of the bins alone in the order of their codes. */
whorl_status whorl_lbp_table_read(const char *path, whorl_lbp_table *table, whorl_error *error);

/* For a table that was read. It is left empty. */
void whorl_lbp_table_free(whorl_lbp_table *table);

typedef struct whorl_lbptop_options {
    int radius_x, radius_y, radius_t; /* 1 by default */
    int points[WHORL_LBP_PLANES];     /* 4, 8, 16 or 24; 8 by default */
    int border;      /* pixels at each edge that are no centres; the larger of the two radii */
    int time_border; /* frames at each end that hold no centres; radius_t by default */
    whorl_lbp_sampling sampling;
    whorl_lbp_codes codes;
    whorl_lbp_table table; /* copied */
    unsigned planes;       /* a set of 1 << plane, all by default; it does not move the centres */
    whorl_device device;   /* the CPU unless OpenCL is asked for */
    int threads;           /* every core by default; small frames take one */
    WHORL_SPARE;
} whorl_lbptop_options;

/* Counts the codes of a clip that it is given frame by frame, in memory that does not grow.
 * One thread at a time may use it. */
typedef struct whorl_lbptop whorl_lbptop;

/* WHORL_ERR_ARGUMENT if the options suit no clip, and WHORL_ERR_DEVICE if they ask for CUDA. */
whorl_status whorl_lbptop_check(const whorl_lbptop_options *options, whorl_error *error);

/* WHORL_ERR_POOR if the border leaves nothing of such frames. */
whorl_status whorl_lbptop_create(int width, int height, const whorl_lbptop_options *options,
                                 whorl_lbptop **lbptop, whorl_error *error);
void whorl_lbptop_free(whorl_lbptop *lbptop);

/* Copies the next frame, whose rows start `stride` bytes apart. */
whorl_status whorl_lbptop_add(whorl_lbptop *lbptop, const uint8_t *pixels, size_t stride,
                              whorl_error *error);

/* Forgets the clip, to start on another of the same size. It allocates nothing. */
void whorl_lbptop_reset(whorl_lbptop *lbptop);

/* 0 for a plane that was not asked for. */
size_t whorl_lbptop_bins(const whorl_lbptop *lbptop, whorl_lbp_plane plane);

/* What the counts of each plane add up to so far. */
uint64_t whorl_lbptop_centres(const whorl_lbptop *lbptop);

/* Fills whorl_lbptop_bins() values for the frames so far; more may follow. WHORL_ERR_POOR while
 * they are too few to hold a centre. */
whorl_status whorl_lbptop_counts(whorl_lbptop *lbptop, whorl_lbp_plane plane, uint64_t *counts,
                                 whorl_error *error);

/* The same, normalised to add up to 1. */
whorl_status whorl_lbptop_histogram(whorl_lbptop *lbptop, whorl_lbp_plane plane, double *shares,
                                    whorl_error *error);

WHORL_END

#endif
