"""Drives the server at HOST:PORT with an unchanged tritonclient, and prints what it got as JSON.

Standard input holds {"classifier", "parts", "points"}: two model names and one cloud.
"""

import json
import sys

import numpy as np
import tritonclient.http as triton
from tritonclient.utils import InferenceServerException, np_to_triton_dtype

client = triton.InferenceServerClient(sys.argv[1])
job = json.load(sys.stdin)
points = np.array([job["points"]] * 2, dtype=np.float32)


def infer(model: str, tensors: dict[str, np.ndarray], binary: bool, named: bool = True, **options: str) -> list:
    inputs = [
        triton.InferInput(name, list(array.shape), np_to_triton_dtype(array.dtype)).set_data_from_numpy(array, binary)
        for name, array in tensors.items()
    ]
    outputs = [triton.InferRequestedOutput("probabilities", binary)] if named else None
    return client.infer(model, inputs, outputs=outputs, **options).as_numpy("probabilities").tolist()


def refusal() -> str:
    try:
        infer(job["classifier"], {"points": points.astype(np.float64)}, True)
    except InferenceServerException as error:
        return str(error)
    return ""


classifier, cloud = job["classifier"], {"points": points}
report = {
    "health": [
        client.is_server_live(),
        client.is_server_ready(),
        client.is_model_ready(classifier),
        client.is_model_ready(classifier, "1"),
        client.is_model_ready("nothing"),
    ],
    "server": client.get_server_metadata(),
    "model": client.get_model_metadata(classifier),
    "classes": [
        infer(classifier, cloud, False),
        infer(classifier, cloud, True, model_version="1", request_id="7"),
        infer(classifier, cloud, True, named=False),
        infer(classifier, cloud, True, request_compression_algorithm="gzip", response_compression_algorithm="gzip"),
        infer(classifier, cloud, False, request_compression_algorithm="deflate"),
    ],
    "parts": [infer(job["parts"], {**cloud, "category": np.array([1, 0])}, binary)[0] for binary in (False, True)],
    "refusal": refusal(),
}
json.dump(report, sys.stdout)
