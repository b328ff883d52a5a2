#include "toile/garment/sew.h"

#include <fmt/format.h>

#include "sew/fitting_room.h"
#include "sew/placing.h"
#include "sew/tightness.h"
#include "sew/transfer.h"

namespace toile {
namespace {

using namespace sewing;

DrapeFaults faults_in(const Dressed& dressed, const Dressing& dressing) {
    std::vector<Drape> beneath(dressing.beneath.begin(), dressing.beneath.end());
    for (std::size_t i = 0; i < beneath.size(); ++i) {
        beneath[i].positions = dressed.beneath[i];
    }
    return faults_of(dressed.drape, dressing.body.figure.surfaces.front().mesh, beneath);
}

Dressed noted(Dressed dressed, const Dressing& dressing) {
    if (const DrapeFaults faults = dressing.finish ? faults_in(dressed, dressing) : DrapeFaults{}; faults.any()) {
        dressed.notes.push_back(fmt::format("{} of its vertices are inside the body, and {} pairs of triangles cross",
                                            faults.inside, faults.body_crossings + faults.self_crossings));
    }
    return dressed;
}

/// Throws Error where it is too small. Returns whether it came untangled.
bool hangs_free(FittingRoom& room, const Dressing& dressing, const Progress& progress) {
    const bool untangled = room.hang(progress);
    if (const auto complaint = too_small(room.result().drape, dressing.body)) {
        throw Error(*complaint);
    }
    return untangled;
}

Dressed finished(FittingRoom& room, const Dressing& dressing, const Progress& progress) {
    Dressed basted = room.result();
    if (!dressing.finish) {
        return basted;
    }
    room.rest(progress);
    Dressed rested = room.result();
    // The cloth solver lets pinched cloth into the body, where basting only squeezes it.
    if (faults_in(rested, dressing).any() && !faults_in(basted, dressing).any()) {
        basted.notes.emplace_back("the body pinches it, so it is draped roughly and its strain is too high");
        return basted;
    }
    return rested;
}

Dressed sewn_anew(const Pattern& pattern, const Dressing& dressing, Progress progress) {
    std::optional<FittingRoom> room(dressing);
    room->put_on(cut_out(pattern, dressing.spacing), progress.part(0.5));
    if (!hangs_free(*room, dressing, progress.part(0.15)) && dressing.finish) {
        // A knot is a matter of chance, and on another mesh it seldom comes again.
        room.emplace(dressing).put_on(cut_out(pattern, 0.96F * dressing.spacing), progress.part(0.04));
        hangs_free(*room, dressing, progress.part(0.01));
    }
    return noted(finished(*room, dressing, progress.part(0.3)), dressing);
}

}  // namespace

Drape placed(const Pattern& pattern, const Dressing& dressing) {
    CutPieces cut = cut_out(pattern, dressing.spacing);
    const ChunkedArray<Vec3> positions(arrange(cut, Dummy(dressing.body)).positions);
    return {std::make_shared<const SewnGarment>(std::move(cut.garment)), positions};
}

Dressed sew(const Pattern& pattern, const Dressing& dressing) {
    return sewn_anew(pattern, dressing, dressing.progress);
}

Dressed sew_again(const Pattern& pattern, const Drape& before, const Dressing& dressing) {
    Progress progress = dressing.progress;
    const CutPieces cut = cut_out(pattern, dressing.spacing);
    const auto positions = transferred(cut, before);
    if (!positions) {
        return sewn_anew(pattern, dressing, progress);
    }
    FittingRoom room(dressing);
    room.take(cut, *positions, progress.part(0.1));
    if (hangs_free(room, dressing, progress.part(0.3))) {
        Dressed dressed = finished(room, dressing, progress.part(0.4));
        if (!dressing.finish || !faults_in(dressed, dressing).any()) {
            return dressed;
        }
    }
    return sewn_anew(pattern, dressing, progress.part(0.2));
}

Dressed settle(const Drape& drape, const Dressing& dressing) {
    Progress progress = dressing.progress;
    FittingRoom room(dressing);
    room.take(drape);
    if (drape.garment->rigid) {
        return room.result();
    }
    room.hang(progress.part(0.3));
    // The cloth solver would not let it stretch so far.
    const auto complaint = too_small(room.result().drape, dressing.body);
    Dressed dressed = noted(complaint ? room.result() : finished(room, dressing, progress.part(0.7)), dressing);
    if (complaint) {
        dressed.notes.insert(dressed.notes.begin(), *complaint);
    }
    return dressed;
}

}  // namespace toile
