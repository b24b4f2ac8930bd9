# The server is linked into the command, which starts it.
if(WHORL_SERVER)
    pkg_check_modules(MICROHTTPD QUIET IMPORTED_TARGET libmicrohttpd>=0.9.71 libcrypto)
endif()
if(NOT (WHORL_SERVER AND MICROHTTPD_FOUND))
    message(STATUS "whorl serve is not built")
    target_sources(whorl-commands PRIVATE apps/server/server_stub.c)
    return()
endif()

file(GLOB_RECURSE server_sources CONFIGURE_DEPENDS apps/server/*.c)
list(FILTER server_sources EXCLUDE REGEX "_stub\\.c$")
file(GLOB_RECURSE served_files CONFIGURE_DEPENDS apps/server/openapi.json apps/server/page/*.html
    apps/server/page/*.css apps/server/page/*.js apps/server/page/*.svg)
embed(whorl-commands embedded_files ${served_files} ROOT ${PROJECT_SOURCE_DIR}/apps/server/page)

find_package(Threads REQUIRED)
set_property(SOURCE apps/cli/commands/doctor_command.c
    APPEND PROPERTY COMPILE_DEFINITIONS WHORL_HAS_SERVER)
target_sources(whorl-commands PRIVATE ${server_sources})
target_link_libraries(whorl-commands PUBLIC PkgConfig::MICROHTTPD Threads::Threads)
