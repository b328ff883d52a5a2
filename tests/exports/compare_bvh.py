"""Usage: compare_bvh.py TOILE FOLDER

In Blender, each joint of a BVH file must be where the GLB of the same scene has it: for a body that walks and turns,
for the same walk thinned to keys, and for a rig of Blender's own, whose bones are turned at rest.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import bpy
import numpy as np
from blender import load

TOILE, FOLDER = Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve()
FRAMES = (0, 7, 16, 23)


def toile(line: str) -> None:
    subprocess.run([TOILE, *line.split()], cwd=FOLDER, check=True, stdout=subprocess.DEVNULL)


def joints(frame: int) -> dict[str, np.ndarray]:
    bpy.context.scene.frame_set(frame)
    armature = next(item for item in bpy.context.scene.objects if item.type == "ARMATURE")
    return {bone.name.replace(" ", "_"): np.array(armature.matrix_world @ bone.head) for bone in armature.pose.bones}


def compare(bvh: str, glb: str, tolerance: float) -> None:
    load(bpy.ops.import_scene.gltf, FOLDER / glb)
    wanted = [joints(frame) for frame in FRAMES]
    load(lambda filepath: bpy.ops.import_anim.bvh(filepath=filepath, global_scale=0.01, frame_start=0), FOLDER / bvh)
    # The importer begins at frame 1 whatever it is told.
    first = round(bpy.context.object.animation_data.action.frame_range[0])
    for frame, expected in zip(FRAMES, wanted, strict=True):
        got = joints(first + frame)
        shared = got.keys() & expected.keys()
        assert len(shared) >= min(len(expected), 18), f"{bvh} lacks joints"
        error = max(np.linalg.norm(got[name] - expected[name]) for name in shared)
        print(f"{bvh} at frame {frame}: {len(shared)} joints within {1000 * error:.2f} mm")
        assert error <= tolerance, f"{bvh} is not as {glb}"


def write_blender_rig() -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.object.armature_add(enter_editmode=True)
    armature = bpy.context.object
    bone = armature.data.edit_bones[0]
    for number, tail in enumerate([(0.4, 0.1, 1.2), (0.5, 0.6, 1.0), (0.1, 0.7, 0.8)]):
        child = armature.data.edit_bones.new(f"tail bone {number}")
        child.head, child.tail, child.roll, child.parent = bone.tail, tail, 1 + number, bone
        bone = child
    bpy.ops.object.mode_set(mode="OBJECT")
    for number, posed in enumerate(armature.pose.bones):
        posed.rotation_mode = "XYZ"
        for frame, angles in ((0, (0, 0, 0)), (24, (2, 1 - number, 0.5))):
            posed.rotation_euler = angles
            posed.keyframe_insert("rotation_euler", frame=frame)
    bpy.ops.export_scene.gltf(filepath=str(FOLDER / "rig.glb"))


shutil.rmtree(FOLDER, ignore_errors=True)
FOLDER.mkdir(parents=True)
turning = {"op": "set_property", "object": "Ana", "path": "transform.rotation", "value": [0, 0.6, 0, 0.8]}
(FOLDER / "walk.json").write_text(
    json.dumps([{"op": "add_body", "name": "Ana"}, turning, {"op": "walk", "distance": 2}])
)
toile("run walk.json -o walk.toile -o walk.glb -o walk.bvh")
compare("walk.bvh", "walk.glb", 0.001)
toile("keys walk.toile --tolerance 3cm -o thin.glb -o thin.bvh")
compare("thin.bvh", "thin.glb", 0.001)
write_blender_rig()
toile("convert rig.glb -o rig.bvh")
compare("rig.bvh", "rig.glb", 0.001)
