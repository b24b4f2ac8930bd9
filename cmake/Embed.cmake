# A script: writes the C file OUTPUT, which holds FILES as apps/server/http/embedded.h declares.
set(rows "")
foreach(path IN LISTS FILES)
    string(REGEX REPLACE ".*/apps/server/(page/)?" "" name "${path}")
    file(SIZE "${path}" size)
    file(READ "${path}" digits HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${digits}")
    string(APPEND rows "    {\"${name}\", (const uint8_t[]){${bytes}0}, ${size}},\n")
endforeach()
file(WRITE "${OUTPUT}"
    "#include \"server/http/embedded.h\"\n\nconst embedded_file embedded_files[] = {\n${rows}    {0},\n};\n")
