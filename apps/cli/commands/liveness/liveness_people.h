/* Who is in each clip. */
#ifndef CLI_LIVENESS_PEOPLE_H
#define CLI_LIVENESS_PEOPLE_H

#include "cli/commands/liveness/liveness_clips.h"

/* Names the people, and says by which rule, whose name it leaves in `rule`. A clip that the rule
 * does not cover is skipped and leaves the list. */
whorl_status people_assign(clip_list *clips, const arguments *args, output *out, const char **rule,
                           whorl_error *error);

#endif
