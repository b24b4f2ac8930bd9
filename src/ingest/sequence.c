#include "ingest/sequence.h"

#include "template/position.h"
#include "whorl/match.h"

enum {
    HAND = WHORL_FINGERS / 2
};

static const double SURE_FMR = 1e-7;  /* a card makes a hundred comparisons */
static const double CLEAR_LEAD = 1.5; /* over the score of the finger's own plain print */

typedef struct finding {
    whorl_record_print *rolled; /* NULL if the record has none at this position */
    whorl_record_print *plain;  /* that it surely matches; or NULL */
    int plain_position;         /* as that was found */
} finding;

static bool is_plain(const whorl_record_print *print)
{
    return (print->impression == WH_LIVE_PLAIN || print->impression == WH_INKED_PLAIN) &&
           print->position <= WHORL_FINGERS;
}

static bool is_rolled(const whorl_record_print *print)
{
    return (print->impression == WH_LIVE_ROLLED || print->impression == WH_INKED_ROLLED) &&
           print->position >= 1 && print->position <= WHORL_FINGERS;
}

static whorl_status find_plain(wh_job *job, finding *found, whorl_error *error)
{
    whorl_probe *probe;
    WH_TRY(whorl_probe_create(found->rolled->features, NULL, &probe, error));
    whorl_status status = WHORL_OK;
    double best = 0;
    for (whorl_record_print *plain = job->prints;
         plain < job->prints + job->print_count && status == WHORL_OK; plain++) {
        whorl_match *match = NULL;
        if (is_plain(plain))
            status = whorl_compare(probe, plain->features, &match, error);
        const bool is_own = plain->position == found->rolled->position;
        if (match && match->score * (is_own ? CLEAR_LEAD : 1) > best) {
            best = match->score * (is_own ? CLEAR_LEAD : 1);
            found->plain = match->fmr <= SURE_FMR ? plain : NULL;
            found->plain_position = found->plain ? plain->position : WHORL_POSITION_UNKNOWN;
        }
        whorl_match_free(match);
    }
    whorl_probe_free(probe);
    return status;
}

static bool is_misplaced(const finding *found)
{
    return found->plain_position && found->plain_position != found->rolled->position;
}

/* Several prints are their opposites on the other hand, and no finger says otherwise. */
static bool are_hands_swapped(const finding *findings)
{
    int opposites = 0;
    for (int i = 0; i < WHORL_FINGERS; i++) {
        const int shown = findings[i].plain_position;
        const bool opposite = shown == (i + HAND) % WHORL_FINGERS + 1;
        if (shown && !opposite && i % HAND)
            return false;
        opposites += opposite;
    }
    return opposites > 2;
}

/* Another rolled print has turned out to be this finger. */
static bool is_taken(const finding *findings, int position)
{
    bool taken = false;
    for (int i = 0; i < WHORL_FINGERS; i++)
        taken |= findings[i].plain_position == position;
    return taken;
}

static void report(wh_job *job, const finding *findings)
{
    const bool swapped = are_hands_swapped(findings);
    if (swapped)
        wh_job_note(job, "the hands are swapped: the rolled prints of each match the plain prints "
                         "of the other");
    for (const finding *found = findings; found < findings + WHORL_FINGERS; found++) {
        if (!found->rolled)
            continue;
        const int position = found->rolled->position;
        const bool doubtful = is_misplaced(found) ||
                              (!found->plain_position && (swapped || is_taken(findings, position)));
        const bool on_paper = found->rolled->cut.is_cut;
        if (is_misplaced(found))
            wh_job_note(job,
                        "out of sequence, or swapped: the rolled print at position %d (%s) matches "
                        "the plain print at %d (%s)%s",
                        position, wh_position_name(position), found->plain_position,
                        wh_position_name(found->plain_position),
                        on_paper ? ", and is stored with unknown position" : "");
        if (on_paper && doubtful)
            found->rolled->position = WHORL_POSITION_UNKNOWN;
    }
}

/* Only on a card that is in order, or the same mistake would hide both prints of a finger. */
static void place_plain_prints(const finding *findings)
{
    for (int i = 0; i < WHORL_FINGERS; i++)
        if (findings[i].rolled && findings[i].rolled->position != i + 1)
            return;
    for (int i = 0; i < WHORL_FINGERS; i++)
        if (findings[i].plain && findings[i].plain->cut.is_cut && !findings[i].plain->position)
            findings[i].plain->position = i + 1;
}

whorl_status wh_check_sequence(wh_job *job, whorl_error *error)
{
    finding findings[WHORL_FINGERS] = {0};
    bool any_plain = false;
    for (whorl_record_print *print = job->prints; print < job->prints + job->print_count; print++) {
        any_plain |= is_plain(print);
        if (is_rolled(print) && !findings[print->position - 1].rolled)
            findings[print->position - 1].rolled = print;
    }
    for (int i = 0; any_plain && i < WHORL_FINGERS; i++)
        if (findings[i].rolled)
            WH_TRY(find_plain(job, &findings[i], error));
    report(job, findings);
    place_plain_prints(findings);
    return WHORL_OK;
}
