/* A resident gallery under test. Every case runs on the CPU and, if there is a GPU, on that. A
 * fresh index on the CPU is right. */
#ifndef SUPPORT_RESIDENTS_H
#define SUPPORT_RESIDENTS_H

#include "support/galleries.h"

enum {
    MINUTIAE = 34,
    STRONG = 30, /* minutiae of a mark */
    FIRST_EMBEDDED = 25,
    EMBEDDED_FINGERS = 15,
};

typedef struct fixture {
    void *folder;
    test_path path;
    whorl_resident_options options;
    whorl_gallery *gallery;
    whorl_resident *resident;
} fixture;

int set_up_resident(void **state);
int tear_down_resident(void **state);

extern whorl_resident_options on_cpu, on_cuda, streamed;

/* clang-format off */
#define ON(name, function, options) \
    {#function " " name, function, set_up_resident, tear_down_resident, &(options)}
#define EVERYWHERE(function) \
    ON("on the CPU", function, on_cpu), ON("on CUDA", function, on_cuda), \
    ON("streamed", function, streamed)
/* clang-format on */

/* Skips the test if its device is absent. */
fixture *begin(void **state);

void open_resident(fixture *on);
whorl_resident_info describe(const fixture *on);
void await_loads(const fixture *on, uint64_t loads);

whorl_template *print_of(uint64_t finger);
void enrol(const fixture *on, whorl_record record, uint64_t finger, int position,
           whorl_if_taken if_taken);
whorl_probe *mark_of(uint64_t finger, int minutiae);

/* The outcome of a search as text, to be compared. With several queries they are searched together.
 * Any thread may ask the resident, which gives "failed" after an error. */
test_path ask_resident(const fixture *on, const whorl_query *queries, size_t count,
                       const whorl_search_options *options);
test_path ask_index(const whorl_index *index, const whorl_query *queries, size_t count,
                    const whorl_search_options *options);
test_path ask_afresh(const fixture *on, const whorl_query *queries, size_t count,
                     const whorl_search_options *options);

/* These assert that the resident and a fresh index agree. */
test_path compare(const fixture *on, const whorl_query *queries, size_t count,
                  whorl_search_options options);
bool finds(const fixture *on, uint64_t finger, const char *id);

#endif
