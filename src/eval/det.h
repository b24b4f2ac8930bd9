/* What a measured error curve and a resampled one share. */
#ifndef WH_EVAL_DET_H
#define WH_EVAL_DET_H

#include "whorl/eval.h"

/* The highest FMR at which a figure is read. */
#define WH_LOOSEST_FMR 0.01

/* Reads the figures off the points, which may end once past both the EER and that FMR. */
void wh_det_summarise(whorl_det *det);

#endif
