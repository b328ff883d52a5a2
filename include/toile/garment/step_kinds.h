#pragma once

#include <array>

#include "toile/garment/alterations.h"
#include "toile/garment/outline_steps.h"
#include "toile/garment/piece_steps.h"

namespace toile {

template <class... Kinds>
struct StepKindList {
    /// What `make.template operator()<Kind>()` gives for each kind.
    static auto map(const auto& make) {
        return std::array { make.template operator()<Kinds>()... };
    }
};

/// Every kind of PatternStep. Each is also an operation of the same name.
using StepKinds =
    StepKindList<AddPiece, DeletePiece, RenamePiece, DuplicatePiece, SetPiece, SetPieceTexture, MirrorPiece,
                 UnfoldPiece, SetPattern, MovePoints, MoveHandle, SetEdgeLength, SplitEdge, RemovePoint, ShapeEdge,
                 SetEdge, AddLine, SetLine, DeleteLine, AddNotch, DeleteNotch, AddSeam, DeleteSeam, ReverseSeam,
                 SetSeam, AddDart, AddFisheyeDart, MoveDart, AddPleat, AddWaistband, SlashAndSpread>;

}  // namespace toile
