#!/usr/bin/env python3
"""Times networks in Sateen, ONNX Runtime and PyTorch, on the device that Sateen chooses, and compares their logits.

The networks are timm's, exported to ONNX here. Each time is the best of several runs, with the input on the device.
"""

import argparse
import io
import time
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import timm
import torch

import sateen
from sateen import vision

HEADINGS = {"onnxruntime": "ONNX Runtime", "pytorch": "PyTorch"}


def exported(network: Any) -> bytes:
    file: Any = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network, (torch.zeros(1, 3, 224, 224),), file, dynamo=False, input_names=["x"], dynamic_axes={"x": {0: "n"}}
        )
    return bytes(file.getvalue())


def runners(network: Any, peers: list[str]) -> dict[str, Callable[[Any], Callable[[], Any]]]:
    """Each takes a batch, and gives a function that runs it and brings the logits to the host."""
    file, place = exported(network), "cpu" if sateen.Device().kind == "cpu" else "cuda"
    model = vision.Model(file, tf32=torch.backends.cudnn.allow_tf32)

    def ours(x: Any) -> Callable[[], Any]:
        there = sateen.array.asarray(x, copy=True)
        return lambda: model.run(there).get()

    def pytorch(x: Any) -> Callable[[], Any]:
        there = torch.from_numpy(x).to(place, memory_format=torch.channels_last)
        moved = network.to(place, memory_format=torch.channels_last)
        return lambda: moved(there).cpu().numpy()

    def onnxruntime(x: Any) -> Callable[[], Any]:
        import onnxruntime

        session = onnxruntime.InferenceSession(file)
        return lambda: session.run(None, {"x": x})[0]

    return {"sateen": ours} | {each.__name__: each for each in (onnxruntime, pytorch) if each.__name__ in peers}


def best_time(run: Callable[[], Any]) -> float:
    # The last library's threads stop spinning.
    time.sleep(0.3)
    times: list[float] = []
    while len(times) < 4 or sum(times[1:]) < 2:
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("networks", nargs="*", default=["resnet50"])
    parser.add_argument("--batches", nargs="*", type=int, default=[1, 16])
    parser.add_argument("--peers", nargs="*", choices=HEADINGS, default=HEADINGS)
    parser.add_argument("--pretrained", action="store_true", help="download the weights")
    given = parser.parse_args()
    torch.set_grad_enabled(False)
    torch.backends.cudnn.benchmark = True
    peers = [heading for name, heading in HEADINGS.items() if name in given.peers]
    print(f"| Network | Batch | ms | {' | '.join(peers)} |\n|---|---|---|{'---|' * len(peers)}")
    for name in given.networks:
        makers = runners(timm.create_model(name, pretrained=given.pretrained).eval(), given.peers)
        for count in given.batches:
            x = np.random.default_rng(0).normal(size=(count, 3, 224, 224)).astype(np.float32)
            ours, *others = (make(x) for make in makers.values())
            seconds = best_time(ours)
            cells = [f"{best_time(run) / seconds:.2f} ({abs(run() - ours()).max():.0e})" for run in others]
            print(f"| {name} | {count} | {seconds * 1e3:,.1f} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
