/* whorl_lbp_table_read for a file in memory. */
#ifndef WH_LIVENESS_LBPTOP_TABLE_H
#define WH_LIVENESS_LBPTOP_TABLE_H

#include "os/file.h"
#include "whorl/lbptop.h"

whorl_status wh_lbp_table_decode(wh_span file, whorl_lbp_table *table, whorl_error *error);

#endif
