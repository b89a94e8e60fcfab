"""Runs an ONNX file in OpenCV's own engine, which shares no code with ONNX Runtime, and prints the probabilities."""

import json
import sys

import cv2
import numpy

path, points, *category = sys.argv[1:]
clouds = numpy.load(points)
network = cv2.dnn.readNetFromONNX(path, cv2.dnn.ENGINE_NEW)
network.setInput(clouds, "points")
if category:
    network.setInput(numpy.full(len(clouds), int(category[0]), numpy.int64), "category")
print(json.dumps(network.forward("probabilities").ravel().tolist()))
