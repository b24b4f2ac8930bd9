# Gives whorl_dependencies, as targets for this build, and whorl_link_flags, for those who link the
# installed static library.
find_package(PkgConfig REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS C)

set(modules expat jansson kissfft-float libcrypto libjpeg libopenjp2 libpng libtiff-4 libutf8proc
    libxxhash libzip sqlite3 zlib)
# Only OpenCL's loader is linked; it finds the drivers at run time.
unset(OPENCL_FOUND CACHE)
if(WHORL_OPENCL)
    pkg_check_modules(OPENCL QUIET OpenCL)
endif()
if(OPENCL_FOUND)
    list(APPEND modules OpenCL)
endif()

unset(WEBP_FOUND CACHE)
if(WHORL_WEBP)
    pkg_check_modules(WEBP QUIET libwebpdemux)
endif()
if(WEBP_FOUND)
    list(APPEND modules libwebp libwebpdemux)
endif()
# Ubuntu 22.04's giflib has no file for pkg-config.
find_library(GIF_LIBRARY gif)
if(WHORL_GIF AND GIF_LIBRARY)
    set(GIF_FOUND ON)
    set(gif_link_flag -lgif)
endif()

pkg_check_modules(SYSTEM IMPORTED_TARGET ${modules})
find_library(SVM_LIBRARY svm)
if(NOT (SYSTEM_FOUND AND SVM_LIBRARY))
    message(FATAL_ERROR "A library is missing. On Debian or Ubuntu, install them all with:\n"
        "  apt-get install libexpat1-dev libjansson-dev libjpeg-dev libkissfft-dev libopenjp2-7-dev"
        " libpng-dev libsqlite3-dev libssl-dev libsvm-dev libtiff-dev libutf8proc-dev libxxhash-dev"
        " libzip-dev")
endif()

function(require_version name module least)
    set(found ${SYSTEM_${module}_VERSION})
    if(found VERSION_LESS least)
        unset(SYSTEM_FOUND CACHE) # so that the next run looks again
        message(FATAL_ERROR "Whorl needs ${name} ${least} or later, and found ${found}. Install a "
            "newer one, and name the folder of its ${module}.pc in PKG_CONFIG_PATH.")
    endif()
endfunction()
require_version(SQLite sqlite3 3.37) # for STRICT tables
require_version(libtiff libtiff-4 4.5) # for each file's own error handlers

pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

set(whorl_dependencies PkgConfig::SYSTEM ${SVM_LIBRARY} ${gif_link_flag} OpenMP::OpenMP_C
    ${system_libraries} m)
set(whorl_link_flags ${SYSTEM_LDFLAGS} -lsvm ${gif_link_flag} ${OpenMP_C_LIBRARIES} ${cuda_link_flags} -lm)
