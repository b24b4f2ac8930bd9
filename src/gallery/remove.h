/* What a removal takes. */
#ifndef WH_GALLERY_REMOVE_H
#define WH_GALLERY_REMOVE_H

#include "gallery/gallery.h"

/* The issued reports that show a print of record ?2, of the person whose id is ?1. */
#define WH_REPORTS_OF_RECORD                                                                       \
    "SELECT report FROM report_subjects JOIN reports ON report = reports.number"                   \
    " WHERE report_subjects.id = ?1 AND EXISTS (SELECT 1 FROM exhibits"                            \
    " JOIN images ON exhibit = exhibits.number JOIN marks ON image = images.number"                \
    " JOIN decisions ON decisions.mark = marks.number JOIN prints ON print = prints.number"        \
    " WHERE exhibits.case_number = reports.case_number AND record = ?2 AND time <= issued)"

/* In a transaction. It deletes nothing. */
whorl_status wh_count_removal(const whorl_gallery *gallery, const char *id, int64_t record,
                              int64_t *person, whorl_removal *removal, whorl_error *error);

#endif
