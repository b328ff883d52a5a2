#include "toile/skin/skin_edits.h"

#include <mutex>

#include "toile/core/error.h"
#include "toile/skin/pose_fixes.h"

namespace toile {
namespace {

auto named(const std::string& name) {
    return [&name](const std::shared_ptr<const FixRegion>& region) { return region->name == name; };
}

}  // namespace

/// Keeps the edited weights at one address for as long as those beneath them stay, so that nothing is sent again.
struct SkinEdits::Memo {
    std::mutex mutex;
    std::weak_ptr<const Weights> beneath;
    std::shared_ptr<const Weights> weights;
};

SkinEdits::SkinEdits() : memo_(std::make_shared<Memo>()) {}

SkinEdits::SkinEdits(const Figure& made, const Figure& edited) : SkinEdits() {
    const Surface& before = made.surfaces.front();
    if (edited.skeleton != made.skeleton || edited.surfaces.size() != made.surfaces.size() ||
        edited.surfaces.front().mesh.positions.chunks() != before.mesh.positions.chunks()) {
        throw Error("a body's skeleton and shape follow its measurements: make a character of it first");
    }
    const Surface& after = edited.surfaces.front();
    method = edited.method;
    dual_mask = after.dual_mask;
    for (Index v = 0; after.weights != before.weights && v < after.weights->size(); ++v) {
        if ((*after.weights)[v] != (*before.weights)[v]) {
            skeleton = made.skeleton;
            vertices.push_back(v);
            influences.push_back((*after.weights)[v]);
        }
    }
    memo_->beneath = before.weights;
    memo_->weights = after.weights;
    std::ranges::copy_if(after.fixes, std::back_inserter(fixes),
                         [&](const auto& region) { return std::ranges::count(before.fixes, region) == 0; });
    for (const auto& region : before.fixes) {
        if (std::ranges::none_of(after.fixes, named(region->name))) {
            removed_fixes.push_back(region->name);
        }
    }
}

Figure SkinEdits::applied_to(Figure made) const {
    made.method = method;
    Surface& skin = made.surfaces.front();
    const std::size_t count = skin.mesh.positions.size();
    if (!vertices.empty() && skin.weights && std::ranges::max(vertices) < count) {
        skin.weights = weights_over(made);
    }
    if (dual_mask.size() == count) {
        skin.dual_mask = dual_mask;
    }
    for (const std::string& name : removed_fixes) {
        std::erase_if(skin.fixes, named(name));
    }
    for (const auto& region : fixes) {
        if (region->fixes.vertex_count() > count) {
            continue;
        }
        const auto same = std::ranges::find_if(skin.fixes, named(region->name));
        (same == skin.fixes.end() ? skin.fixes.emplace_back() : *same) = region;
    }
    return made;
}

std::shared_ptr<const Weights> SkinEdits::weights_over(const Figure& made) const {
    const auto& beneath = made.surfaces.front().weights;
    const std::scoped_lock lock(memo_->mutex);
    if (memo_->beneath.lock() != beneath) {
        std::vector<int> heirs;
        for (const Joint& joint : skeleton->joints) {
            heirs.push_back(made.skeleton->find_joint(joint.name).value_or(joint.parent < 0 ? 0 : heirs[joint.parent]));
        }
        Weights weights = *beneath;
        for (std::size_t i = 0; i < vertices.size(); ++i) {
            weights[vertices[i]] = renumbered(influences[i], heirs);
        }
        memo_->beneath = beneath;
        memo_->weights = std::make_shared<const Weights>(std::move(weights));
    }
    return memo_->weights;
}

void SkinEdits::validate() const {
    const auto astray = [&](const Influences& vertex) {
        return !skeleton || std::ranges::max(vertex.joints) >= skeleton->joints.size() || !(vertex.weights[0] > 0);
    };
    if (influences.size() != vertices.size() || std::ranges::any_of(influences, astray) ||
        std::ranges::count(fixes, nullptr) > 0) {
        throw Error("the edits to the skin do not match its vertices or joints");
    }
}

}  // namespace toile
