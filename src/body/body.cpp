#include "toile/body/body.h"

#include "toile/core/error.h"

namespace toile {

void BodySpec::validate() const {
    for (const auto& [name, value] : measurements) {
        check_measurement(name, value);
    }
}

void SolvedBody::validate() const {
    if (figure.surfaces.empty()) {
        throw Error("the body has no skin");
    }
    const auto astray = [&](const TapePoint& point) {
        return point.vertex >= figure.surfaces[0].mesh.positions.size();
    };
    for (const auto& [name, reading] : readings) {
        if (std::ranges::any_of(reading.path, astray)) {
            throw Error("the tape for " + name + " is not on the skin");
        }
    }
}

}  // namespace toile
