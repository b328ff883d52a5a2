"""Usage: blender_decimate.py -- FILE.bvh METRES_PER_UNIT TOLERANCE

Prints the fewest keys that Blender's Decimate leaves while no joint or end site strays by more than the tolerance at
any frame. The setting of each of its two modes is found by bisection. Channels that never move count for nothing.
"""

import json
import sys
from collections.abc import Callable

import bpy
import numpy as np
from numpy.typing import NDArray

STEPS = 6


class Capture:
    def __init__(self, file: str, metres_per_unit: float) -> None:
        bpy.ops.wm.read_factory_settings(use_empty=True)
        bpy.ops.import_anim.bvh(filepath=file, global_scale=metres_per_unit)
        self.armature = bpy.context.object
        self.dense = self.armature.animation_data.action
        self.wanted = self.points()
        self.moving = [np.ptp([key.co.y for key in curve.keyframe_points]) > 1e-6 for curve in self.curves()]
        for bone in self.armature.pose.bones:
            bone.select = True

    def curves(self) -> list[bpy.types.FCurve]:
        return list(self.armature.animation_data.action.layers[0].strips[0].channelbags[0].fcurves)

    def points(self) -> NDArray[np.float64]:
        """Every joint and end site, at every frame."""
        bones = self.armature.pose.bones
        leaves = [bone for bone in bones if not bone.children]
        first, last = map(round, self.dense.frame_range)
        frames = []
        for frame in range(first, last + 1):
            bpy.context.scene.frame_set(frame)
            frames.append([bone.head[:] for bone in bones] + [bone.tail[:] for bone in leaves])
        return np.array(frames)

    def decimate(self, **settings: str | float) -> tuple[int, float]:
        """The keys that are left of the dense action, and their greatest error."""
        self.armature.animation_data.action = self.dense.copy()
        for curve in self.curves():
            curve.select = True
        window = bpy.context.window_manager.windows[0]
        area = window.screen.areas[0]
        area.type = "GRAPH_EDITOR"
        region = next(region for region in area.regions if region.type == "WINDOW")
        with bpy.context.temp_override(window=window, area=area, region=region):
            bpy.ops.graph.select_all(action="SELECT")
            bpy.ops.graph.decimate(**settings)
        keys = sum(len(curve.keyframe_points) for curve, moves in zip(self.curves(), self.moving, strict=True) if moves)
        return keys, float(np.linalg.norm(self.points() - self.wanted, axis=2).max())


def trials_within(attempt: Callable[[float], tuple[int, float]], tolerance: float) -> list[tuple[int, float]]:
    """Bisects a strength from 0 to 1, and returns the attempts that held the tolerance."""
    low, high = 0.0, 1.0
    held = []
    for _ in range(STEPS):
        middle = (low + high) / 2
        keys, error = attempt(middle)
        if error <= tolerance:
            held.append((keys, error))
            low = middle
        else:
            high = middle
    return held


def main() -> None:
    file, metres_per_unit, tolerance = sys.argv[sys.argv.index("--") + 1 :]
    capture = Capture(file, float(metres_per_unit))
    held = trials_within(lambda strength: capture.decimate(mode="RATIO", factor=(1 + strength) / 2), float(tolerance))
    held += trials_within(
        lambda strength: capture.decimate(mode="ERROR", remove_error_margin=10 ** (2 * strength - 3.5)),
        float(tolerance),
    )
    keys, error = min(held)
    print(json.dumps({"keys": keys, "max_error": error}))


if __name__ == "__main__":
    main()
