#include "toile/body/template.h"
#include "toile/core/fields.h"
#include "toile/core/files.h"
#include "toile/skin/pose_fixes.h"

namespace toile {

Template read_template(const std::filesystem::path& path) {
    try {
        return from_value<Template>(parse_bundle(Blob::of(read_file(path))));
    } catch (const Error& error) {
        throw error.in(path);
    }
}

void write_template(const std::filesystem::path& path, const Template& model) {
    write_file(path, to_bundle(to_value(model)));
}

const Template& default_template() {
    static const Template model = read_template(data_folder() / "human.template");
    return model;
}

}  // namespace toile
