/* `search --together`: all the probes at once, for one list of people. */
#ifndef CLI_TOGETHER_H
#define CLI_TOGETHER_H

#include "cli/commands/search/results.h"

whorl_status search_together(search_run *search, whorl_error *error);

#endif
