# Installs the manual, with the C API reference, and the sources that it speaks of.
install(DIRECTORY docs examples TYPE DOC)
install(DIRECTORY clients TYPE DOC REGEX "/clients/.*/(bin|obj)$" EXCLUDE)
install(FILES README.md CHANGELOG.md LICENSE NOTICE TYPE DOC)

file(GLOB public_headers CONFIGURE_DEPENDS include/whorl/*.h)
add_custom_command(OUTPUT c-api.md
    COMMAND ${CMAKE_COMMAND} -DHEADERS=${PROJECT_SOURCE_DIR}/include/whorl -DOUTPUT=c-api.md
        -P ${CMAKE_CURRENT_LIST_DIR}/ApiReference.cmake
    DEPENDS ${public_headers} ${CMAKE_CURRENT_LIST_DIR}/ApiReference.cmake)
add_custom_target(api-reference ALL DEPENDS c-api.md)
add_dependencies(programs api-reference)
install(FILES ${PROJECT_BINARY_DIR}/c-api.md DESTINATION ${CMAKE_INSTALL_DOCDIR}/docs/reference)
