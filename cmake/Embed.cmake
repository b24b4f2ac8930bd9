# embed(TARGET NAME FILES...) compiles the files into the target, as the array NAME of
# wh_embedded_file. The assembler reads them, since a C compiler is slow on megabytes of numbers.
function(embed target name)
    set(code "#include \"${PROJECT_SOURCE_DIR}/src/os/embedded.h\"\n")
    foreach(path IN LISTS ARGN)
        cmake_path(ABSOLUTE_PATH path)
        cmake_path(GET path FILENAME file)
        file(SIZE "${path}" size)
        # The digest in the label tells the build, and any compiler cache, that the file has changed.
        file(SHA256 "${path}" digest)
        string(MAKE_C_IDENTIFIER "${file}_${digest}" label)
        string(APPEND code "WH_INCLUDE_FILE(${label}, \"${path}\");\n")
        string(APPEND rows "    {\"${file}\", ${label}, ${size}},\n")
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
    endforeach()
    set(source ${PROJECT_BINARY_DIR}/embedded/${name}.c)
    file(GENERATE OUTPUT ${source} CONTENT "${code}const wh_embedded_file ${name}[] = {\n${rows}    {0},\n};\n")
    target_sources(${target} PRIVATE ${source})
endfunction()
