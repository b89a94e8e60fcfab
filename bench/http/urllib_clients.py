"""Posts an NPY file's clouds from threads of urllib, on a new connection each time, and prints the ms a request.

python urllib_clients.py URL FILE THREADS SECONDS
"""

import io
import sys
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor

import numpy

url, file, threads, seconds = sys.argv[1], sys.argv[2], int(sys.argv[3]), float(sys.argv[4])
# The server is on this machine, whatever proxy the environment names.
opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def encode(cloud: numpy.ndarray) -> bytes:
    body = io.BytesIO()
    numpy.save(body, cloud)
    return body.getvalue()


def post_until(end: float) -> int:
    count = 0
    while time.perf_counter() < end:
        request = urllib.request.Request(url, bodies[count % len(bodies)], {"Content-Type": "application/octet-stream"})
        with opener.open(request) as reply:
            reply.read()
        count += 1
    return count


bodies = [encode(cloud) for cloud in numpy.load(file)]
start = time.perf_counter()
with ThreadPoolExecutor(threads) as pool:
    requests = sum(pool.map(post_until, [start + seconds] * threads))
print(1000 * (time.perf_counter() - start) / requests)
