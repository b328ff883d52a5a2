#pragma once

#include <memory>
#include <span>
#include <vector>

#include "fixes/capped_shells.h"

namespace toile {

/// A figure that is skinned by linear blending, with what the solves at all its joints share.
struct BoundSkin {
    Figure figure;
    std::shared_ptr<const SkinGraph> graph;
    CappedShells shells;
    std::vector<Vec3> places;  ///< of the nodes in the bind pose, in the figure's frame
    std::vector<Vec3> normals;
    std::vector<float> areas;  ///< of the skin around each
    std::vector<double> volumes;

    explicit BoundSkin(const Figure& source);
};

/// The skin that one joint bends, prepared for solving one pose after another, on any number of threads.
class JointFlesh {
public:
    JointFlesh(const BoundSkin& skin, int joint);
    JointFlesh(const JointFlesh&) = delete;
    JointFlesh& operator=(const JointFlesh&) = delete;
    ~JointFlesh();

    /// Of the limb at the joint; 0 if the joint bends no skin.
    [[nodiscard]] float radius() const { return radius_; }

    /// The unit direction from the joint along the limb that it moves, in the figure's frame.
    [[nodiscard]] const Vec3& limb() const { return limb_; }

    /// Call it once before `moves`, where the radius is not 0.
    void prepare();

    /// How far each node must move from where linear blending puts it, at a pose in which only this joint is turned.
    [[nodiscard]] std::vector<Vec3> moves(const Pose& pose) const;

private:
    struct System;

    void find_bend();
    [[nodiscard]] std::vector<float> distances_from(float least_bend, float reach) const;
    void choose_nodes();
    [[nodiscard]] std::vector<Vec3> turning_centres() const;
    void restore_volume(std::span<const float> insides, std::vector<Vec3>& positions) const;

    const BoundSkin& skin_;
    int joint_;
    std::vector<float> shares_;  ///< of each node's weight, on the joint and below it
    std::vector<float> bends_;   ///< from 0 where the skin moves rigidly, to 1
    float radius_ = 0;
    Vec3 limb_ = Vec3::UnitY();
    std::vector<Index> nodes_;  ///< those that may move, and after them their neighbours, which may not
    Index free_count_ = 0;
    std::vector<float> softness_;  ///< of each that may move: how readily it takes up volume, from 0 to 1
    std::vector<Vec3> centres_;    ///< for each of `nodes_`
    std::unique_ptr<System> system_;
};

}  // namespace toile
