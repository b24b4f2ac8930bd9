#ifndef WH_EVAL_WILSON_H
#define WH_EVAL_WILSON_H

#include "whorl/eval.h"

/* whorl_wilson for counts that need not be whole. */
whorl_interval wh_wilson(double events, double tries);

#endif
