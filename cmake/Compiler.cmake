set(CMAKE_C_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

add_compile_definitions(_XOPEN_SOURCE=700 _DEFAULT_SOURCE _FILE_OFFSET_BITS=64)

# Fusing a multiply with an add changes its rounding, and so would let scores vary by compiler.
set(c_flags -ffp-contract=off -fno-math-errno -fno-trapping-math -fno-semantic-interposition
    -Wall -Wextra -Wpedantic -Wshadow -Wvla -Wstrict-prototypes -Wmissing-prototypes -Wformat=2)
if(CMAKE_C_COMPILER_ID MATCHES Clang)
    # A vector pragma is only a hint, and & between conditions spares a branch on purpose.
    list(APPEND c_flags -Wno-pass-failed -Wno-bitwise-instead-of-logical)
endif()
if(WHORL_WERROR)
    list(APPEND c_flags -Werror)
endif()
if(WHORL_FUZZ)
    set(WHORL_SANITIZE ON)
    list(APPEND c_flags -fsanitize=fuzzer-no-link)
endif()
if(WHORL_SANITIZE)
    set(sanitizers -fsanitize=address,undefined,float-cast-overflow)
    list(APPEND c_flags ${sanitizers} -fno-sanitize-recover=all -fno-omit-frame-pointer -g1 -O1)
    add_link_options(${sanitizers})
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:C>:${c_flags}>")
