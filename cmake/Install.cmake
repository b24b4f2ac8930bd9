# What `cmake --install` puts in place. The installed tree may be moved as a whole.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS whorl-cli)
if(TARGET whorl-mpi)
    install(TARGETS whorl-mpi)
endif()

set_target_properties(whorl-shared PROPERTIES EXPORT_NAME whorl)
set_target_properties(whorl PROPERTIES EXPORT_NAME static)
install(TARGETS whorl-shared whorl EXPORT whorl INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/whorl TYPE INCLUDE)
include(cmake/Documents.cmake)
add_dependencies(programs whorl-shared)

set(cmake_folder ${CMAKE_INSTALL_LIBDIR}/cmake/whorl)
write_basic_package_version_file(whorl-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT whorl NAMESPACE whorl:: FILE whorl-config.cmake DESTINATION ${cmake_folder})
install(FILES ${PROJECT_BINARY_DIR}/whorl-config-version.cmake DESTINATION ${cmake_folder})

file(RELATIVE_PATH prefix_from_pc ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
file(RELATIVE_PATH relative_includedir ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
file(RELATIVE_PATH relative_libdir ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_LIBDIR})
string(REGEX REPLACE "/$" "" prefix_from_pc ${prefix_from_pc})
list(JOIN whorl_link_flags " " private_flags)
configure_file(cmake/whorl.pc.in whorl.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/whorl.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# The man page and the completion are written from the tables that give the help.
if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
    file(GLOB manual_sources CONFIGURE_DEPENDS apps/manual/*.c)
    add_executable(write-manual ${manual_sources})
    target_link_libraries(write-manual PRIVATE whorl-commands)
    add_custom_command(OUTPUT whorl.1 whorl.bash COMMAND write-manual whorl.1 whorl.bash
        DEPENDS write-manual)
    add_custom_target(manual ALL DEPENDS whorl.1 whorl.bash)
    add_dependencies(programs manual)
    install(FILES ${PROJECT_BINARY_DIR}/whorl.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
    install(FILES ${PROJECT_BINARY_DIR}/whorl.bash RENAME whorl
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endif()
