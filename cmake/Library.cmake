# A file's suffix names the instructions it may use. They are chosen at run time.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
file(GLOB_RECURSE avx2_sources CONFIGURE_DEPENDS src/*_avx2.c)
file(GLOB_RECURSE avx512_sources CONFIGURE_DEPENDS src/*_avx512.c)
file(GLOB_RECURSE vnni_sources CONFIGURE_DEPENDS src/*_vnni.c)
file(GLOB_RECURSE dotprod_sources CONFIGURE_DEPENDS src/*_dotprod.c)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64|ARM64)$")
    set_source_files_properties(${dotprod_sources} PROPERTIES COMPILE_OPTIONS "-march=armv8.2-a+dotprod")
else()
    list(FILTER sources EXCLUDE REGEX "_(neon|dotprod)\\.c$")
endif()
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    set_source_files_properties(${avx2_sources} PROPERTIES COMPILE_OPTIONS "-mavx2;-mfma;-mf16c;-mpopcnt")
    set_source_files_properties(${avx512_sources} PROPERTIES
        COMPILE_OPTIONS "-mavx512f;-mavx512bw;-mavx512vl")
    set_source_files_properties(${vnni_sources} PROPERTIES
        COMPILE_OPTIONS "-mavx512f;-mavx512bw;-mavx512vl;-mavx512vnni")
else()
    list(REMOVE_ITEM sources ${avx2_sources} ${avx512_sources} ${vnni_sources})
endif()

if(cuda_sources)
    list(FILTER sources EXCLUDE REGEX "/cuda_stub\\.c$")
else()
    list(FILTER sources EXCLUDE REGEX "/match/cuda/pipeline\\.c$")
endif()
if(OPENCL_FOUND)
    set_property(SOURCE src/gpu/device.c src/liveness/lbptop/lbptop.c src/survey/survey.c APPEND PROPERTY
        COMPILE_DEFINITIONS WHORL_HAS_OPENCL)
else()
    list(FILTER sources EXCLUDE REGEX "_opencl\\.c$")
endif()
foreach(format IN ITEMS WEBP GIF)
    string(TOLOWER ${format} name)
    if(${format}_FOUND)
        set_property(SOURCE src/formats/format.c APPEND PROPERTY COMPILE_DEFINITIONS WHORL_HAS_${format})
    else()
        list(FILTER sources EXCLUDE REGEX "/formats/image/${name}\\.c$")
    endif()
endforeach()

# Outside src/os/ the C library shows only ISO C, so that a call to the system does not compile.
function(hide_the_system)
    list(FILTER ARGN EXCLUDE REGEX "/src/os/")
    set_property(SOURCE ${ARGN} APPEND PROPERTY
        COMPILE_OPTIONS -U_XOPEN_SOURCE -U_DEFAULT_SOURCE -U_REENTRANT)
endfunction()

list(FILTER sources EXCLUDE REGEX "/src/os/(program|${other_port})/")
hide_the_system(${sources})

add_library(whorl STATIC ${sources} ${cuda_sources})
add_library(whorl::static ALIAS whorl)
target_include_directories(whorl PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE src)
target_compile_definitions(whorl PRIVATE WHORL_VERSION="${PROJECT_VERSION}")
target_link_libraries(whorl PRIVATE
    "$<BUILD_INTERFACE:${whorl_dependencies};${cuda_libraries}>" "$<INSTALL_INTERFACE:${whorl_link_flags}>")

# The same objects as a shared library, whose major version rises only if old programs would break.
set(exports ${PROJECT_SOURCE_DIR}/cmake/whorl.map)
add_library(whorl-shared SHARED $<TARGET_OBJECTS:whorl>)
add_library(whorl::whorl ALIAS whorl-shared)
target_include_directories(whorl-shared INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(whorl-shared PRIVATE ${whorl_dependencies} ${cuda_libraries})
target_link_options(whorl-shared PRIVATE LINKER:--version-script=${exports})
set_target_properties(whorl-shared PROPERTIES OUTPUT_NAME whorl LINKER_LANGUAGE C LINK_DEPENDS ${exports}
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

embed(whorl wh_ridge_net_file src/enhance/learned/ridge_net.whnn)
embed(whorl wh_report_style_file src/report/report.css)
embed(whorl wh_embedding_net_file src/embed/embedding_net.whnn)
embed(whorl wh_lbp_kernel_file src/liveness/lbptop/lbptop.cl)
