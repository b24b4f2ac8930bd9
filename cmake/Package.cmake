# `cpack` makes one Debian package of everything that is installed.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Whorl maintainers")
set(CPACK_PACKAGE_DESCRIPTION "The whorl command, its server, and the C library with its headers.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ffmpeg, libheif-examples, opencv-data, poppler-utils")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "opencl-icd, openmpi-bin")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# This also has dpkg run ldconfig.
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
include(CPack)
