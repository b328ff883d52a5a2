#pragma once

#include "toile/ops/operation.h"
#include "toile/scene/describe.h"

namespace toile {

/// An operation whose parameters are the fields of P, and whose work is `P::run`.
/// `P::check_names`, if there is one, may refuse a parameter with a better hint than the nearest field.
template <class P>
Operation define(Operation operation) {
    operation.describe = describe_fields<P>;
    operation.run = [](const Value& parameters, Work& work) {
        if constexpr (requires { P::check_names(parameters); }) {
            P::check_names(parameters);
        }
        from_value<P>(parameters).run(work);
    };
    return operation;
}

// Each source in operations/ has one of these, and registry.cpp calls them all.
std::vector<Operation> body_operations();
std::vector<Operation> fit_operations();
std::vector<Operation> scaling_operations();
std::vector<Operation> crowd_operations();
std::vector<Operation> album_operations();
std::vector<Operation> tracing_operations();
std::vector<Operation> photo_operations();
std::vector<Operation> template_operations();
std::vector<Operation> pose_operations();
std::vector<Operation> weight_operations();
std::vector<Operation> skeleton_operations();
std::vector<Operation> fix_operations();
std::vector<Operation> rig_operations();
std::vector<Operation> learning_operations();
std::vector<Operation> motion_operations();
std::vector<Operation> animation_operations();
std::vector<Operation> cloth_operations();
std::vector<Operation> sewing_operations();
std::vector<Operation> pattern_operations();
std::vector<Operation> bake_operations();
std::vector<Operation> garment_operations();
std::vector<Operation> sizing_operations();
std::vector<Operation> print_operations();
std::vector<Operation> canvas_operations();
std::vector<Operation> assembly_operations();
std::vector<Operation> layer_operations();
std::vector<Operation> drawing_operations();
std::vector<Operation> area_operations();
std::vector<Operation> stroke_operations();
std::vector<Operation> copying_operations();
std::vector<Operation> object_operations();
std::vector<Operation> scan_operations();
std::vector<Operation> file_operations();
std::vector<Operation> render_operations();
std::vector<Operation> view_operations();
std::vector<Operation> pen_operations();

}  // namespace toile
