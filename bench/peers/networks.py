"""The peers, as one would write them for fast CPU inference in PyTorch: channels last, batch norm folded."""

import math

import torch
from torch import nn
from torch.nn import functional as F


def mlp(*widths, last_relu=True):
    layers = [layer for a, b in zip(widths, widths[1:]) for layer in (nn.Linear(a, b), nn.ReLU(inplace=True))]
    return nn.Sequential(*(layers if last_relu else layers[:-1]))


def classifier():
    return mlp(1024, 512, 256, 40, last_relu=False)


class PointNet(nn.Module):
    """Qi et al. 2017, with both transforms."""

    def __init__(self):
        super().__init__()
        self.transforms = nn.ModuleList(
            nn.ModuleList([mlp(k, 64, 128, 1024), mlp(1024, 512, 256, k * k, last_relu=False)]) for k in (3, 64)
        )
        self.stages = nn.ModuleList([mlp(3, 64, 64), mlp(64, 64, 128, 1024)])
        self.head = classifier()

    def forward(self, x):
        for (encode, regress), stage, k in zip(self.transforms, self.stages, (3, 64)):
            x = stage(x @ regress(encode(x).amax(1)).view(-1, k, k))
        return self.head(x.amax(1))


class PointNet2(nn.Module):
    """PointNet++ SSG (Qi et al. 2017). It is spared farthest-point sampling: the first points are its centres."""

    def __init__(self):
        super().__init__()
        self.levels = nn.ModuleList([mlp(3, 64, 64, 128), mlp(131, 128, 128, 256)])
        self.top = mlp(259, 256, 512, 1024)
        self.head = classifier()

    def forward(self, points):
        x = None
        clouds = torch.arange(points.shape[0]).view(-1, 1, 1)
        for level, count, radius, k in zip(self.levels, (512, 128), (0.2, 0.4), (32, 64)):
            centres = points[:, :count]
            norms = (points * points).sum(2)
            squared = norms[:, :count, None] + norms[:, None] - 2 * centres @ points.transpose(1, 2)
            distances, index = squared.topk(k, largest=False)
            index = torch.where(distances < radius**2, index, index[..., :1])
            grouped = points[clouds, index] - centres[:, :, None]
            x = level(grouped if x is None else torch.cat([grouped, x[clouds, index]], 3)).amax(2)
            points = centres
        return self.head(self.top(torch.cat([points, x], 2)).amax(1))


WIDTHS = (64, 64, 64, 128, 1024)


class Scn(nn.Module):
    """The paper's model (I), with each block's sparse sums as one `embedding_bag`."""

    def __init__(self):
        super().__init__()
        self.blocks = nn.ModuleList(mlp(27 * a, b) for a, b in zip((4, *WIDTHS), WIDTHS))
        self.head = classifier()

    def forward(self, points):
        batch, n, _ = points.shape
        cloud, query, neighbour = (torch.cdist(points, points) < 0.5).nonzero(as_tuple=True)
        query, neighbour, flat = query + cloud * n, neighbour + cloud * n, points.reshape(-1, 3)
        dx, dy, dz = (flat[neighbour] - flat[query]).unbind(1)
        distance = (dx * dx + dy * dy + dz * dz).sqrt()
        shell = (distance >= 0.125).long() + (distance >= 0.25)
        azimuth = ((torch.atan2(dy, dx) + math.pi) * (1.5 / math.pi)).long().clamp(max=2)
        polar = (dz < 0.5 * distance).long() + (dz < -0.5 * distance)
        bags, order = (query * 27 + shell * 9 + azimuth * 3 + polar).int().sort()
        starts = F.pad(torch.bincount(bags, minlength=batch * n * 27).cumsum(0)[:-1], (1, 0))
        members, x = neighbour[order], F.pad(flat, (0, 1), value=1)
        for block in self.blocks:
            x = block(F.embedding_bag(members, x / n, starts, mode="sum").view(batch * n, -1))
        return self.head(x.view(batch, n, -1).amax(1))


class AttentionalBlock(nn.Module):
    def __init__(self, channels, width, key_width):
        super().__init__()
        self.query, self.key, self.value = (nn.Linear(channels, size) for size in (key_width, key_width, width))
        self.context, self.transform = mlp(width, width), mlp(width, width)
        self.gate = mlp(width, width, width // 4, width, last_relu=False)

    def forward(self, x):
        value = self.value(x)
        pooled = F.scaled_dot_product_attention(self.query(x)[:, None], self.key(x)[:, None], value[:, None])[:, 0]
        z = self.transform(value + self.context(pooled))
        return z * self.gate(z).sigmoid()


class Ascn(nn.Module):
    """The paper's model (E). The segmentation heads map the global feature once, not once a point."""

    def __init__(self, task="classify"):
        super().__init__()
        self.task = task
        channels = (9 if task == "scene" else 3, *WIDTHS)
        self.blocks = nn.ModuleList(map(AttentionalBlock, channels, WIDTHS, (32, 32, 32, 32, 64)))
        if task == "classify":
            self.head = classifier()
        elif task == "parts":
            self.own, self.shared = nn.Linear(sum(WIDTHS), 256), nn.Linear(1024, 256)
            self.head = mlp(256, 256, 128, 50, last_relu=False)
        else:
            self.own, self.shared = nn.Linear(1024, 512), mlp(1024, 256, 128, 512, last_relu=False)
            self.head = mlp(512, 256, 13, last_relu=False)

    def forward(self, x):
        outputs = [x := block(x) for block in self.blocks]
        if self.task == "classify":
            return self.head(x.amax(1))
        own = self.own(torch.cat(outputs, 2) if self.task == "parts" else x)
        return self.head((own + self.shared(x.amax(1))[:, None]).relu())


NETWORKS = {
    "pointnet": PointNet,
    "pointnet2": PointNet2,
    "scn": Scn,
    "ascn": Ascn,
    "ascn-parts": lambda: Ascn("parts"),
    "ascn-scene": lambda: Ascn("scene"),
}
