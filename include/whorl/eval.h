/* Measuring accuracy. */
#ifndef WHORL_EVAL_H
#define WHORL_EVAL_H

#include "whorl/common.h"

WHORL_BEGIN

WHORL_END

#endif
