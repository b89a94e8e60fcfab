"""Times peers on request: a line of JSON in, a line of JSON out, in milliseconds a cloud for each engine."""

import io
import json
import os
import statistics
import sys
import time
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy
import onnxruntime
import torch
from networks import NETWORKS

warnings.simplefilter("ignore")
# PyTorch prints the graph of an export that fails, which must not mix with the replies.
replies = os.fdopen(os.dup(1), "w")
os.dup2(os.open(os.devnull, os.O_WRONLY), 1)


def eager(network, _example, threads, device):
    torch.set_num_threads(threads)
    network.to(device)

    def run(points):
        with torch.inference_mode():
            return network(torch.from_numpy(points).to(device)).cpu()

    return run


def exported(network, example, threads, device):
    file = io.BytesIO()
    try:
        torch.onnx.export(network.cpu(), (torch.from_numpy(example),), file, input_names=["points"], dynamo=False)
    except torch.onnx.errors.UnsupportedOperatorError:
        return None
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    session = onnxruntime.InferenceSession(file.getvalue(), options, [f"{device.upper()}ExecutionProvider"])
    return lambda points: session.run(None, {"points": points})


def median_call(run, batches, seconds):
    run(batches[0])
    times, end = [], time.perf_counter() + seconds
    while len(times) < 2 or time.perf_counter() < end:
        start = time.perf_counter()
        run(batches[len(times) % len(batches)])
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def measure(network, file, batch, threads, lanes, seconds, device):
    clouds = numpy.load(file)
    batches = [clouds.take(range(i, i + batch), 0, mode="wrap") for i in range(0, len(clouds), batch)]
    model, times = NETWORKS[network]().eval(), {}
    for engine in (eager, exported):
        run = engine(model, batches[0], threads, device)
        if run:
            # Both engines release the interpreter's lock while they compute.
            with ThreadPoolExecutor(lanes) as pool:
                calls = list(pool.map(lambda _: median_call(run, batches, seconds), range(lanes)))
            times[engine.__name__] = 1000 / sum(batch / call for call in calls)
    return times


for line in sys.stdin:
    print(json.dumps(measure(**json.loads(line))), file=replies, flush=True)
