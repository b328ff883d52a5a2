#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "garment/cutting.h"
#include "toile/core/fields.h"
#include "toile/garment/attach.h"
#include "toile/garment/geometry.h"
#include "toile/garment/regrade.h"
#include "toile/garment/sew.h"
#include "toile/garment/shoes.h"

namespace toile {
namespace {

using Show = std::function<void(const Drape&)>;

const Mesh& skin_of(const SolvedBody& body) {
    return body.figure.surfaces.front().mesh;
}

bool has_same_vertices(const SolvedBody& a, const SolvedBody& b) {
    return skin_of(a).positions.size() == skin_of(b).positions.size();
}

/// Whether the stature or a main girth differs by over a tenth.
bool is_far_from(const SolvedBody& a, const SolvedBody& b) {
    return std::ranges::any_of(std::array{"stature", "chest", "waist", "hip"}, [&](const char* name) {
        const auto one = a.readings.find(name);
        const auto other = b.readings.find(name);
        return one != a.readings.end() && other != b.readings.end() &&
               std::abs(one->second.value - other->second.value) > 0.1 * one->second.value;
    });
}

bool is_placed_by_hand(const Pattern& pattern) {
    return std::ranges::any_of(pattern.pieces, [](const auto& piece) { return piece.place && piece.place->by_hand; });
}

/// The same drape in the colours and prints that the part now has.
Drape restyled(Drape drape, const Pattern& pattern, const GarmentPart& part) {
    SewnGarment garment = *drape.garment;
    if (part.ready_made) {
        garment.fabrics = part.ready_made->garment->fabrics;
    }
    const Pattern all = whole(pattern);
    for (std::size_t p = 0; p < garment.pattern.pieces.size(); ++p) {
        PatternPiece& piece = garment.pattern.pieces[p];
        if (const auto now = std::ranges::find(all.pieces, piece.name, &PatternPiece::name); now != all.pieces.end()) {
            piece = *now;
            garment.fabrics[p] = fabric_of(all, piece);
        }
    }
    for (Seam& seam : garment.pattern.seams) {
        if (const auto now = std::ranges::find(all.seams, seam.name, &Seam::name); now != all.seams.end()) {
            seam.buttons = now->buttons;
        }
    }
    garment.pattern.fabric = all.fabric;
    drape.garment = std::make_shared<const SewnGarment>(std::move(garment));
    return drape;
}

/// One solve of one garment, on a body that has a shape.
class Draper {
public:
    Draper(const Scene& scene, const Object& garment, SolvedGarment before, Progress progress, Show show)
        : part_(*garment.as<GarmentPart>()),
          body_(*wearer_of(scene, part_)),
          before_(std::move(before)),
          progress_(std::move(progress)),
          show_(std::move(show)) {
        worn_.body = dress_form(body_);
        for (const Object* inner : garments_beneath(scene, garment)) {
            add_beneath(inner->solution<GarmentPart>());
        }
    }

    SolvedGarment solve() && {
        solved_.reference = before_.reference;
        try {
            if (part_.is_shoes()) {
                make_shoes();
            } else if (cut()) {
                drape();
            }
        } catch (const Error& error) {
            solved_.failure = error.what();
            show_placed();
        }
        return std::move(solved_);
    }

private:
    void add_beneath(const SolvedGarment* inner) {
        if (inner == nullptr || !inner->worn || !inner->failure.empty()) {
            return;
        }
        const WornDrape& worn = *inner->worn;
        for (std::size_t k = 0; k < worn_.pressed.size() && worn.pressed_stamps == worn_.pressed_stamps; ++k) {
            worn_.pressed[k].positions = worn.pressed[k].positions;
        }
        worn_.pressed.push_back(worn.drape);
        worn_.pressed_stamps.push_back(worn.stamp);
    }

