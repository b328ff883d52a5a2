"""Usage: compare_characters.py TOILE FOLDER made|corpus

Plays every clip of glTF files in Toile, saved and opened again, and fails if a vertex strays by over 0.1% of the
figure's size from where the specification puts it, in the file or in Toile's export of it, which is left in FOLDER.
The corpus is held against Blender too, except for cubic clips, where Blender departs from the specification.
"""

import json
import os
import re
import shutil
import struct
import subprocess
import sys
from itertools import groupby
from pathlib import Path

import bpy
import numpy as np
from awkward_file import write_awkward_file
from blender import go_to, load, vertices_by_name
from mathutils.kdtree import KDTree
from specification import Gltf

TOILE, FOLDER = Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve()
TOLERANCE = 0.001
SKIPPED = 77
TRANSFORM = ("location", "rotation_quaternion", "scale")


def toile(*arguments):
    return subprocess.run([TOILE, *arguments], cwd=FOLDER, check=True, stdout=subprocess.PIPE).stdout


def moments_of(file):
    shares = (0.137, 0.618) if len(file.animations) > 20 else (0, 0.137, 0.31, 0.618, 0.83, 1)
    moments = [(clip, share * file.duration(clip)) for clip in range(len(file.animations)) for share in shares]
    return moments or [(None, 0)]


def in_toile(path, moments):
    objects = json.loads(toile("convert", path, "-o", "scene.toile", "-o", f"{path.name}.glb", "--json"))["objects"]
    clips = [item["name"] for item in objects if item["kind"] == "motion"]
    script = [
        {"op": "export", "file": f"{k}.obj", "time": time, "clip": "" if clip is None else clips[clip]}
        for k, (clip, time) in enumerate(moments)
    ]
    (FOLDER / "script.json").write_text(json.dumps(script))
    toile("run", "script.json", "scene.toile")
    for k in range(len(moments)):
        obj = FOLDER / f"{k}.obj"
        yield np.loadtxt(re.findall("\nv (.*)", obj.read_text()))
        obj.unlink()


def load_clips(file, clips):
    """Blender plays a file's first clip at once, so the first here is one that moves nothing."""
    document = json.loads(json.dumps({**file.json, "animations": []}))
    for clip in clips - {None}:
        document["animations"].append({**file.animations[clip], "name": f"clip{clip}"})
    if file.animations:
        document["accessors"] += [{"type": kind, "componentType": 5126, "count": 1} for kind in ("SCALAR", "VEC3")]
        document["scenes"][document.get("scene", 0)]["nodes"].append(len(document["nodes"]))
        channel = {"sampler": 0, "target": {"node": len(document["nodes"]), "path": "translation"}}
        sampler = {"input": len(document["accessors"]) - 2, "output": len(document["accessors"]) - 1}
        document["nodes"].append({})
        document["animations"].insert(0, {"name": "still", "channels": [channel], "samplers": [sampler]})
    for buffer in document["buffers"]:
        if not buffer.get("uri", "data:").startswith("data:"):
            buffer["uri"] = str(file.path.parent / buffer["uri"])
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text
    if file.binary:
        chunks += struct.pack("<I4s", len(file.binary), b"BIN\0") + file.binary
    copy = FOLDER / "copy.tmp"
    copy.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)
    load(bpy.ops.import_scene.gltf, copy)


def play(clip):
    for owner in [*bpy.data.objects, *bpy.data.shape_keys]:
        if data := owner.animation_data:
            data.action = None
            for track in data.nla_tracks:
                if track.name == f"clip{clip}":
                    data.action, data.action_slot = track.strips[0].action, track.strips[0].action_slot


def in_blender(file, moments):
    load_clips(file, {clip for clip, _ in moments})
    # Blender leaves what a clip does not move as the last one left it.
    parts = [*bpy.data.objects, *(bone for item in bpy.data.objects if item.pose for bone in item.pose.bones)]
    still = [(part, name, getattr(part, name).copy()) for part in parts for name in TRANSFORM]
    still += [(key, "value", key.value) for keys in bpy.data.shape_keys for key in keys.key_blocks]
    for clip, of_clip in groupby(moments, key=lambda moment: moment[0]):
        play(clip)
        for part, name, value in still:
            setattr(part, name, value)
        for _, time in of_clip:
            go_to(time)
            yield np.concatenate(list(vertices_by_name().values()))[:, [0, 2, 1]] * [1, 1, -1]


def farthest(paths, others):
    """Both hold points by moment and vertex. Each vertex is matched, for all moments, by its mean place."""
    tree = KDTree(others.shape[1])
    for index, point in enumerate(others.mean(axis=0)):
        tree.insert(point, index)
    tree.balance()
    nearest = [tree.find(point)[1] for point in paths.mean(axis=0)]
    return np.linalg.norm(paths - others[:, nearest], axis=2).max()


def gap(ours, theirs):
    """As a share of the longest side of the box around the figure, when that is least."""
    theirs = np.array(list(theirs))
    return max(farthest(ours, theirs), farthest(theirs, ours)) / np.ptp(theirs, axis=1).max(axis=1).min()


def gaps_of(path, with_blender):
    file = Gltf(path)
    moments = moments_of(file)
    ours = np.array(list(in_toile(path, moments)))
    exported = Gltf(FOLDER / f"{path.name}.glb")
    some = slice(None, None, 1 + len(moments) // 60)
    yield "specification", gap(ours[some], (file.vertices(*moment) for moment in moments[some]))
    yield "export", gap(ours[some], (exported.vertices(*moment) for moment in moments[some]))
    cubic = [any(s.get("interpolation") == "CUBICSPLINE" for s in clip["samplers"]) for clip in file.animations]
    plain = [k for k, (clip, _) in enumerate(moments) if clip is None or not cubic[clip]]
    if with_blender:
        yield "Blender", gap(ours[plain], in_blender(file, [moments[k] for k in plain]))
        yield "export in Blender", gap(ours[plain[:4]], in_blender(exported, [moments[k] for k in plain[:4]]))


def draco_gap():
    """Blender packs a textured monkey with Draco, and reads it back."""
    path = FOLDER / "packed.tmp.glb"
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.mesh.primitive_monkey_add()
    bpy.ops.export_scene.gltf(filepath=str(path), export_draco_mesh_compression_enable=True)
    file = Gltf(path)
    assert "KHR_draco_mesh_compression" in file.json["extensionsRequired"]
    result = gap(np.array(list(in_toile(path, [(None, 0)]))), in_blender(file, [(None, 0)]))
    path.unlink()
    return result


shutil.rmtree(FOLDER, ignore_errors=True)
FOLDER.mkdir(parents=True)
gaps = {}
if sys.argv[3] == "made":
    files = [FOLDER / f"awkward{seed}.gltf" for seed in range(3)]
    for seed, path in enumerate(files):
        write_awkward_file(path, seed)
    gaps["Draco", "Blender"] = draco_gap()
elif corpus := os.environ.get("TOILE_CORPUS"):
    files = sorted(path for path in Path(corpus, "gltf").rglob("*") if path.suffix in (".gltf", ".glb", ".vrm"))
else:
    sys.exit(SKIPPED)
for path in files:
    gaps |= {(path.name, peer): share for peer, share in gaps_of(path, sys.argv[3] == "corpus")}
for (name, peer), share in gaps.items():
    print(f"{name:45}{peer:20}{100 * share:.5f}%")
assert files and all(share < TOLERANCE for share in gaps.values())
