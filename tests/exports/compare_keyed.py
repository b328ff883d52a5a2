"""Usage: compare_keyed.py TOILE FOLDER

Keys a shot, and plays its GLB file in Blender. Its meshes must be where Toile's OBJ of each moment has them, its camera
must cut, and its sun must be as strong as Toile shows it.
"""

import json
import math
import shutil
import subprocess
import sys
from pathlib import Path

import bpy
import numpy as np
from blender import go_to, load, vertices_by_name

TOILE, FOLDER = Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve()
FRAMES = (5, 14, 30)
TOLERANCE = 0.0005


def toile(line: str) -> None:
    subprocess.run([TOILE, *line.split()], cwd=FOLDER, check=True, stdout=subprocess.DEVNULL)


def keys(name: str, path: str, values: dict, interpolation: str = "cubic") -> list[dict]:
    common = {"op": "set_key", "object": name, "path": path, "interpolation": interpolation}
    return [{**common, "time": time, "value": value} for time, value in values.items()]


def seen() -> dict[str, np.ndarray]:
    """What is hidden has shrunk to one point."""
    return {name: points for name, points in vertices_by_name().items() if np.ptp(points, axis=0).max() > 1e-4}


SHOT = [
    {"op": "add_body", "name": "Ana"},
    *keys("Ana", "joints.l_elbow.rotation", {0: [0, 0, 0], 1: [-1.5, 0, 0]}),
    *keys("Ana", "transform.translation", {0: [0, 0, 0], 1.5: [0.5, 0, 1]}),
    {"op": "add_goal", "joint": "r_radiocarpal", "position": [-0.3, 1.2, 0.5]},
    {"op": "add_prop", "name": "Cup", "shape": "cylinder", "size": 0.1, "position": [0.5, 1, 0.1]},
    {"op": "key_parent", "object": "Cup", "parent": "Ana", "joint": "l_radiocarpal", "time": 0.25},
    {"op": "key_parent", "object": "Cup", "time": 1},
    {"op": "add_prop", "name": "Ball", "shape": "sphere"},
    *keys("Ball", "transform.translation", {0: [2, 3, 0], 0.5: [2, 0.2, 0]}, "linear"),
    {"op": "add_lattice", "object": "Ball"},
    {"op": "add_prop", "name": "Crate", "position": [-2, 0.25, 0]},
    *keys("Crate", "size", {0: [0.5, 0.5, 0.5], 1: [1, 0.2, 0.5]}),
    *keys("Crate", "transform.rotation", {0: [0, 0, 0], 1.5: [0.4, 9, 0]}),
    *keys("Crate", "visible", {0: False, 0.5: True}, "step"),
    {"op": "add_camera", "name": "Wide"},
    {"op": "add_camera", "name": "Close", "eye": [1, 1.5, 2]},
    {"op": "aim", "object": "Close", "at": "Ana"},
    {"op": "cut_to_camera", "camera": "Close", "time": 1},
    {"op": "add_light", "strength": 683 * math.pi},
    *({"op": "add_light", "type": kind} for kind in ("point", "spot", "area")),
]

shutil.rmtree(FOLDER, ignore_errors=True)
FOLDER.mkdir(parents=True)
stills = [{"op": "export", "file": f"{frame}.obj", "time": frame / 24} for frame in FRAMES]
(FOLDER / "shot.json").write_text(json.dumps(SHOT + stills))
toile("run shot.json -o shot.glb")

expected = {}
for frame in FRAMES:
    load(bpy.ops.wm.obj_import, FOLDER / f"{frame}.obj")
    expected[frame] = seen()

load(bpy.ops.import_scene.gltf, FOLDER / "shot.glb")
for frame, meshes in expected.items():
    go_to(frame / 24)
    shown = seen()
    assert shown.keys() == meshes.keys(), (frame, shown.keys(), meshes.keys())
    gaps = {name: np.linalg.norm(shown[name][: len(points)] - points, axis=1).max() for name, points in meshes.items()}
    print(frame, max(gaps, key=gaps.get), max(gaps.values()))
    assert max(gaps.values()) < TOLERANCE
    filming = bpy.data.objects["Wide" if frame < 24 else "Close"]
    assert np.allclose(bpy.data.objects["Cuts"].matrix_world, filming.matrix_world, atol=1e-5)
# Blender shows a white wall as white under a sun of this strength.
assert math.isclose(bpy.data.lights["Sun"].energy, math.pi, rel_tol=1e-4), bpy.data.lights["Sun"].energy
