"""Usage: compare_in_blender.py FOLDER

Imports each GLB file of write_exports.py into Blender, and fails if a vertex lands over 0.2 mm from where Toile's own
OBJ of that moment has it. Blender reads the OBJ files too, and must find the skin watertight.
"""

import sys
from pathlib import Path

import bpy
import numpy as np
from blender import go_to, load, vertices_by_name

TOLERANCE = 0.0002


def greatest_errors(glb):
    expected = {}
    for obj in sorted([*glb.parent.glob(f"{glb.stem}.obj"), *glb.parent.glob(f"{glb.stem}@*.obj")]):
        load(bpy.ops.wm.obj_import, obj)
        expected[obj.stem] = vertices_by_name()
    load(bpy.ops.import_scene.gltf, glb)
    assert any(item.type == "ARMATURE" for item in bpy.data.objects), f"{glb.name} has no armature"
    for moment, meshes in expected.items():
        go_to(float(moment.partition("@")[2] or 0))
        shown = vertices_by_name()
        assert shown.keys() == meshes.keys(), (shown.keys(), meshes.keys())
        # glTF adds its copies along UV seams after the mesh's own vertices.
        gaps = [np.linalg.norm(shown[name][: len(points)] - points, axis=1).max() for name, points in meshes.items()]
        yield moment, max(gaps)


def check_watertight(obj):
    load(bpy.ops.wm.obj_import, obj)
    (mesh,) = bpy.data.meshes
    faces_at_edge = np.bincount([corner.edge_index for corner in mesh.loops])
    assert (faces_at_edge == 2).all(), f"{obj.name} is not watertight"
    assert len(mesh.uv_layers) == 1


folder = Path(sys.argv[1])
check_watertight(folder / "skin.obj")
errors = dict(error for glb in sorted(folder.glob("*.glb")) for error in greatest_errors(glb))
for moment, error in errors.items():
    print(f"{moment}: {1000 * error:.4f} mm")
assert len(errors) == len(list(folder.glob("*.obj")))
assert max(errors.values()) < TOLERANCE
