cmake_minimum_required(VERSION 3.22)
project(whorl VERSION 1.0.0 DESCRIPTION "Latent fingerprint search and enhancement, and face liveness"
    LANGUAGES C)

option(WHORL_CUDA "Build the CUDA kernels if nvcc is found" ON)
option(WHORL_OPENCL "Build the OpenCL kernel of LBP-TOP if the loader is found" ON)
option(WHORL_MPI "Build whorl-mpi if MPI is found" ON)
option(WHORL_SERVER "Build whorl serve if libmicrohttpd is found" ON)
option(WHORL_PYTHON "Build the Python package in place; needs cffi" OFF)
option(WHORL_TESTS "Build the unit tests" OFF)
option(WHORL_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(WHORL_TSAN "Build with ThreadSanitizer; needs Clang and its OpenMP" OFF)
option(WHORL_FUZZ "Build the fuzzer, with the sanitizers; needs Clang" OFF)
option(WHORL_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(cmake/Compiler.cmake)
include(cmake/Cuda.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)
include(cmake/Library.cmake)

# The commands are shared by whorl and whorl-mpi.
file(GLOB common_sources CONFIGURE_DEPENDS apps/common/*.c)
file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS apps/cli/*.c)
list(FILTER cli_sources EXCLUDE REGEX "/main\\.c$")
add_library(whorl-commands OBJECT ${common_sources} ${cli_sources})
target_include_directories(whorl-commands PUBLIC apps src)
target_link_libraries(whorl-commands PUBLIC whorl PkgConfig::JANSSON OpenMP::OpenMP_C)
include(cmake/Server.cmake)

add_executable(whorl-cli apps/cli/main.c)
target_link_libraries(whorl-cli PRIVATE whorl-commands)
set_target_properties(whorl-cli PROPERTIES OUTPUT_NAME whorl)
add_custom_target(programs DEPENDS whorl-cli)
include(cmake/Mpi.cmake)
if(SKBUILD OR WHORL_PYTHON)
    add_subdirectory(python)
endif()

if(PROJECT_IS_TOP_LEVEL AND NOT SKBUILD)
    include(cmake/Install.cmake)
    include(cmake/Package.cmake)
endif()

# Benchmarks, training tools and tests may reach inside the library; the programs above, only src/os/.
add_library(whorl-internals INTERFACE)
target_include_directories(whorl-internals INTERFACE src)
target_link_libraries(whorl-internals INTERFACE whorl ${whorl_dependencies})

# bench/search.c becomes the program bench-search.
file(GLOB tool_sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} bench/*.c train/*.c)
foreach(source IN LISTS tool_sources)
    string(REGEX REPLACE "(.*)/(.*)\\.c" "\\1-\\2" name ${source})
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE whorl-internals)
    set_target_properties(${name} PROPERTIES EXCLUDE_FROM_ALL $<NOT:$<BOOL:${WHORL_TESTS}>>)
endforeach()
if(cuda_sources)
    target_sources(bench-filter PRIVATE bench/filter_cuda.cu)
    target_sources(bench-search PRIVATE bench/ceilings.cu)
endif()

if(WHORL_TESTS)
    add_library(examples OBJECT examples/search.c)
    target_link_libraries(examples PRIVATE whorl)
endif()

if(WHORL_FUZZ)
    add_executable(fuzz tests/fuzz/fuzz.c ${common_sources} apps/server/routes/markup_json.c
        apps/server/http/form.c apps/server/http/mime.c apps/server/http/multipart.c)
    target_include_directories(fuzz PRIVATE apps)
    target_link_libraries(fuzz PRIVATE whorl-internals PkgConfig::MICROHTTPD)
    target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
endif()

if(WHORL_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
