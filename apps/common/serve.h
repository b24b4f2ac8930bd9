/* The server's entry point, which is all that the command knows of it. */
#ifndef COMMON_SERVE_H
#define COMMON_SERVE_H

#include "common/flags.h"

/* Serves the first operand until SIGTERM or SIGINT, and then finishes the requests in hand. */
whorl_status server_run(const arguments *args, whorl_error *error);

#endif
