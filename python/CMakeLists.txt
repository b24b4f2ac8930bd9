# The package `whorl`. Its extension module is the public C API as cffi wraps it, in the limited
# ABI, so one wheel serves every CPython from 3.10 on.
find_package(Python 3.10 COMPONENTS Interpreter Development.Module)
if(NOT Python_FOUND)
    message(FATAL_ERROR "The Python package needs Python 3.10 or later with its headers. "
        "On Debian or Ubuntu: apt-get install python3-dev")
endif()

set(public ${PROJECT_SOURCE_DIR}/include)
file(GLOB headers CONFIGURE_DEPENDS ${public}/whorl/*.h)
add_custom_command(OUTPUT _native.c
    COMMAND Python::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/wrap.py ${CMAKE_C_COMPILER} ${public} _native.c
    DEPENDS wrap.py ${headers} VERBATIM)

set(package ${CMAKE_CURRENT_BINARY_DIR}/whorl)
Python_add_library(whorl-python MODULE _native.c)
target_link_libraries(whorl-python PRIVATE whorl OpenMP::OpenMP_C)
target_compile_definitions(whorl-python PRIVATE Py_LIMITED_API=0x030A0000)
# The generated code only passes arguments on, and optimising it would take most of its build time.
target_compile_options(whorl-python PRIVATE -w -O0)
target_link_options(whorl-python PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(whorl-python PROPERTIES
    OUTPUT_NAME _native SUFFIX .abi3.so LIBRARY_OUTPUT_DIRECTORY ${package})

if(SKBUILD)
    install(TARGETS whorl-python LIBRARY DESTINATION whorl)
    install(TARGETS whorl-cli RUNTIME DESTINATION _whorl_command)
else()
    # With these links, PYTHONPATH=build/python gives the package as it is in the checkout.
    file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/whorl whorl/*.py)
    file(GLOB old_links ${package}/*.py)
    file(REMOVE ${package}/__init__.py ${old_links})
    file(MAKE_DIRECTORY ${package})
    foreach(name IN LISTS modules)
        file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/whorl/${name} ${package}/${name} SYMBOLIC)
    endforeach()
endif()
