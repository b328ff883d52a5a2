# Run as a script: writes OUTPUT, a C++ source that holds the text of every file in FOLDER.
file(GLOB names RELATIVE ${FOLDER} ${FOLDER}/*)
set(rows "")
foreach(name IN LISTS names)
    file(READ ${FOLDER}/${name} text)
    string(APPEND rows "        {\"${name}\", R\"glsl(${text})glsl\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include <map>

#include \"shader_source.h\"

std::string_view toile::gl::shader_source(std::string_view file) {
    static const std::map<std::string_view, std::string_view> sources{
${rows}    };
    return sources.at(file);
}
")
