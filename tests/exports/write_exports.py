"""Usage: write_exports.py TOILE FOLDER

Writes NAME.glb for each kind of export, and beside it what an importer should show: NAME.obj for a still, or
NAME@SECONDS.obj for moments of its first clip.
"""

import json
import math
import shutil
import subprocess
import sys
from pathlib import Path

TOILE, FOLDER = Path(sys.argv[1]).resolve(), Path(sys.argv[2])


def toile(*arguments):
    subprocess.run([TOILE, *map(str, arguments)], cwd=FOLDER, check=True, stdout=subprocess.DEVNULL)


def export(name, script, times=(), options=()):
    (FOLDER / "script.json").write_text(json.dumps(script))
    toile("run", "script.json", "-o", "scene.toile")
    toile("convert", "scene.toile", *options, "-o", f"{name}.glb", *([] if times else ["-o", f"{name}.obj"]))
    for time in times:
        toile("convert", "scene.toile", *options, "--time", time, "-o", f"{name}@{time}.obj")


def dance():
    """A figure that spins twice while every joint swings, at a rate that is not Blender's."""

    def chain(names, offsets):
        if not names:
            return f"End Site {{ OFFSET {offsets[0]} }}\n"
        channels = "CHANNELS 3 Zrotation Xrotation Yrotation"
        return f"JOINT {names[0]} {{ OFFSET {offsets[0]} {channels}\n{chain(names[1:], offsets[1:])}}}\n"

    tree = chain(["Neck", "Head"], ["0 55 0", "0 10 0", "0 18 0"])
    for side, x in (("Left", ""), ("Right", "-")):
        arm = [f"{x}18 50 0", f"{x}28 0 0", f"{x}25 0 0", f"{x}15 0 0"]
        leg = [f"{x}9 0 0", "0 -42 0", "0 -42 0", "0 -7 14"]
        tree += chain([side + part for part in ("Arm", "ForeArm", "Hand")], arm)
        tree += chain([side + part for part in ("UpLeg", "Leg", "Foot")], leg)
    rows = [
        f"{frame} 90 0 {12 * frame} " + " ".join(f"{25 * math.sin(frame / 6 + k):.3f}" for k in range(14 * 3))
        for frame in range(61)
    ]
    root = "ROOT Hips { OFFSET 0 0 0 CHANNELS 4 Xposition Yposition Zposition Yrotation"
    return f"HIERARCHY\n{root}\n{tree}}}\nMOTION\nFrames: 61\nFrame Time: 0.03333\n" + "\n".join(rows)


shutil.rmtree(FOLDER, ignore_errors=True)
FOLDER.mkdir(parents=True)
(FOLDER / "dance.bvh").write_text(dance())

body = {"op": "add_body", "name": "Ana"}
walk = {"op": "walk", "body": "Ana", "distance": 2}
capture = {"op": "add_motion", "body": "Ana", "file": "dance.bvh"}
turns = [
    {"op": "turn_joint", "body": "Ana", "joint": "l_shoulder", "angles": [-1, 0.5, 1]},
    {"op": "turn_joint", "body": "Ana", "joint": "r_knee", "angles": [1.2, 0, 0]},
]
eigenskin = {"op": "set_skin_method", "method": "eigenskin"}
other = 'Zoë "2" <&>'
second_body = [
    {"op": "add_body", "name": other, "sex": "male", "set": {"mass": "140kg"}},
    {"op": "set_property", "object": other, "path": "transform.rotation", "value": [0, 0.6, 0, 0.8]},
    {"op": "walk", "body": other, "distance": 1},
]

export("standing", [body])
export("skin", [body], options=["--only", "body"])
export("posed", [body, *turns])
export("capture", [body, capture], times=[0, 0.51, 1.27, 1.999])
export("pair", [body, capture, *turns, walk, *second_body], times=[1.3])
export("eigenskin", [body, capture, *turns, eigenskin], times=[0.317, 1.111], options=["--only", "body"])
export("character", [body, capture, {"op": "make_character"}], times=[0.9], options=["--only", "character"])
for level in range(4):
    export(f"walk_level_{level}", [{**body, "hanim_level": level}, walk], times=[0, 1.71])
toile("convert", "dance.bvh", "-o", "bare_skeleton.glb")
