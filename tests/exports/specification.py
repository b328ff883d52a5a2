"""Where the glTF 2.0 specification puts a file's vertices, worked out in doubles with none of Toile's code."""

import base64
import json
import struct
from urllib.parse import unquote

import numpy as np

COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


def matrix_of(node):
    if "matrix" in node:
        return np.reshape(node["matrix"], (4, 4)).T
    rotation = np.array(node.get("rotation", [0, 0, 0, 1]))
    x, y, z, w = rotation / np.linalg.norm(rotation)
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    matrix = np.eye(4)
    matrix[:3, :3] = (np.eye(3) + 2 * w * cross + 2 * cross @ cross) * node.get("scale", [1, 1, 1])
    matrix[:3, 3] = node.get("translation", [0, 0, 0])
    return matrix


def interpolated(times, values, interpolation, is_rotation, time):
    values = values.reshape(len(times), 3 if interpolation == "CUBICSPLINE" else 1, -1)
    key = np.searchsorted(times, time, side="right") - 1
    if key < 0 or key == len(times) - 1 or interpolation == "STEP":
        return values[max(key, 0), values.shape[1] // 2]
    span = times[key + 1] - times[key]
    t = (time - times[key]) / span
    if interpolation == "CUBICSPLINE":
        (_, start, leaving), (arriving, end, _) = values[key], values[key + 1]
        ends = (2 * t**3 - 3 * t**2 + 1) * start + (3 * t**2 - 2 * t**3) * end
        return ends + span * ((t**3 - 2 * t**2 + t) * leaving + (t**3 - t**2) * arriving)
    start, end = values[key, 0], values[key + 1, 0]
    # The specification lets a player approximate slerp. Blender does it so, and Toile must agree with Blender.
    return (1 - t) * start + (np.copysign(t, start @ end) if is_rotation else t) * end


class Gltf:
    def __init__(self, path):
        self.path = path
        data = path.read_bytes()
        self.binary = None
        if data.startswith(b"glTF"):
            (length,) = struct.unpack_from("<I", data, 12)
            data, self.binary = data[20 : 20 + length], data[28 + length :]
        self.json = json.loads(data)
        self.animations = self.json.get("animations", [])
        self.buffers = [self.fetch(buffer.get("uri")) for buffer in self.json["buffers"]]
        self.accessors = {}

    def fetch(self, uri):
        if uri is None:
            return self.binary
        if uri.startswith("data:"):
            return base64.b64decode(uri.partition(",")[2])
        return (self.path.parent / unquote(uri)).read_bytes()

    def packed(self, place, component, count, width):
        view, kind = self.json["bufferViews"][place["bufferView"]], np.dtype(COMPONENTS[component])
        offset = view.get("byteOffset", 0) + place.get("byteOffset", 0)
        strides = (view.get("byteStride", width * kind.itemsize), kind.itemsize)
        return np.ndarray((count, width), kind, self.buffers[view["buffer"]], offset, strides)

    def read(self, index):
        if index not in self.accessors:
            accessor = self.json["accessors"][index]
            component, width = accessor["componentType"], WIDTHS[accessor["type"]]
            items = np.zeros((accessor["count"], width))
            if "bufferView" in accessor:
                items[:] = self.packed(accessor, component, len(items), width)
            if sparse := accessor.get("sparse"):
                places = self.packed(sparse["indices"], sparse["indices"]["componentType"], sparse["count"], 1)
                items[places[:, 0]] = self.packed(sparse["values"], component, sparse["count"], width)
            if accessor.get("normalized"):
                items = np.maximum(items / np.iinfo(COMPONENTS[component]).max, -1)
            self.accessors[index] = items
        return self.accessors[index]

    def duration(self, clip):
        return max(self.read(sampler["input"]).max() for sampler in self.animations[clip]["samplers"])

    def nodes_at(self, clip, time):
        nodes = [dict(node) for node in self.json["nodes"]]
        for channel in [] if clip is None else self.animations[clip]["channels"]:
            sampler, path = self.animations[clip]["samplers"][channel["sampler"]], channel["target"]["path"]
            keys = self.read(sampler["input"])[:, 0], self.read(sampler["output"])
            value = interpolated(*keys, sampler.get("interpolation"), path == "rotation", time)
            nodes[channel["target"]["node"]][path] = value
        return nodes

    def vertices(self, clip, time):
        """Those that triangles use. With no clip, they are where the nodes put them."""
        nodes = self.nodes_at(clip, time)
        world = {}
        waiting = [(root, np.eye(4)) for root in self.json["scenes"][self.json.get("scene", 0)]["nodes"]]
        while waiting:
            index, above = waiting.pop()
            world[index] = above @ matrix_of(nodes[index])
            waiting += [(child, world[index]) for child in nodes[index].get("children", [])]
        parts = []
        for index in sorted(index for index in world if "mesh" in nodes[index]):
            node, mesh = nodes[index], self.json["meshes"][nodes[index]["mesh"]]
            for primitive in mesh["primitives"]:
                points = self.read(primitive["attributes"]["POSITION"]).copy()
                for weight, target in zip(node.get("weights", mesh.get("weights", [])), primitive.get("targets", [])):
                    points += weight * self.read(target["POSITION"])
                points = np.column_stack([points, np.ones(len(points))])
                skin = self.json["skins"][node["skin"]] if "skin" in node else None
                points = self.skinned(points, primitive, skin, world) if skin else points @ world[index].T
                used = np.unique(self.read(primitive["indices"])).astype(int) if "indices" in primitive else slice(None)
                parts.append(points[used, :3])
        return np.concatenate(parts)

    def skinned(self, points, primitive, skin, world):
        palette = np.array([world[joint] for joint in skin["joints"]])
        if "inverseBindMatrices" in skin:
            palette = palette @ self.read(skin["inverseBindMatrices"]).reshape(-1, 4, 4).transpose(0, 2, 1)
        attributes = sorted(primitive["attributes"].items())
        joints, weights = (
            np.hstack([self.read(accessor) for name, accessor in attributes if name.startswith(kind)])
            for kind in ("JOINTS", "WEIGHTS")
        )
        blends = np.einsum("vk,vkij->vij", weights / weights.sum(axis=1, keepdims=True), palette[joints.astype(int)])
        return np.einsum("vij,vj->vi", blends, points)
