"""Times a training step of a traced network in PyTorch, without its geometry: train_step.py FOLDER"""

import json
import sys
import time
from functools import cache
from pathlib import Path

import numpy
import torch
from torch import nn
from torch.nn import functional as F

folder = Path(sys.argv[1])
job = json.loads((folder / "job.json").read_text())
clouds, steps = job["clouds"], {step["id"]: step for step in job["steps"]}
layers = nn.ModuleDict()
for id, step in steps.items():
    if step["op"] == "dense":
        linear = nn.Linear(sum(steps[i]["width"] for i in step["inputs"]), step["width"], bias=not step["norm"])
        layers[str(id)] = nn.Sequential(linear, nn.BatchNorm1d(step["width"]) if step["norm"] else nn.Identity())


@cache
def given(role, id):
    return torch.from_numpy(numpy.load(folder / f"{role}{id}.npy"))


def bin_sums(x, members, step):
    selection = step["inputs"][1]
    return F.embedding_bag(given(members, selection), x, given("starts", selection), mode="sum").view(-1, step["width"])


def run(step, x=None, *others):
    width, last = step["width"], step["inputs"][-1:]
    match step["op"], step.get("how"):
        case ("channels" | "offsets"), _:
            return given("measure", step["id"]).view(-1, width)
        case "dense", _:
            y = layers[str(step["id"])](torch.cat([x, *others], 1) if others else x)
            return y.relu_() if step["relu"] else y
        case "add", _:
            return x + others[0]
        case "gate", _:
            return x * others[0].sigmoid()
        case "concat", _:
            return torch.cat([x, *others], 1)
        case "gather", _:
            return x.index_select(0, given("rows", *last))
        case "aggregate", _:
            return bin_sums(x, "members", step)
        case "reduce", "bins":
            return bin_sums(x, "pairs", step)
        case "reduce", "max":
            return x.view(-1, steps[last[0]]["k"], width).amax(1)
        case "pool", how:
            return (torch.amax if how == "max" else torch.mean)(x.view(clouds, -1, width), 1)
        case "attend", _:
            split = [t.view(clouds, len(t) // clouds, step["heads"], -1).transpose(1, 2) for t in (x, *others)]
            return F.scaled_dot_product_attention(*split).transpose(1, 2).reshape(-1, width)


optimizer = torch.optim.AdamW(layers.parameters(), fused=True)


def timed_step(bfloat16):
    start, values = time.perf_counter(), {}
    with torch.autocast("cpu", enabled=bfloat16):
        for id, step in steps.items():
            values[id] = run(step, *(values[i] for i in step["inputs"]))
    optimizer.zero_grad()
    F.cross_entropy(values[job["logits"]].float(), torch.arange(clouds) % 2).backward()
    optimizer.step()
    return 1000 * (time.perf_counter() - start)


print([min(timed_step(bfloat16) for _ in range(job["runs"])) for bfloat16 in sorted({False, job["bfloat16"]})])