    void make_shoes() {
        Drape shoes = shoes_for(body_);
        if (part_.shoe_colour) {
            SewnGarment coloured = *shoes.garment;
            coloured.fabrics.front().colour = *part_.shoe_colour;
            shoes.garment = std::make_shared<const SewnGarment>(std::move(coloured));
        }
        keep(std::move(shoes));
    }

    /// Finds the pattern for this body. Returns whether any of it is worn.
    bool cut() {
        const bool has_formulas = part_.design && !part_.design->formulas.empty();
        bool regrades = !has_formulas && !part_.keep_size && !same_skin(*part_.cut_for, body_);
        worn_.cut_stamp = cut_stamp(part_);
        if (part_.design) {
            pattern_ = drafted(*part_.design, part_.keep_size ? part_.cut_for.get() : &body_);
            if (const std::vector<std::string> sizes = sizes_of(pattern_); sizes.size() > 1) {
                pattern_ = in_size(pattern_, part_.size.empty() ? sizes.front() : part_.size);
                regrades = false;
            }
            if (std::ranges::none_of(pattern_.pieces, [](const auto& piece) { return piece.place.has_value(); })) {
                return false;
            }
        }
        if (regrades && !has_same_vertices(*part_.cut_for, body_)) {
            worn_.notes.emplace_back("it was cut for a body of another template, and so keeps its size");
        } else if (regrades) {
            regrade_for_body();
        }
        return true;
    }

    [[nodiscard]] bool has_reference() const {
        return solved_.reference && solved_.reference->cut_stamp == worn_.cut_stamp;
    }

    void regrade_for_body() {
        // The body may have changed before the design was ever draped on the one that it was cut for.
        if (!has_reference() || !same_skin(*solved_.reference->body, *part_.cut_for)) {
            const Dressing rough{
                .body = *part_.cut_for, .spacing = part_.spacing, .finish = false, .progress = progress_.part(0.2)};
            solved_.reference = std::make_shared<const WornDrape>(
                WornDrape{.drape = part_.ready_made ? *part_.ready_made : sew(pattern_, rough).drape,
                          .body = part_.cut_for,
                          .cut_stamp = worn_.cut_stamp});
        }
        const WornDrape& reference = *solved_.reference;
        Regraded regraded = regrade(pattern_, reference.drape, *reference.body, body_, reference.pressed);
        pattern_ = std::move(regraded.pattern);
        start_ = std::move(regraded.drape);
        worn_.notes = std::move(regraded.notes);
        solved_.regraded = part_.design ? std::make_shared<const Pattern>(pattern_) : nullptr;
    }

    void drape() {
        const std::string shape = part_.design ? shape_stamp(pattern_) : worn_.cut_stamp + (start_ ? " regraded" : "");
        worn_.input_stamp = stamp_of(
            Value::List{shape, part_.spacing, to_value(skin_of(body_).positions), to_value(worn_.pressed_stamps)});
        const auto fits = [&](const auto& known) { return known && known->input_stamp == worn_.input_stamp; };
        if (const auto same = fits(before_.worn) ? before_.worn : before_.reference; fits(same)) {
            worn_.pressed = same->pressed;
            worn_.notes = same->notes;
            solved_.failure = same == before_.worn ? before_.failure : "";
            if (solved_.regraded && before_.regraded && same->cut_stamp == worn_.cut_stamp) {
                solved_.regraded = before_.regraded;  // as it was corrected when it was sewn
            }
            keep(restyled(same->drape, pattern_, part_));
        } else {
            Dressed dressed = simulated();
            for (std::size_t k = 0; k < dressed.beneath.size(); ++k) {
                worn_.pressed[k].positions = std::move(dressed.beneath[k]);
            }
            std::ranges::move(dressed.notes, std::back_inserter(worn_.notes));
            keep(restyled(std::move(dressed.drape), pattern_, part_));
        }
        if (solved_.failure.empty() && !has_reference()) {
            solved_.reference = solved_.worn;
        }
    }

