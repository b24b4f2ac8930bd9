/* Stands in for the server in a build without libmicrohttpd. */
#include "common/failure.h"
#include "common/serve.h"

whorl_status server_run(const arguments *args, whorl_error *error)
{
    (void)args;
    return fail(error, WHORL_ERR_IO,
                "this build has no server; install libmicrohttpd-dev and run make again");
}
