"""The benchmarks whose tables the docs hold, and the cells that the README repeats."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Program:
    """A source that is built twice: as NAME.ours by sateen-cc, and as NAME.peer by nvcc unless `peer` has a command."""

    source: str
    flags: str
    peer: str = ""


@dataclass(frozen=True)
class Figure:
    """Its commands run in the folder of results, and print Markdown's tables. One may end in `> FILE`.

    A first word that is no program there is a script under benchmarks/. {build} stands for the build folder.
    """

    device: str
    commands: str
    # Python's modules, whose versions are told.
    peers: str = ""
    program: Program | None = None


def _on_both(name: str, cpu: str, gpu: str, peers: str = "", gpu_peers: str = "") -> dict[str, Figure]:
    return {f"{name}-cpu": Figure("cpu", cpu, peers), f"{name}-gpu": Figure("nvidia", gpu, gpu_peers or peers)}


def _kernels(file: str) -> Figure:
    peers = "--peers {build}/opencl/intel {build}/opencl/pocl --compiler {build}/bin/sateen-cc"
    return Figure("cpu", f"kernel-bench/compare {peers} --kernels {{benchmarks}}/kernel-bench/{file}.cuh")


def _library(commands: str, source: str, flags: str) -> Figure:
    return Figure("nvidia", commands, program=Program(source, flags))


_QUESTIONS, _ESTIMATORS, _LEARNERS = "frame/db_benchmark.py", "learning/estimators.py", "sklearn xgboost lightgbm"
_FFT = "{peer} %d > {peer}.tsv; {ours} %d > {ours}.tsv; fft/compare.py {peer}.tsv {ours}.tsv"
_LAYERS = "{peer} %s > {peer}.tsv; {ours} %s > {ours}.tsv; dnn/compare.py {ours}.tsv {peer}.tsv"
_HALVES = "128 half nhwc graph"
_FFTW = "{build}/bin/sateen-cc -DWITH_FFTW -lfftw3_threads -lfftw3f_threads -lfftw3 -lfftw3f"

FIGURES = {
    "kernels-cpu": _kernels("kernels"),
    "more-kernels-cpu": _kernels("more_kernels"),
    "odd-kernels-cpu": _kernels("odd_kernels"),
    "gemm-gpu": _library("gemm/compare.py {ours} {peer}", "gemm/gemm.cu", "-lcublas"),
    "blas-gpu": _library("blas/compare.py {ours} {peer}", "blas/routines.cu", "-lcublas"),
    "solvers-gpu": _library("solver/compare.py {ours} {peer}", "solver/solvers.cu", "-lcusolver -lcublas"),
    "sparse-gpu": _library("sparse/compare.py {peer} {ours}", "sparse/sparse.cpp", "-lcusparse"),
    "random-gpu": _library("random/compare.py {peer} {ours}", "random/random.cu", "-lcurand"),
    "fft-gpu": _library(_FFT % (512, 512), "fft/fft.cpp", "-lcufft"),
    "fft-cpu": Figure("cpu", _FFT % (16, 16), program=Program("fft/fft.cpp", "-lcufft", _FFTW)),
    "convolutions-gpu": _library(_LAYERS % ((_HALVES,) * 2), "dnn/resnet50.cu", "-lcudnn"),
    "kernels-gpu": Figure("nvidia", "nvidia_kernels.py run kernels --need 0"),
    "arrays-gpu": Figure("nvidia", "array/against_cupy.py", "cupy"),
    **_on_both("numba", "numba/compare.py cpp", "numba/compare.py numba-cuda", "", "numba_cuda"),
    **_on_both(
        "frames", _QUESTIONS, f"{_QUESTIONS} --rows 1e8 --peers duckdb pandas", "pandas polars", "duckdb pandas"
    ),
    **_on_both("growth", "frame/growth.py", "frame/growth.py --rows 1e7"),
    **_on_both("estimators", f"{_ESTIMATORS} --rows 3e5", f"{_ESTIMATORS} --whole", _LEARNERS),
    "boosting-gpu": Figure("nvidia", f"{_ESTIMATORS} --rows 1e7 XGBClassifier LGBMClassifier", "xgboost lightgbm"),
    "graphs-cpu": Figure("cpu", "graph/against_networkx.py --scale 14", "networkx"),
    "search-gpu": Figure("nvidia", "graph/kronecker.py --scale 24"),
    **_on_both("images", "vision/operators.py", "vision/operators.py", "cv2"),
    **_on_both("loading", "vision/loading.py", "vision/loading.py", "torchvision"),
    **_on_both(
        "inference",
        "vision/inference.py resnet18 resnet50 mobilenetv2_100 efficientnet_b0",
        "vision/inference.py --peers pytorch --batches 1 16 64 256",
        "onnxruntime torch",
        "torch",
    ),
}


@dataclass(frozen=True)
class Headline:
    """A row of the README. A pattern picks cells by the start of their "row's first cell / column's heading"."""

    what: str
    peer: str
    figure: str
    # The geometric mean of these, and the least of those.
    mean: str
    worst: str = ""


def _ratios(what: str, peer: str, figure: str, column: str = "Ratio") -> Headline:
    return Headline(what, peer, figure, f"Geometric mean / {column}$", f".* / {column}$")


def _questions(rows: str, peer: str, figure: str, cores: str = "") -> list[Headline]:
    return [
        Headline(f"{kind} of {rows} rows", peer + cores, figure, f".* of the {kind.lower()} / {peer}$", cases)
        for kind, cases in (("Group-bys", rf"g\d.* / {peer}$"), ("Joins", rf"j\d.* / {peer}$"))
    ]


_OPENCL, _CORES = "The faster of Intel's OpenCL and PoCL", " on 16 cores"
_AGAINST_SKLEARN = "Geometric.* / Ratio", "(?!XGB|LGBM).* / Ratio"
HEADLINES = [
    _ratios("12 benchmark kernels", _OPENCL, "kernels-cpu"),
    _ratios("20 kernels of other shapes", _OPENCL, "more-kernels-cpu"),
    _ratios("24 awkward kernels", _OPENCL, "odd-kernels-cpu"),
    Headline("FFT in powers of two", "FFTW", "fft-cpu", "powers of two / Geometric", "powers of two / Least"),
    *_questions("10 million", "pandas", "frames-cpu"),
    *_questions("10 million", "Polars", "frames-cpu"),
    Headline("16 estimators", "scikit-learn", "estimators-cpu", *_AGAINST_SKLEARN),
    _ratios("14 graph algorithms", "NetworkX", "graphs-cpu"),
    Headline("ImageNet-style loading", "torchvision", "loading-cpu", "Random.* / Ratio"),
    Headline("ResNet-50 inference", "ONNX Runtime", "inference-cpu", *["resnet50.* / ONNX"] * 2),
    _ratios("12 benchmark kernels", "nvcc", "kernels-gpu", "No `-arch`"),
    *(
        Headline(f"Large GEMM in {name}", "cuBLAS", "gemm-gpu", *[rf"{name} \d+ / [NT]{{2}}"] * 2)
        for name in ("bf16", "fp32", "fp64")
    ),
    Headline("LU at 8192 in fp64", "cuSOLVER", "solvers-gpu", "getrf 8192 / D"),
    Headline("Cholesky at 8192 in fp64", "cuSOLVER", "solvers-gpu", "potrf 8192 / D"),
    Headline("SpMV", "cuSPARSE", "sparse-gpu", *[r"(?!Geometric).* / fp\d+$"] * 2),
    Headline("FFT in powers of two", "cuFFT", "fft-gpu", "powers of two / Geometric", "powers of two / Least"),
    Headline("ResNet-50's convolutions in half, in total time", "cuDNN", "convolutions-gpu", "The net.* / All", ".*"),
    Headline("Array operations from Python", "CuPy", "arrays-gpu", "All / Every", ".* / Ratio"),
    _ratios("16 Numba kernels", "numba-cuda", "numba-gpu"),
    *_questions("100 million", "DuckDB", "frames-gpu", _CORES),
    Headline("16 estimators", f"scikit-learn{_CORES}", "estimators-gpu", *_AGAINST_SKLEARN),
    Headline("Boosting on 10 million rows", f"XGBoost{_CORES}", "boosting-gpu", "XGB.* / Ratio"),
    Headline("ImageNet-style loading", f"torchvision{_CORES}", "loading-gpu", "Random.* / Ratio"),
    Headline("ResNet-50 inference", "PyTorch", "inference-gpu", *["resnet50.* / PyTorch"] * 2),
]
