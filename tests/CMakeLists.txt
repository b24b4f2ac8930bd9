pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c support/${port}/*.c)
add_library(test-support STATIC ${support_sources})
target_include_directories(test-support PUBLIC .)
target_compile_definitions(test-support PRIVATE DEFAULT_DATA="${PROJECT_SOURCE_DIR}/../shared/data")
target_compile_definitions(test-support PUBLIC TESTS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(test-support PUBLIC whorl-internals PkgConfig::CMOCKA)
if(WIN32)
    target_compile_definitions(test-support PUBLIC _USE_MATH_DEFINES)
    target_compile_options(test-support PUBLIC -Wno-format) # it takes cmocka's printf for Microsoft's
    # Some tests put their own function in the place of a library's.
    target_link_options(test-support INTERFACE -s LINKER:--allow-multiple-definition)
endif()

# tests/match/test_spline.c becomes the program and the test match-spline.
file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.c)
list(FILTER test_sources EXCLUDE REGEX "/${other_port}/")
foreach(source IN LISTS test_sources)
    string(REGEX REPLACE "([^/]*).*/test_(.*)\\.c" "\\1-\\2" name ${source})
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE test-support)
    add_test(NAME ${name} COMMAND ${name})
endforeach()

# The linker sends this test's calls of the CUDA runtime to its mock.
if(cuda_sources)
    foreach(call DriverGetVersion GetDeviceCount DeviceGetAttribute GetDeviceProperties GetDeviceProperties_v2 FuncGetAttributes MemGetInfo)
        target_link_options(gpu-cuda PRIVATE LINKER:--wrap=cuda${call})
    endforeach()
    target_include_directories(gpu-cuda SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
endif()
