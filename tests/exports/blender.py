"""Blender as a reader."""

import bpy
import numpy as np


def load(importer, file):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    importer(filepath=str(file))


def go_to(seconds):
    frame = seconds * bpy.context.scene.render.fps
    bpy.context.scene.frame_set(int(frame), subframe=frame % 1)


def vertices_by_name():
    """Each mesh in the world, deformed. OBJ names have underscores for spaces."""
    graph = bpy.context.evaluated_depsgraph_get()
    meshes = {}
    for item in bpy.context.view_layer.objects:
        if item.type == "MESH" and item.visible_get():
            posed = item.evaluated_get(graph)
            points = np.empty(3 * len(posed.data.vertices), np.float32)
            posed.data.vertices.foreach_get("co", points)
            world = np.array(posed.matrix_world)
            meshes[item.name.replace(" ", "_")] = points.reshape(-1, 3) @ world[:3, :3].T + world[:3, 3]
    return meshes
