# Only the loader is linked; it finds the drivers at run time.
if(WHORL_OPENCL)
    pkg_check_modules(OPENCL IMPORTED_TARGET OpenCL)
endif()
if(WHORL_OPENCL AND OPENCL_FOUND)
    list(APPEND whorl_dependencies PkgConfig::OPENCL)
    set_property(SOURCE src/base/device.c src/liveness/lbptop.c APPEND PROPERTY
        COMPILE_DEFINITIONS WHORL_HAS_OPENCL)
else()
    list(FILTER sources EXCLUDE REGEX "_opencl\\.c$")
endif()
