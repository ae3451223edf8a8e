"""Whole networks against ONNX Runtime, and models that cannot run."""

from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import numpy_helper

from sateen import vision
from vision.networks import NETWORKS, Builder
from vision.photos import FILES

pytestmark = pytest.mark.xdist_group("models")


def batch(size, count=2):
    images = (vision.resize(vision.load(path), size) for path in list(FILES.values())[:count])
    return np.stack([vision.normalize(each, 0.45, 0.225, channels_first=True).get() for each in images])


def assert_as_onnx_runtime(model, x, tolerance=1e-4):
    session = onnxruntime.InferenceSession(model.SerializeToString())
    wanted, found = session.run(None, {session.get_inputs()[0].name: x}), vision.Model(model).run(x)
    for ours, theirs in zip(found if len(wanted) > 1 else [found], wanted, strict=True):
        np.testing.assert_allclose(ours.get(), theirs, rtol=1e-4, atol=tolerance, strict=True)


@pytest.mark.parametrize("name", NETWORKS)
def test_network(name):
    for size, count in (((64, 48), 2), ((64, 80), 1)):
        assert_as_onnx_runtime(NETWORKS[name](Builder()), batch(size, count))


def test_what_follows_a_convolution_is_fused():
    assert vision.Model(NETWORKS["resnet"](Builder())).operators == [
        "Conv+BatchNormalization+Relu", "MaxPool", "Conv+BatchNormalization+Relu", "Conv+BatchNormalization+Add+Relu",
        "Conv+BatchNormalization+Relu", "Conv+BatchNormalization", "Conv+BatchNormalization+Add+Relu",
        "GlobalAveragePool", "Flatten", "Gemm",
    ]  # fmt: skip
    assert vision.Model(NETWORKS["efficientnet"](Builder())).operators[0] == "Conv+BatchNormalization+Swish"


@pytest.mark.full
@pytest.mark.parametrize("name", ["resnet50", "squeezenet", "shufflenet", "densenet121", "inception_v2"])
def test_the_graphs_of_the_model_zoo(name):
    """They come with ONNX, without weights, and make each of those from its shape."""
    model, random = (
        onnx.load(Path(onnx.__file__).parent / f"backend/test/data/light/light_{name}.onnx"),
        np.random.default_rng(0),
    )
    shapes = {each.name: numpy_helper.to_array(each) for each in model.graph.initializer}
    for node in [each for each in model.graph.node if each.op_type == "ConstantOfShape"]:
        shape = shapes[node.input[0]]
        values = (
            random.normal(size=shape) / np.sqrt(shape[1:].prod()) if len(shape) > 1 else random.uniform(0.5, 0.9, shape)
        )
        node.CopyFrom(
            onnx.helper.make_node("Constant", [], node.output, value=numpy_helper.from_array(values.astype("float32")))
        )
    assert_as_onnx_runtime(model, batch((224, 224), 1), 1e-6)


def test_files_and_ways_to_pass_inputs(tmp_path):
    model, x = NETWORKS["resnet"](Builder()), batch((32, 32))
    wanted = vision.Model(model.SerializeToString()).run(x).get()
    onnx.save(model, tmp_path / "a b.onnx", save_as_external_data=True, location="weights")
    loaded = vision.Model(tmp_path / "a b.onnx")
    assert loaded.inputs == [("x", np.float32, ("n", 3, "h", "w"))]
    for found in (loaded.run(x=x), loaded.run({"x": x}), loaded(x[..., ::-1].copy()[..., ::-1])):
        np.testing.assert_array_equal(found.get(), wanted)
    with pytest.raises(TypeError, match="'x' is of float32, not of float64"):
        loaded.run(x.astype(float))
    with pytest.raises(ValueError, match=r"has the shape \('n', 3, 'h', 'w'\), not \(2, 32, 32, 3\)"):
        loaded.run(x.transpose(0, 2, 3, 1))
    with pytest.raises(TypeError, match=r"takes \['x'\]"):
        loaded.run(image=x)
    (tmp_path / "weights").unlink()
    with pytest.raises(ValueError, match="a b.onnx is not a whole ONNX model.*weights"):
        vision.Model(tmp_path / "a b.onnx")


def test_all_that_is_unsupported_is_named_at_load():
    n = Builder()
    x = n(
        "Cast",
        n("Resize", n("Relu", n("Fancy", n("LSTM", "x"), domain="com.example"), bend=1), mode="sinc"),
        to=onnx.TensorProto.STRING,
    )
    with pytest.raises(
        vision.UnsupportedModelError,
        match="LSTM; .*com.example.Fancy; Relu.*bend.*; Resize with mode='sinc'; Cast with",
    ):
        vision.Model(n.model(x))


