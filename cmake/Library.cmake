find_package(PkgConfig REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS C)
find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
find_package(TIFF REQUIRED)
find_package(ZLIB REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(EXPAT REQUIRED)
find_library(SVM_LIBRARY svm REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(OPENJPEG REQUIRED IMPORTED_TARGET libopenjp2)
pkg_check_modules(KISSFFT REQUIRED IMPORTED_TARGET kissfft-float)
pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)

set(whorl_dependencies
    OpenMP::OpenMP_C JPEG::JPEG PNG::PNG TIFF::TIFF ZLIB::ZLIB SQLite::SQLite3 OpenSSL::Crypto
    EXPAT::EXPAT PkgConfig::JANSSON PkgConfig::KISSFFT PkgConfig::OPENJPEG PkgConfig::UTF8PROC
    PkgConfig::XXHASH ${SVM_LIBRARY} m)

# A file's suffix names the instructions it may use. They are chosen at run time.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
file(GLOB_RECURSE avx2_sources CONFIGURE_DEPENDS src/*_avx2.c)
file(GLOB_RECURSE avx512_sources CONFIGURE_DEPENDS src/*_avx512.c)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    set_source_files_properties(${avx2_sources} PROPERTIES COMPILE_OPTIONS "-mavx2;-mfma;-mf16c;-mpopcnt")
    set_source_files_properties(${avx512_sources} PROPERTIES
        COMPILE_OPTIONS "-mavx512f;-mavx512bw;-mavx512vl")
else()
    list(REMOVE_ITEM sources ${avx2_sources} ${avx512_sources})
endif()

include(cmake/OpenCL.cmake)

add_library(whorl STATIC ${sources} ${cuda_sources})
target_include_directories(whorl PUBLIC include PRIVATE src)
target_compile_definitions(whorl PRIVATE WHORL_VERSION="${PROJECT_VERSION}")
target_link_libraries(whorl PRIVATE ${whorl_dependencies} ${cuda_libraries})

# The assembler includes a file in `source`. Its digest tells the build, and any compiler cache,
# when it changes.
function(embed file source name)
    set(path ${PROJECT_SOURCE_DIR}/${file})
    file(SHA256 ${path} digest)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
    set_source_files_properties(${source} PROPERTIES
        COMPILE_DEFINITIONS "${name}_PATH=\"${path}\";${name}_DIGEST=${digest}")
endfunction()
embed(src/enhance/ridge_net.whnn src/enhance/weights.c WH_RIDGE_NET)
embed(src/report/case_report.css src/report/html.c WH_REPORT_STYLE)
embed(src/liveness/lbptop.cl src/liveness/lbp_source.c WH_LBP_KERNEL)
