# The peers of the benchmarks, and the independent readers and runtimes that the tests check against.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.12
  - pytorch-cpu
  - onnx
  - onnxruntime
  - tritonclient
  - fastapi
  - uvicorn
  - laspy
  - plyfile
  - h5py
  - lazrs-python
  - gevent
  - geventhttpclient
  - httptools
  - uvloop
  - orjson
