#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "toile/body/body.h"
#include "toile/cloth/sheet.h"
#include "toile/garment/drape.h"

namespace toile {

/// Where a garment's vertex sits on the skin: a point of one triangle, of its edge or at its corner, and an offset.
struct SkinAnchor {
    Triangle corners{};          ///< vertices of the skin
    Vec3 shares = Vec3::Zero();  ///< of those corners
    Vec3 offset = Vec3::Zero();  ///< from that point to the garment, in the body's frame
};

/// A garment tied to the body that it is draped on (Cordier, Seo and Magnenat-Thalmann 2003). Tying takes some tens of
/// milliseconds, so keep it while a measurement is dragged. It is cheap to copy, and any thread may use it.
class Attachment {
public:
    /// Reads the body's skin, skeleton and bind pose. `beneath` is what it wears under this garment.
    Attachment(const Drape& drape, const Figure& body, std::span<const Drape> beneath = {});

    /// One for each vertex of the garment.
    [[nodiscard]] std::span<const SkinAnchor> anchors() const;

    /// The garment on another shape of the same skin, in a few milliseconds: as loose as it was, and outside the skin.
    /// It keeps its cut, so it may be stretched. It stays over `beneath`: the same garments, once they have followed.
    /// Throws Error if that skin has other vertices.
    [[nodiscard]] Drape follow(const Figure& body, std::span<const Drape> beneath = {}) const;

    /// Gives `surface`, which has the garment's vertices, the weights, dual mask and pose fixes by which it moves with
    /// `body`: the skin's own where it is tight, and smoothed where it is loose. Use `deformations` on a figure that
    /// has it among its surfaces. Throws as `follow` does.
    void bind(Surface& surface, const Figure& body) const;

private:
    struct Ties;
    std::shared_ptr<const Ties> ties_;
};

struct ReadyMade {
    Drape drape;
    std::vector<Vec2> corner_uvs;    ///< the mesh's own, three for each triangle; or none
    std::vector<std::string> notes;  ///< for the user: what was mended, and how it was moved
};

/// A 3D garment, upright and in metres once `body_from_mesh` has placed it, as a drape with no pattern. A mannequin in
/// the mesh is dropped, and panels whose rims all but meet are sewn. A garment that does
/// not lie about the body is moved, turned and scaled to where it fits best. It may still be partly inside: `settle`
/// it. Throws as `make_sheet` does.
[[nodiscard]] ReadyMade ready_made(const Mesh& mesh, const Fabric& fabric, const Figure& body,
                                   const Affine& body_from_mesh = Affine::Identity(), const SheetOptions& options = {});

}  // namespace toile
