"""Shares a GPU with PyTorch and its real CUDA. The argument says which starts first."""

import sys
import warnings

if sys.argv[1] == "torch":
    import torch

    torch.ones(1, device="cuda")

from numba import cuda

cuda.current_context()

import torch  # noqa: E402


@cuda.jit
def double(x):
    x[cuda.grid(1)] *= 2


warnings.simplefilter("ignore")
double[1, 1](torch.ones(1, device="cuda"))
for stream in (torch.cuda.default_stream(), torch.cuda.Stream()):
    with torch.cuda.stream(stream):
        torch.cuda._sleep(50_000_000)
        tensor = torch.full((1024,), 3.0, device="cuda")
        double[4, 256](tensor)
        cuda.synchronize()
        assert tensor.sum().item() == 6 * 1024

view = cuda.as_cuda_array(tensor)
double[4, 256](view)
assert (view.copy_to_host() == 12).all()
assert torch.as_tensor(cuda.to_device([1.0, 2.0]), device="cuda").sum().item() == 3
print("passed")
