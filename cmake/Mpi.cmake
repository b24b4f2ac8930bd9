if(WHORL_MPI)
    find_package(MPI 3.0 QUIET COMPONENTS C)
endif()
if(WHORL_MPI AND MPI_C_FOUND)
    file(GLOB mpi_sources CONFIGURE_DEPENDS apps/mpi/*.c)
    add_executable(whorl-mpi ${mpi_sources})
    target_compile_definitions(whorl-mpi PRIVATE _GNU_SOURCE) # for sched_getaffinity, memfd_create
    target_link_libraries(whorl-mpi PRIVATE whorl-commands MPI::MPI_C)
    add_dependencies(programs whorl-mpi)
else()
    message(STATUS "whorl-mpi is not built")
    file(REMOVE ${PROJECT_BINARY_DIR}/whorl-mpi) # an earlier build's would go stale
endif()
