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
set(embedded ${PROJECT_BINARY_DIR}/embedded_files.c)
add_custom_command(OUTPUT ${embedded}
    COMMAND ${CMAKE_COMMAND} "-DFILES=${served_files}" -DOUTPUT=${embedded}
        -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    DEPENDS ${served_files} cmake/Embed.cmake VERBATIM)

find_package(Threads REQUIRED)
set_property(SOURCE apps/cli/commands/doctor_command.c
    APPEND PROPERTY COMPILE_DEFINITIONS WHORL_HAS_SERVER)
set_property(SOURCE apps/server/http/limits.c
    APPEND PROPERTY COMPILE_DEFINITIONS _GNU_SOURCE) # for POLLRDHUP
target_sources(whorl-commands PRIVATE ${server_sources} ${embedded})
target_link_libraries(whorl-commands PUBLIC PkgConfig::MICROHTTPD Threads::Threads)
