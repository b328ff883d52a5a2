"""Usage: compare_strokes.py TOILE FOLDER

The street as SVG, drawn by librsvg, and as a GLB that is read back, must each look as its PNG does. In Blender, strokes
on a walking body, a joint, baked cloth and a layer of frames must be where Toile's OBJ of that moment has them.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import bpy
import numpy as np
from blender import go_to, load, vertices_by_name

TOILE, FOLDER = Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve()
MOMENT = 0.75


def toile(line: str) -> None:
    subprocess.run([TOILE, *line.split()], cwd=FOLDER, check=True, stdout=subprocess.DEVNULL)


def blurred(name: str) -> np.ndarray:
    """The means of blocks of 8 by 8 pixels, in which a medium's grain is lost."""
    image = bpy.data.images.load(str(FOLDER / name))
    width, height = image.size
    return np.array(image.pixels).reshape(height // 8, 8, width // 8, 8, 4).mean(axis=(1, 3))[..., :3]


def check_street() -> None:
    view = "--size 640x360 --fov 52 --background paper"
    toile("sample street -o street.toile -o street.glb")
    toile(f"render street.toile {view} --eye 0.4,1.5,6.5 --target 0,4,-12 -o street.png -o street.svg")
    # Meshes cast a shadow on the floor, as canvases do not, so these go beneath it.
    sink = {"op": "set_property", "object": "street", "path": "transform.translation", "value": [0, -100, 0]}
    (FOLDER / "sink.json").write_text(json.dumps([sink]))
    toile("run sink.json street.glb -o meshes.toile")
    toile(f"render meshes.toile {view} --eye 0.4,-98.5,6.5 --target 0,-96,-12 -o glb.png")
    subprocess.run(["rsvg-convert", "street.svg", "-o", "svg.png"], cwd=FOLDER, check=True)
    for name in ("svg", "glb"):
        errors = np.abs(blurred(f"{name}.png") - blurred("street.png")).max(axis=2)
        print(f"{name}: mean {errors.mean():.4f}, and {100 * (errors > 0.15).mean():.2f}% of blocks over 0.15")
        assert errors.mean() < 0.04
        assert (errors > 0.15).mean() < 0.02


def stroke_points(canvas: str) -> np.ndarray:
    """A drawing that is not on has shrunk to one point."""
    meshes = [points for name, points in vertices_by_name().items() if name.startswith(canvas)]
    return np.concatenate([points for points in meshes if np.ptp(points, axis=0).max() > 1e-4])


def check_in_blender(scene: str, canvases: dict[str, str]) -> None:
    """`canvases` has the start of each one's name in the OBJ, and in the GLB."""
    toile(f"convert {scene}.toile --only strokes -o {scene}.glb")
    toile(f"convert {scene}.toile --only strokes --time {MOMENT} -o {scene}.obj")
    load(bpy.ops.wm.obj_import, FOLDER / f"{scene}.obj")
    expected = {in_glb: stroke_points(in_obj) for in_obj, in_glb in canvases.items()}
    load(bpy.ops.import_scene.gltf, FOLDER / f"{scene}.glb")
    go_to(MOMENT)
    for name, points in expected.items():
        gaps = np.linalg.norm(stroke_points(name)[:, None] - points[None], axis=2)
        error = max(gaps.min(axis=0).max(), gaps.min(axis=1).max())
        print(f"{scene}, {name}: {1000 * error:.3f} mm")
        assert error < 0.0005


def check_motion() -> None:
    script = [
        {"op": "add_body", "name": "Ana"},
        {"op": "add_canvas", "name": "Tattoo", "on": "Ana"},
        {"op": "draw_stroke", "canvas": "Tattoo", "points": [[0.12, 0.7, 0.1], [0.13, 0.35, 0.05]]},
        {"op": "add_canvas", "name": "Kite", "joint": "l_radiocarpal"},
        {"op": "draw_stroke", "canvas": "Kite", "points": [[0, 0], [0.2, 0.4]]},
        {"op": "add_canvas", "name": "Film", "position": [1, 1, 0]},
        {"op": "add_layer", "canvas": "Film", "kind": "frames"},
        {"op": "draw_stroke", "canvas": "Film", "points": [[0, 0], [0.3, 0]]},
        {"op": "add_cel", "canvas": "Film", "frame": 12},
        {"op": "draw_stroke", "canvas": "Film", "cel": 1, "points": [[0, 0], [0, 0.3]]},
        {"op": "walk", "distance": 1},
    ]
    (FOLDER / "walker.json").write_text(json.dumps(script))
    toile("run walker.json -o walker.toile")
    check_in_blender("walker", {"Tattoo": "Ana.Tattoo", "Kite": "Ana.Kite", "Film": "Film"})


def check_cloth() -> None:
    flag = "--sheet 0.6x0.4 --spacing 5cm --upright --at 0.3,1,0 --pin 0,0,0,0,2,0"
    toile(f"drape {flag} --wind 4,0,2 --seconds 1 -o flag.toile")
    (FOLDER / "pen.csv").write_text("stroke,x,y,pressure\n1,-0.4,0.1,1\n1,0,0.2,1\n1,0.5,-0.2,1\n")
    toile("draw flag.toile --canvas cloth --time 0 --pen pen.csv --eye 0.3,1,1 --target 0.3,1,0 -o flag.toile")
    check_in_blender("flag", {"On": "On"})


shutil.rmtree(FOLDER, ignore_errors=True)
FOLDER.mkdir(parents=True)
check_street()
check_motion()
check_cloth()
