# The zip for Windows. It holds all that the programs need, beside them.
enable_language(RC)
foreach(target IN ITEMS whorl-cli whorl-shared)
    get_target_property(type ${target} TYPE)
    string(COMPARE EQUAL ${type} EXECUTABLE is_program)
    configure_file(packaging/windows/whorl.rc.in ${target}.rc @ONLY)
    target_sources(${target} PRIVATE ${PROJECT_BINARY_DIR}/${target}.rc)
endforeach()
set_target_properties(whorl-shared PROPERTIES PREFIX "" IMPORT_PREFIX "" IMPORT_SUFFIX .lib)
# Without this, one library's own export would hide all of those that whorl.map lists.
target_link_options(whorl-shared PRIVATE LINKER:--export-all-symbols)

# So that whorl.exe runs where it was built, too.
file(GLOB server_library ${WINDOWS_LIBRARIES}/bin/libmicrohttpd-*.dll)
file(COPY ${server_library} DESTINATION .)
set(cascade opencv4/haarcascades/haarcascade_frontalface_alt2.xml)
configure_file(/usr/share/${cascade} ${cascade} COPYONLY)

set(CMAKE_INSTALL_DOCDIR .)
include(cmake/Documents.cmake)
install(TARGETS whorl-cli whorl-shared RUNTIME DESTINATION . ARCHIVE DESTINATION lib)
install(FILES ${server_library} DESTINATION .)
install(DIRECTORY ${PROJECT_BINARY_DIR}/opencv4 DESTINATION .)
install(DIRECTORY include/whorl DESTINATION include)

install(DIRECTORY ${WINDOWS_LIBRARIES}/licences DESTINATION . PATTERN cmocka.txt EXCLUDE)
install(FILES packaging/windows/licences.txt DESTINATION licences RENAME README.txt)
install(FILES /usr/share/doc/mingw-w64-common/copyright DESTINATION licences RENAME mingw-w64.txt)
install(FILES /usr/share/doc/gcc-mingw-w64-base/copyright DESTINATION licences RENAME gcc.txt)
foreach(licence IN ITEMS LGPL-2.1 LGPL-3)
    install(FILES /usr/share/common-licenses/${licence} DESTINATION licences RENAME ${licence}.txt)
endforeach()

set(CPACK_GENERATOR ZIP)
set(CPACK_SYSTEM_NAME windows-x64)
set(CPACK_STRIP_FILES ON)
include(CPack)
