/* Open MPI 5.0's launcher passes on whole lines, and joins the start of one to whatever comes next,
 * even on the other stream. So a message can carry off a candidate. Under that launcher the results
 * wait in memory until it has taken the last message. Under any other, these do nothing. */
#ifndef WH_OS_PROGRAM_STDOUT_BUFFER_H
#define WH_OS_PROGRAM_STDOUT_BUFFER_H

#include "whorl/common.h"

/* Call it before anything is printed. */
whorl_status wh_stdout_buffer_hold(whorl_error *error);

/* Prints what was held. No message may follow. */
whorl_status wh_stdout_buffer_release(whorl_error *error);

#endif