def test_a_damaged_model_gives_an_error(tmp_path):
    file, random, x = NETWORKS["squeezenet"](Builder()).SerializeToString(), np.random.default_rng(0), batch((32, 32))
    for bad in (b"", b"text", file[:5000]):
        with pytest.raises(ValueError, match="not a whole ONNX model"):
            vision.Model(bad)
    refused = 0
    for _ in range(150):
        damaged = bytearray(file)
        damaged[random.integers(1100)] = random.integers(128)
        try:
            vision.Model(bytes(damaged)).run(x)
        except (ValueError, vision.UnsupportedModelError):
            refused += 1
    assert refused > 50


@pytest.mark.parametrize(
    "operator, inputs, attributes, words",
    [
        ("ConvTranspose", [np.ones((3, 3, 2, 2))], {"strides": [0, 1]}, "strides of 't1_0' are from 1 to 65535"),
        ("MaxPool", [], {"kernel_shape": [2, 2], "pads": [-1] * 4}, "pads of 't1_0' are from 0"),
        ("MaxPool", [], {"kernel_shape": [2**31, 1]}, "kernel_shape of"),
        ("MaxPool", [], {"kernel_shape": [2, 2], "pads": [60_000] * 4}, "past the limit of 2\\^31"),
        ("MaxPool", [], {"kernel_shape": [3000] * 2, "dilations": [2, 2], "auto_pad": "SAME_UPPER"}, "65536 places"),
        ("LeakyRelu", [], {"alpha": "a"}, "not a whole ONNX model.*alpha"),
        ("ConstantOfShape", [], {"value": 1}, "not a whole ONNX model"),
        ("Add", [], {}, "not a whole ONNX model.*Add"),
        ("Clip", [[0.0, 1.0]], {}, "Clip 't1_0' cannot run"),
        ("Resize", ["", "", [1, 4, 2**31, 2**31]], {}, "past the limit"),
        ("Pad", [[0] * 7 + [2**31]], {"mode": "edge"}, "past the limit"),
        ("Tile", [[1, 1, 2**20, 2**20]], {}, "past the limit"),
    ],
)
def test_senseless_values_are_named(operator, inputs, attributes, words):
    n = Builder()
    model = n.model(n(operator, n.conv("x", 3, norm=False), *inputs, **attributes))
    with pytest.raises(ValueError, match=words):
        vision.Model(model).run(np.ones((1, 3, 8, 8), "float32"))


def test_a_response_wider_than_all_channels():
    n, x = Builder(), batch((8, 8))
    found = vision.Model(n.model(n("LRN", "x", size=10**9, alpha=1e9, beta=1.0))).run(x)
    np.testing.assert_allclose(found.get(), x / (1 + (x * x).sum(1, keepdims=True)), 1e-5)


def greedy(boxes, scores, classes, iou):
    kept = []
    for k in np.argsort(-scores, kind="stable"):
        shared = (np.minimum(boxes[kept, 2:], boxes[k, 2:]) - np.maximum(boxes[kept, :2], boxes[k, :2])).clip(0).prod(1)
        union = (boxes[kept, 2:] - boxes[kept, :2]).prod(1) + (boxes[k, 2:] - boxes[k, :2]).prod() - shared
        if not ((shared / union > iou) & (classes[kept] == classes[k])).any():
            kept.append(k)
    return kept


@pytest.mark.parametrize("count", [0, 1, 40, 1500])
def test_suppression(count):
    random = np.random.default_rng(count)
    corners = random.integers(100, size=(count, 2))
    boxes = np.hstack([corners, corners + random.integers(1, 40, (count, 2))]).astype("float32")
    scores, classes = random.integers(200, size=count) / 200, random.integers(-1, 2, count)
    assert vision.nms(boxes, scores, 0.31).tolist() == greedy(boxes, scores, classes * 0, 0.31)
    assert (
        vision.nms(boxes, scores, 0.5, classes=classes, limit=25).tolist() == greedy(boxes, scores, classes, 0.5)[:25]
    )


def test_top_k_and_boxes():
    values, places = vision.top_k(np.log([[1, 4, 1, 4], [5, 1, 2, 2]]), 3, probabilities=True)
    assert places.tolist() == [[1, 3, 0], [0, 2, 3]]
    np.testing.assert_allclose(values.get(), [[0.4, 0.4, 0.1], [0.5, 0.2, 0.2]])
    np.testing.assert_allclose(
        vision.decode_boxes([[10, 0, 5 * np.log(2), 0]], [[5, 5, 2, 4]], variances=(0.1, 0.2)).get(),
        [[5, 3, 9, 7]],
        1e-6,
    )
    rows = np.float32(
        [[10, 10, 8, 8, 0.9, 0.1], [11, 10, 8, 8, 0.8, 0.1], [11, 10, 8, 8, 0.1, 0.95], [50, 50, 4, 4, 0.2, 0.1]]
    )
    output = np.stack([rows, rows * 0])
    for first, second in (vision.detections(output.mT), vision.detections(np.insert(output, 4, 1, 2), objectness=True)):
        assert (first.boxes.tolist(), first.classes.tolist(), second.boxes.shape) == (
            [[7, 6, 15, 14], [6, 6, 14, 14]],
            [1, 0],
            (0, 4),
        )
