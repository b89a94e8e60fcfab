"""The peer: FastAPI, uvicorn and onnxruntime serving the ONNX file in $MODEL, set up to be as fast as they can.

One process a core, each with a one-thread session that runs on the event loop. Bodies skip pydantic, and go through
orjson or numpy.
"""

import io
import os

import numpy as np
import onnxruntime
import orjson
from fastapi import FastAPI, Request, Response

options = onnxruntime.SessionOptions()
options.intra_op_num_threads = 1
session = onnxruntime.InferenceSession(os.environ["MODEL"], options, providers=["CPUExecutionProvider"])
labels = orjson.loads(session.get_modelmeta().custom_metadata_map["shapecontext"])["labels"]
app = FastAPI()


@app.get("/ready")
async def ready() -> Response:
    return Response()


@app.post("/classify")
async def classify(request: Request) -> Response:
    body = await request.body()
    is_json = request.headers.get("content-type") == "application/json"
    points = np.asarray(orjson.loads(body)["points"] if is_json else np.load(io.BytesIO(body)), dtype=np.float32)
    scores = session.run(["probabilities"], {"points": points[None]})[0][0]
    top = [{"label": labels[index], "score": float(scores[index])} for index in np.argsort(-scores)[:5]]
    return Response(orjson.dumps({"results": [{**top[0], "top": top}]}), media_type="application/json")
