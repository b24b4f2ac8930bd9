# What MinGW needs in order to give Linux's results, in programs that stand alone.
set(CMAKE_FIND_LIBRARY_SUFFIXES .a .dll.a)
include_directories(SYSTEM ${WINDOWS_LIBRARIES}/include)
link_directories(${WINDOWS_LIBRARIES}/lib)

# The last keeps math.h from computing a float's function in doubles, which rounds otherwise.
add_compile_definitions(_WIN32_WINNT=0x0A00 WIN32_LEAN_AND_MEAN __USE_MINGW_ANSI_STDIO=1
    __CRT__NO_INLINE)
# GCC spills AVX registers as if the stack were aligned for them, and on Windows it is not.
add_compile_options($<$<COMPILE_LANGUAGE:C>:-Wa,-muse-unaligned-vector-move>)

# These go to src/os/windows/c_library.c.
set(replaced fopen getenv localeconv __imp_localeconv qsort remove strerror)
list(TRANSFORM replaced PREPEND LINKER:--wrap=)
add_link_options(-static ${replaced} LINKER:--undefined=__wrap_qsort LINKER:--stack,0x800000)
set(system_libraries newlib-math stdc++ bcrypt winmm ws2_32)