    [[nodiscard]] Dressed simulated() {
        const Dressing dressing{.body = body_,
                                .beneath = worn_.pressed,
                                .spacing = part_.spacing,
                                .progress = progress_.part(0.8),
                                .show = show_};
        if (start_ && part_.design) {
            const WornDrape& reference = *solved_.reference;
            Dressed dressed = sew_regraded(pattern_, *start_, ease_of(reference.drape, *reference.body), dressing);
            solved_.regraded = std::make_shared<const Pattern>(pattern_);
            return dressed;
        }
        if (start_) {
            return settle(*start_, dressing);
        }
        if (part_.ready_made) {
            return settle(carried({.drape = *part_.ready_made, .body = part_.cut_for}), dressing);
        }
        const auto& from =
            has_reference() || !before_.worn || !before_.failure.empty() ? solved_.reference : before_.worn;
        if (!from || !has_same_vertices(*from->body, body_)) {
            return sew(pattern_, dressing);
        }
        // Carried far, a loose garment slips on the shoulders, and friction then keeps it askew.
        if (!part_.keep_size && is_far_from(*from->body, body_) && !is_placed_by_hand(pattern_)) {
            return sew(pattern_, dressing);
        }
        // A size that is kept may be too small for this body, and is still to be tried on.
        return part_.keep_size && has_reference() && same_skin(*from->body, *part_.cut_for)
                   ? settle(carried(*from), dressing)
                   : sew_again(pattern_, carried(*from), dressing);
    }

    [[nodiscard]] Drape carried(const WornDrape& worn) const {
        return same_skin(*worn.body, body_) || !has_same_vertices(*worn.body, body_)
                   ? worn.drape
                   : Attachment(worn.drape, worn.body->figure, worn.pressed).follow(body_.figure, worn_.pressed);
    }

    void show_placed() {
        try {
            keep(part_.ready_made ? *part_.ready_made : placed(pattern_, {.body = body_, .spacing = part_.spacing}));
        } catch (const Error&) {
            solved_.worn = nullptr;
        }
    }

    void keep(Drape drape) {
        if (!drape.positions.empty()) {
            worn_.stamp = stamp_of(to_value(drape.positions));
            worn_.drape = std::move(drape);
            solved_.worn = std::make_shared<const WornDrape>(worn_);
        }
    }

    const GarmentPart& part_;
    const SolvedBody& body_;
    SolvedGarment before_;
    Progress progress_;
    Show show_;
    Pattern pattern_;
    std::optional<Drape> start_;  ///< what regrading gave
    WornDrape worn_;
    SolvedGarment solved_;
};

std::shared_ptr<const SolvedGarment> solve_garment(const Scene& scene, const Object& garment, bool anew,
                                                   const Progress& progress, const Show& show) {
    const SolvedGarment* last = garment.solution<GarmentPart>();
    SolvedGarment before = last == nullptr || anew ? SolvedGarment() : *last;
    if (wearer_of(scene, *garment.as<GarmentPart>()) == nullptr) {
        return std::make_shared<const SolvedGarment>(SolvedGarment{.reference = before.reference});
    }
    return std::make_shared<const SolvedGarment>(Draper(scene, garment, std::move(before), progress, show).solve());
}

}  // namespace

std::shared_ptr<const void> GarmentPart::solve(const Scene& scene, const Progress& progress) const {
    return solve_garment(scene, object_with(scene, *this), false, progress, {});
}

void drape_garment(Scene& scene, ObjectId garment, bool anew, const Progress& progress, const Show& show) {
    Object object = scene.at(garment);
    object.solved = {solve_garment(scene, object, anew, progress, show)};
    scene.replace(std::move(object));
    // The stamps of those over it do not tell that it lies otherwise.
    const std::vector<const Object*> layers = garments_on(scene, scene.at(garment).as<GarmentPart>()->body);
    const Scene before = scene;
    for (auto outer = std::ranges::find(layers, garment, &Object::id); outer != layers.end(); ++outer) {
        Object stale = **outer;
        stale.solved.stamp = 0;
        scene.replace(std::move(stale));
    }
}

}  // namespace toile
