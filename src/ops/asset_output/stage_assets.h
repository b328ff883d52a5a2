#pragma once

#include "asset_output/sampler.h"
#include "output.h"

namespace toile {

/// What a rigged format cannot hold, gathered for one warning.
class Omissions {
public:
    void add(std::string phrase) { phrases_.push_back(std::move(phrase)); }
    /// Sampler::carry, which notes what it could not do.
    void carry(const Sampler& sampler, const Object& object, const Affine& still, const Placer& place,
               AssetFigure& item);
    /// Notes those of the object's properties that change with the time, but for the ones that `is_written`.
    void add_keys(const Scene& scene, const Sampler& sampler, const Object& object,
                  const std::function<bool(const std::string&)>& is_written);
    void warn(Report& report) const;

private:
    std::vector<std::string> phrases_;
};

/// Whether it is the path of an object's place, or of whether it is seen.
[[nodiscard]] bool is_of_place(const std::string& path);

/// Where a prop's mesh stands, if that is made at the size that it has at `still`.
[[nodiscard]] Placer prop_placer(const Scene& scene, ObjectId prop, std::optional<double> still);

/// Adds the chosen props, cameras and lights. The camera that films comes first.
void add_stage(const Selection& selection, const Sampler& sampler, Asset& asset, Omissions& omissions);

}  // namespace toile
