#pragma once

#include <fmt/format.h>

#include <string>

namespace toile::testing {

/// A BVH file of a whole stick figure, in centimetres, that glides forwards and lifts its left arm for one second.
inline std::string stick_figure_bvh() {
    int joints = 0;
    const auto joint = [&](const std::string& name, const std::string& offset, const std::string& inside) {
        ++joints;
        return fmt::format("JOINT {}\n{{\nOFFSET {}\nCHANNELS 3 Zrotation Xrotation Yrotation\n{}}}\n", name, offset,
                           inside);
    };
    const auto end = [](const std::string& offset) { return "End Site\n{\nOFFSET " + offset + "\n}\n"; };
    const auto arm = [&](const std::string& side, int x) {
        const auto out = [&](int length) { return fmt::format("{} 0 0", x * length); };
        return joint(side + "Arm", fmt::format("{} 20 0", x * 18),
                     joint(side + "ForeArm", out(28), joint(side + "Hand", out(25), end(out(15)))));
    };
    const auto leg = [&](const std::string& side, int x) {
        return joint(side + "UpLeg", fmt::format("{} -5 0", x * 9),
                     joint(side + "Leg", "0 -42 0", joint(side + "Foot", "0 -41 0", end("0 -7 14"))));
    };
    const std::string head = joint("Neck", "0 25 0", joint("Head", "0 10 0", end("0 18 0")));
    const std::string trunk = joint("Spine", "0 25 0", arm("Left", 1) + arm("Right", -1) + head);
    std::string text = "HIERARCHY\nROOT Hips\n{\nOFFSET 0 0 0\n";
    text += "CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation\n";
    text += trunk + leg("Left", 1) + leg("Right", -1) + "}\nMOTION\nFrames: 11\nFrame Time: 0.1\n";
    for (int frame = 0; frame <= 10; ++frame) {
        text += fmt::format("0 95 {} 0 0 0 0 0 0 {} 0 0", 10 * frame, 4 * frame);
        for (int rest = 2; rest < joints; ++rest) {
            text += " 0 0 0";
        }
        text += '\n';
    }
    return text;
}

}  // namespace toile::testing
