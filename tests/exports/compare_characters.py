"""Usage: compare_characters.py TOILE FOLDER made|corpus

Plays every clip of glTF files in Toile, saved and opened again, and fails if a vertex strays by over 0.1% of the
figure's size from where the specification puts it, in the file or in Toile's export of it, which is left in FOLDER.
The corpus is held against Blender too, except for cubic clips, where Blender departs from the specification.
"""

import json
import os
import shutil
import struct
import subprocess
import sys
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


def toile(*arguments):
    return subprocess.run([TOILE, *arguments], cwd=FOLDER, check=True, stdout=subprocess.PIPE).stdout


def moments_of(file):
    shares = (0.137, 0.618, 1) if len(file.animations) > 20 else (0, 0.137, 0.31, 0.618, 0.83, 1)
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
        yield np.loadtxt([line[2:] for line in obj.read_text().splitlines() if line.startswith("v ")])
        obj.unlink()


def load_clips(file, clips):
    """Blender leaves what a clip does not move as the last one left it, so it is given only clips that move the same."""
    animations = [{**file.animations[clip], "name": f"clip{clip}"} for clip in clips if clip is not None]
    buffers = [{**buffer} for buffer in file.json["buffers"]]
    for buffer in buffers:
        if not buffer.get("uri", "data:").startswith("data:"):
            buffer["uri"] = str(file.path.parent / buffer["uri"])
    text = json.dumps({**file.json, "animations": animations, "buffers": buffers}).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text
    if file.binary:
        chunks += struct.pack("<I4s", len(file.binary), b"BIN\0") + file.binary
    copy = FOLDER / "copy.tmp"
    copy.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)
    load(bpy.ops.import_scene.gltf, copy)


def play(clip):
    for owner in [*bpy.data.objects, *bpy.data.shape_keys]:
        for track in owner.animation_data.nla_tracks if owner.animation_data else []:
            if track.name == f"clip{clip}":
                owner.animation_data.action = track.strips[0].action
                owner.animation_data.action_slot = track.strips[0].action_slot


def in_blender(file, moments):
    loaded = None
    channels = [{tuple(channel["target"].values()) for channel in clip["channels"]} for clip in file.animations]
    for clip, time in moments:
        alike = [other for other in range(len(channels)) if channels[other] == channels[clip]]
        if loaded != alike:
            load_clips(file, loaded := alike)
        play(clip)
        go_to(time)
        yield np.concatenate(list(vertices_by_name().values()))[:, [0, 2, 1]] * [1, 1, -1]


def farthest(paths, others):
    """Both hold points by moment and vertex. Each vertex is matched with one of the others for all moments."""
    tree = KDTree(others.shape[1])
    for index, point in enumerate(others.mean(axis=0)):
        tree.insert(point, index)
    tree.balance()
    near = np.array([[found[1] for found in tree.find_n(point, 12)] for point in paths.mean(axis=0)])
    return np.min([np.linalg.norm(paths - others[:, column], axis=2).max(axis=0) for column in near.T], axis=0).max()


def gap(ours, theirs):
    """As a share of the longest side of the box around the figure, when that is least."""
    theirs = np.array(list(theirs))
    return max(farthest(ours, theirs), farthest(theirs, ours)) / np.ptp(theirs, axis=1).max(axis=1).min()


def gaps_of(path, with_blender):
    file = Gltf(path)
    moments = moments_of(file)
    ours = np.array(list(in_toile(path, moments)))
    exported = Gltf(FOLDER / f"{path.name}.glb")
    yield "specification", gap(ours, (file.vertices(*moment) for moment in moments))
    yield "export", gap(ours, (exported.vertices(*moment) for moment in moments))
    cubic = [any(s.get("interpolation") == "CUBICSPLINE" for s in clip["samplers"]) for clip in file.animations]
    plain = [k for k, (clip, _) in enumerate(moments) if clip is None or not cubic[clip]]
    if with_blender:
        yield "Blender", gap(ours[plain], in_blender(file, [moments[k] for k in plain]))
        yield "export in Blender", gap(ours[plain[:6]], in_blender(exported, [moments[k] for k in plain[:6]]))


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
