# The server is part of the commands, whose code for reading probes and flags it shares.
if(WHORL_SERVER)
    pkg_check_modules(MICROHTTPD QUIET IMPORTED_TARGET libmicrohttpd>=0.9.71 libcrypto)
endif()
target_include_directories(whorl-commands PRIVATE apps/server)
if(NOT (WHORL_SERVER AND MICROHTTPD_FOUND))
    message(STATUS "whorl serve is not built")
    target_sources(whorl-commands PRIVATE apps/server/absent.c apps/server/tokens_file.c)
    return()
endif()

file(GLOB server_sources CONFIGURE_DEPENDS apps/server/*.c)
list(FILTER server_sources EXCLUDE REGEX "/absent\\.c$")
file(GLOB served_files CONFIGURE_DEPENDS apps/server/openapi.json apps/server/page/*.html
    apps/server/page/*.css apps/server/page/*.js apps/server/page/*.svg)
set(embedded ${PROJECT_BINARY_DIR}/embedded_files.c)
add_custom_command(OUTPUT ${embedded}
    COMMAND ${CMAKE_COMMAND} "-DFILES=${served_files}" -DOUTPUT=${embedded}
        -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    DEPENDS ${served_files} cmake/Embed.cmake VERBATIM)

find_package(Threads REQUIRED)
set_property(SOURCE apps/cli/commands/doctor_command.c
    APPEND PROPERTY COMPILE_DEFINITIONS WHORL_HAS_SERVER)
set_property(SOURCE apps/server/load.c APPEND PROPERTY COMPILE_DEFINITIONS _GNU_SOURCE) # for POLLRDHUP
target_sources(whorl-commands PRIVATE ${server_sources} ${embedded})
target_link_libraries(whorl-commands PUBLIC PkgConfig::MICROHTTPD Threads::Threads)
