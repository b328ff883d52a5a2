#include "toile/garment/sew.h"

#include <fmt/format.h>

#include "sew/fitting_room.h"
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

/// Throws Error where it is too small.
Dressed hung(FittingRoom& room, const Dressing& dressing, Progress progress) {
    room.hang(progress.part(dressing.finish ? 0.3 : 1));
    if (const auto complaint = too_small(room.result().drape, dressing.body)) {
        throw Error(*complaint);
    }
    if (dressing.finish) {
        room.rest(progress.part(0.7));
    }
    return room.result();
}

Dressed sewn_anew(const CutPieces& cut, const Dressing& dressing, Progress progress) {
    FittingRoom room(dressing);
    room.put_on(cut, progress.part(0.45));
    return noted(hung(room, dressing, progress.part(0.55)), dressing);
}

}  // namespace

Drape placed(const Pattern& pattern, const Dressing& dressing) {
    CutPieces cut = cut_out(pattern, dressing.spacing);
    const ChunkedArray<Vec3> positions(arrange(cut, Dummy(dressing.body)).positions);
    return {std::make_shared<const SewnGarment>(std::move(cut.garment)), positions};
}

Dressed sew(const Pattern& pattern, const Dressing& dressing) {
    return sewn_anew(cut_out(pattern, dressing.spacing), dressing, dressing.progress);
}

Dressed sew_again(const Pattern& pattern, const Drape& before, const Dressing& dressing) {
    Progress progress = dressing.progress;
    const CutPieces cut = cut_out(pattern, dressing.spacing);
    if (auto positions = transferred(cut, before)) {
        FittingRoom room(dressing);
        room.take(cut, std::move(*positions), progress.part(0.1));
        Dressed dressed = hung(room, dressing, progress.part(0.6));
        if (!dressing.finish || !faults_in(dressed, dressing).any()) {
            return dressed;
        }
        return sewn_anew(cut, dressing, progress.part(0.3));
    }
    return sewn_anew(cut, dressing, progress);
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
    if (dressing.finish && !complaint) {
        room.rest(progress.part(0.7));
    }
    Dressed dressed = noted(room.result(), dressing);
    if (complaint) {
        dressed.notes.insert(dressed.notes.begin(), *complaint);
    }
    return dressed;
}

}  // namespace toile
