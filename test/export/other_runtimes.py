"""Checks an ONNX file and runs it in other engines: prints its nodes' element types, and each engine's probabilities."""

import json
import sys

import numpy
import onnx
import onnxruntime
from onnx.reference import ReferenceEvaluator

ENGINES = {
    "onnxruntime": lambda path, feeds: onnxruntime.InferenceSession(path).run(["probabilities"], feeds)[0],
    "reference": lambda path, feeds: ReferenceEvaluator(path).run(["probabilities"], feeds)[0],
}

path, points, *engines = sys.argv[1:]
onnx.checker.check_model(path, full_check=True)
graph = onnx.shape_inference.infer_shapes(onnx.load(path), strict_mode=True).graph
types = {value.name: value.type.tensor_type.elem_type for value in [*graph.input, *graph.value_info, *graph.output]}
types |= {tensor.name: tensor.data_type for tensor in graph.initializer}
# Slice's kernels are told apart by the type of its indices, and all others by that of their first input.
nodes = {(n.op_type, onnx.TensorProto.DataType.Name(types[n.input[n.op_type == "Slice"]])) for n in graph.node}

feeds = {"points": numpy.load(points)} if engines else {}
if engines and any(value.name == "category" for value in graph.input):
    feeds["category"] = numpy.zeros(len(feeds["points"]), numpy.int64)
print(json.dumps({"nodes": sorted(nodes), **{name: ENGINES[name](path, feeds).ravel().tolist() for name in engines}}))
