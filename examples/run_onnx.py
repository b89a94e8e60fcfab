"""Runs an exported classifier or scene model on an NPY file of z-up rows: python run_onnx.py MODEL.onnx POINTS.npy"""

import json
import sys

import numpy as np
import onnxruntime

session = onnxruntime.InferenceSession(sys.argv[1])
about = json.loads(session.get_modelmeta().custom_metadata_map["shapecontext"])
rows = np.load(sys.argv[2]).astype(np.float64)
rows[:, :3] -= rows[:, :3].min(0)  # float32 cannot hold georeferenced coordinates


def predict(points):
    return session.run(["probabilities"], {"points": points[None].astype(np.float32)})[0][0]


def segment(rows, voxel, size, margin, **_):
    """Rows are x, y, z in metres and red, green, blue from 0 to 255 (128 without colour)."""
    _, voxel_of = np.unique(rows[:, :3] // voxel, axis=0, return_inverse=True)
    voxels = np.stack([np.bincount(voxel_of, column) for column in rows.T], 1) / np.bincount(voxel_of)[:, None]
    voxels[:, 2] -= np.quantile(voxels[:, 2], 0.01)  # the floor is at 0
    votes = np.zeros((len(voxels), len(about["labels"])))
    for centre in (np.unique(voxels[:, :2] // size, axis=0) + 0.5) * size:
        inside = np.abs(voxels[:, :2] - centre).max(1) <= size / 2 + margin
        votes[inside] += predict(voxels[inside] - [*centre, 0, 0, 0, 0])
    return votes.argmax(1)[voxel_of]


if about["task"] == "classify":
    print(about["labels"][predict(rows).argmax()])
else:
    print(json.dumps(segment(rows, **about["tiling"]).tolist()))
