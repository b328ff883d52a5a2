#include "registry.h"

#include <fmt/format.h>

#include <chrono>

#include "animation/keying.h"
#include "bodies.h"
#include "garment/garments.h"
#include "toile/core/log.h"
#include "toile/core/text.h"

namespace toile {

void Report::append(const Report& later) {
    for (const auto& [name, value] : later.data.record()) {
        data[name] = value;
    }
    const auto add_new = [](std::vector<std::string>& lines, const std::vector<std::string>& more) {
        for (const std::string& line : more) {
            if (std::ranges::find(lines, line) == lines.end()) {
                lines.push_back(line);
            }
        }
    };
    add_new(warnings, later.warnings);
    add_new(notes, later.notes);
}

std::span<const Operation> operations() {
    static const std::vector<Operation> all = [] {
        std::vector<Operation> list;
        for (const auto group :
             {body_operations,     scaling_operations,  fit_operations,      crowd_operations,    album_operations,
              photo_operations,    pose_operations,     weight_operations,   skeleton_operations, fix_operations,
              rig_operations,      learning_operations, motion_operations,   cloth_operations,    sewing_operations,
              bake_operations,     scan_operations,     object_operations,   file_operations,     render_operations,
              template_operations, garment_operations,  sizing_operations,   print_operations,    pattern_operations,
              tracing_operations,  canvas_operations,   assembly_operations, layer_operations,    drawing_operations,
              area_operations,     stroke_operations,   copying_operations,  view_operations,     pen_operations,
              animation_operations}) {
            std::ranges::copy(group(), std::back_inserter(list));
        }
        return list;
    }();
    return all;
}

const Operation& operation_named(std::string_view name) {
    std::vector<std::string> names;
    for (const Operation& operation : operations()) {
        if (operation.name == name) {
            return operation;
        }
        names.emplace_back(operation.name);
    }
    throw_unknown_name("operation", name, names);
}

Outcome perform(const Scene& scene, const Call& call, Context& context, Solve solve) {
    const Operation& operation = operation_named(call.operation);
    const std::size_t staged_before = context.staged_count();
    const auto start = std::chrono::steady_clock::now();
    Work work{.scene = scene, .context = context, .solve = solve};
    try {
        context.progress.check();
        if (!operation.edits) {
            (solve == Solve::now ? drape_stale : solve_stale)(work);
        }
        const Value parameters = call.parameters.is_null() ? Value::Record{} : call.parameters;
        if (operation.keys && parameters.find("keyed") != nullptr) {
            run_keyed(operation, parameters, work);
        } else {
            operation.run(parameters, work);
        }
        if (solve == Solve::now) {
            drape_stale(work);
        } else if (!work.scene.all<GarmentPart>().empty()) {
            // Garments follow their bodies at once, while their drapes wait.
            solve_bodies(work);
        }
        context.progress.check();
    } catch (const std::exception& failure) {
        context.drop_files(staged_before);
        log_line(LogLevel::warning, fmt::format("{} failed: {}", operation.name, failure.what()));
        throw;
    }
    const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - start;
    log_line(LogLevel::debug, fmt::format("{} took {:.1f} ms", operation.name, took.count()));
    return {std::move(work.scene), std::move(work.report)};
}

}  // namespace toile
