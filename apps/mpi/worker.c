#include <stdlib.h>

#include "cli/commands/search/session.h"
#include "common/options.h"
#include "mpi/protocol.h"
#include "mpi/roles.h"
#include "mpi/transport.h"

static whorl_status receive_probe(whorl_probe_input *received, whorl_error *error)
{
    probe_header header;
    transport_broadcast(&header, sizeof header);
    uint8_t *encoded = transport_allocate(header.size, 1);
    transport_broadcast(encoded, header.size);
    *received = (whorl_probe_input){.steering = header.steering, .position = header.position};
    const whorl_status status =
        whorl_template_decode(encoded, header.size, &received->features, error);
    free(encoded);
    return status;
}

/* Every rank gets the lists, and only the root has a use for them. */
static whorl_status search(const search_session *session, message next, whorl_error *error)
{
    whorl_probe_input *received = transport_allocate(next.count, sizeof *received);
    const whorl_probe_input **probes = transport_allocate(next.count, sizeof(whorl_probe_input *));
    whorl_candidates **lists = transport_allocate(next.count, sizeof(whorl_candidates *));
    whorl_fused_list *people = NULL;
    whorl_status status = WHORL_OK;
    for (size_t i = 0; i < next.count && status == WHORL_OK; i++) {
        status = receive_probe(&received[i], error);
        probes[i] = &received[i];
    }
    const whorl_search_options options = search_options(session->args, (whorl_progress){0});
    if (status == WHORL_OK && next.kind == MESSAGE_SEARCH_TOGETHER)
        status = whorl_search_probes_together(session->searcher, probes, next.count, &options, NULL,
                                              &people, error);
    else if (status == WHORL_OK)
        status = whorl_search_probes(session->searcher, probes, next.count, &options, NULL, lists,
                                     error);
    for (size_t i = 0; i < next.count; i++) {
        whorl_candidates_free(lists[i]);
        whorl_probe_input_free(&received[i]);
    }
    whorl_fused_list_free(people);
    free(lists);
    free(probes);
    free(received);
    return status;
}

int run_worker(rank_state *state)
{
    const whorl_cluster cluster = transport_cluster();
    search_session session = {0};
    message next;
    while (transport_broadcast(&next, sizeof next), next.kind != MESSAGE_STOP) {
        whorl_error error;
        whorl_status status = WHORL_OK;
        if (next.kind == MESSAGE_OPEN)
            status = session_join(&session, &state->args, &cluster, &error);
        else if (next.kind == MESSAGE_TASKS)
            tasks_serve(state, next.count);
        else
            status = search(&session, next, &error);
        if (status != WHORL_OK)
            transport_abandon(&error);
    }
    session_close(&session);
    return EXIT_DONE;
}
