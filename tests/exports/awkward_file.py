"""A glTF file that does, with random numbers, all that the specification allows and simple exporters never do."""

import json

import numpy as np
from specification import COMPONENTS, WIDTHS, matrix_of


class Builder:
    def __init__(self, seed):
        self.random = np.random.default_rng(seed)
        self.data = b""
        self.json = {"asset": {"version": "2.0"}, "accessors": [], "bufferViews": []}

    def view(self, items):
        self.json["bufferViews"].append({"buffer": 0, "byteOffset": len(self.data), "byteLength": items.nbytes})
        self.data += items.tobytes() + bytes(-items.nbytes % 4)
        return len(self.json["bufferViews"]) - 1

    def accessor(self, items, kind, component=5126, **more):
        items = np.ascontiguousarray(items, COMPONENTS[component])
        entry = {"type": kind, "componentType": component, "count": items.size // WIDTHS[kind]}
        self.json["accessors"].append({"bufferView": self.view(items), **entry, **more})
        return len(self.json["accessors"]) - 1

    def turns(self, count):
        turns = self.random.normal(size=(count, 4))
        return turns / np.linalg.norm(turns, axis=1, keepdims=True)

    def placed(self, scale, **more):
        translation = self.random.normal(size=3).tolist()
        return {"translation": translation, "rotation": self.turns(1)[0].tolist(), "scale": scale, **more}

    def mesh(self, mode, joints=0, targets=0):
        attributes = {"POSITION": self.accessor(self.random.normal(size=(12, 3)), "VEC3")}
        for k in range(2 if joints else 0):
            attributes[f"JOINTS_{k}"] = self.accessor(self.random.integers(joints, size=(12, 4)), "VEC4", 5121)
            weights = self.random.multinomial(127 + k, [0.25] * 4, size=12)
            attributes[f"WEIGHTS_{k}"] = self.accessor(weights, "VEC4", 5121, normalized=True)
        primitive = {"attributes": attributes, "mode": mode}
        if not targets:
            return {"primitives": [primitive]}
        primitive["targets"] = [
            {"POSITION": self.accessor(self.random.normal(size=(12, 3)), "VEC3")} for _ in range(targets)
        ]
        return {"primitives": [primitive], "weights": [0.25] * targets, "extras": {"targetNames": ["same"] * targets}}

    def skin(self, joints):
        binds = [np.linalg.inv(matrix_of(self.placed([2, 2, 2]))).T for _ in joints]
        return {"joints": joints, "inverseBindMatrices": self.accessor(binds, "MAT4")}

    def clip(self, interpolation, times, channels):
        samplers = []
        for _, path in channels:
            count = len(times) * (3 if interpolation == "CUBICSPLINE" else 1)
            if path == "rotation":
                output = self.accessor(self.turns(count), "VEC4")
            elif path == "weights":
                output = self.accessor(self.random.normal(size=2 * count), "SCALAR")
            else:
                output = self.accessor(self.random.normal(size=(count, 3)), "VEC3")
            samplers.append({"input": self.accessor(times, "SCALAR"), "output": output, "interpolation": interpolation})
        targets = [{"sampler": k, "target": {"node": node, "path": path}} for k, (node, path) in enumerate(channels)]
        return {"name": "twin", "samplers": samplers, "channels": targets}


def write_awkward_file(path, seed):
    make = Builder(seed)
    make.json["nodes"] = [
        {"matrix": matrix_of(make.placed([0.5, 0.5, 0.5])).T.ravel().tolist(), "children": [1, 8, 13]},
        make.placed([1, 1, 1], name="bone", children=[2, 5]),
        make.placed([1, 2, 0.5], children=[3, 9]),  # no joint, and shears those below it
        make.placed([-1, 1, 1], name="bone", children=[4]),
        make.placed([1, 1, 1], children=[10]),
        make.placed([0, 0, 0], name="hidden", children=[11]),
        make.placed([3, 1, 1], mesh=0, skin=0),
        {"mesh": 0, "skin": 1, "weights": [1, -0.5]},
        make.placed([1, 1, 1], mesh=1, skin=2),
        make.placed([1, -1, 2], mesh=2),
        make.placed([1, 1, 1], mesh=2, name="bone"),
        make.placed([1, 1, 1], mesh=3),
        {"mesh": 3, "name": "in the other scene"},
        {"matrix": matrix_of(make.placed([1, 2, -3])).T.ravel().tolist(), "mesh": 3},
    ]
    make.json["scenes"], make.json["scene"] = [{"nodes": [12]}, {"nodes": [0, 6, 7]}], 1
    make.json["meshes"] = [make.mesh(4, 3, 2), make.mesh(5, 2), make.mesh(6, targets=2), make.mesh(4)]
    make.json["skins"] = [make.skin([4, 1, 3]), make.skin([1, 3, 5]), {"joints": [3, 4]}]
    everything = [(node, path) for node in (1, 3, 5) for path in ("translation", "rotation", "scale")]
    make.json["animations"] = [
        make.clip("CUBICSPLINE", [0.3, 0.5, 1.7], [*everything, (6, "weights"), (9, "weights")]),
        make.clip("LINEAR", [0, 0.9, 1.1], [*everything, (6, "translation"), (10, "weights")]),
        make.clip("STEP", [0.1, 0.45, 0.8], [*everything[::2], (7, "weights"), (10, "rotation")]),
        make.clip("LINEAR", [0.5], [(4, "rotation")]),
    ]
    make.json["buffers"] = [{"uri": f"{path.stem}%20+.bin", "byteLength": len(make.data)}]
    path.with_name(f"{path.stem} +.bin").write_bytes(make.data)
    path.write_text(json.dumps(make.json))
