#include "toile/scene/crowd_part.h"

#include <algorithm>
#include <memory>

#include "crowd/casting.h"
#include "make_kind.h"
#include "toile/motion/retarget.h"
#include "toile/skin/pose_fixes.h"

namespace toile {

void CrowdPerson::validate() const {
    for (const auto& [measurement, value] : measurements) {
        check_measurement(measurement, value);
    }
}

void CrowdPart::validate() const {
    for (const auto& clip : clips) {
        if (!clip) {
            throw Error("one of the crowd's clips is empty");
        }
        check_whole_body(*clip);
    }
}

const Kind& CrowdPart::kind() const {
    static const Kind crowd = make_kind<CrowdPart>("crowd");
    return crowd;
}

Value CrowdPart::solver_inputs() const {
    return kind().write(*this);
}

std::shared_ptr<const void> CrowdPart::solve(const Scene& /*scene*/, const Progress& progress) const {
    return std::make_shared<const Crowd>(crowds::cast(*this, progress));
}

double CrowdPart::duration(const Scene& /*scene*/) const {
    return layout == CrowdLayout::street || !clips.empty() ? seconds : 0;
}

void CrowdPart::evaluate(const Placement& placement, Frame& frame) const {
    if (const auto& solution = placement.object.solved.solution) {
        // A street is fullest half way through, so that is how it stands while nothing plays.
        frame.crowds.push_back({placement.object.id, std::static_pointer_cast<const Crowd>(solution),
                                placement.world_from_object,
                                std::clamp(placement.time.value_or(seconds / 2), 0.0, seconds)});
    }
}

}  // namespace toile
