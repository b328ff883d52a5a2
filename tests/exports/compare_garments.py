"""Usage: compare_garments.py TOILE FOLDER

Writes a skinned and a baked skirt as GLB, and fails if Blender shows either over 0.2 mm from Toile's own OBJ of that
moment. The GLB has a mesh for each colour, so points are matched by their places.
"""

import shutil
import subprocess
import sys
from pathlib import Path

import bpy
import numpy as np
from blender import go_to, load, vertices_by_name

TOILE, FOLDER = Path(sys.argv[1]).resolve(), Path(sys.argv[2])
TOLERANCE = 0.0002
TIME = 1.25


def toile(*arguments: object) -> None:
    subprocess.run([TOILE, *map(str, arguments)], cwd=FOLDER, check=True, stdout=subprocess.DEVNULL)


def cloth_points() -> np.ndarray:
    meshes = vertices_by_name()
    return np.concatenate([points for name, points in meshes.items() if "skirt" in name and "buttons" not in name])


def greatest_error(name: str) -> float:
    toile("convert", f"{name}.toile", "-o", f"{name}.glb")
    toile("convert", f"{name}.toile", "--only", "garment", "-o", f"{name}_alone.glb")
    toile("convert", f"{name}.toile", "--only", "garment", "--time", TIME, "-o", f"{name}.obj")
    load(bpy.ops.wm.obj_import, FOLDER / f"{name}.obj")
    expected = cloth_points()
    load(bpy.ops.import_scene.gltf, FOLDER / f"{name}.glb")
    go_to(TIME)
    gaps = np.linalg.norm(cloth_points()[:, None] - expected[None], axis=2)
    return float(max(gaps.min(axis=0).max(), gaps.min(axis=1).max()))


shutil.rmtree(FOLDER, ignore_errors=True)
FOLDER.mkdir(parents=True)
toile("dress", "--garment", "skirt", "--garment", "shoes", "--spacing", "5cm", "-o", "skinned.toile")
toile("animate", "skinned.toile", "--walk", 1, "-o", "skinned.toile")
toile("simulate", "skinned.toile", "--quality", "live", "-o", "baked.toile")
errors = {name: greatest_error(name) for name in ("skinned", "baked")}
print({name: f"{1000 * error:.4f} mm" for name, error in errors.items()})
assert max(errors.values()) < TOLERANCE
