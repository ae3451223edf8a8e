"""Small networks with the blocks of well-known ones, and random weights."""

import numpy as np
from onnx import TensorProto, helper, numpy_helper


class Builder:
    def __init__(self):
        self.nodes, self.constants, self.channels, self.random = [], [], {"x": 3}, np.random.default_rng(0)

    def constant(self, value):
        value = np.asarray(value)
        self.constants.append(
            numpy_helper.from_array(
                value.astype("float32" if value.dtype.kind == "f" else "int64"), f"c{len(self.constants)}"
            )
        )
        return self.constants[-1].name

    def __call__(self, operator, *inputs, channels=None, outputs=1, **attributes):
        names = [f"t{len(self.nodes)}_{k}" for k in range(outputs)]
        given = [each if isinstance(each, str) else self.constant(each) for each in inputs]
        self.nodes.append(helper.make_node(operator, given, names, **attributes))
        self.channels |= dict.fromkeys(names, channels or self.channels.get(given[0]))
        return names[0] if outputs == 1 else names

    def conv(self, x, channels, size=3, stride=1, group=1, norm=True, **attributes):
        inputs = self.channels[x] // group
        weights = self.random.normal(size=(channels, inputs, size, size)) * (2 / inputs) ** 0.5 / size
        attributes = attributes or {"pads": [size // 2] * 4}
        bias = [] if norm else [self.random.normal(size=channels) / 4]
        y = self("Conv", x, weights, *bias, channels=channels, strides=[stride] * 2, group=group, **attributes)
        return (
            self(
                "BatchNormalization",
                y,
                *(self.random.uniform(low, low + 0.6, channels) for low in (0.5, -0.3, -0.3, 0.7)),
            )
            if norm
            else y
        )

    def silu(self, x):
        return self("Mul", x, self("Sigmoid", x))

    def join(self, *parts):
        return self("Concat", *parts, axis=1, channels=sum(self.channels[each] for each in parts))

    def classes(self, x):
        return self(
            "Gemm",
            self("Flatten", self("GlobalAveragePool", x)),
            self.random.normal(size=(10, self.channels[x])),
            np.ones(10),
            transB=1,
        )

    def model(self, *outputs):
        x = helper.make_tensor_value_info("x", TensorProto.FLOAT, ["n", 3, "h", "w"])
        graph = helper.make_graph(
            self.nodes, "net", [x], [helper.make_empty_tensor_value_info(each) for each in outputs], self.constants
        )
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)


def resnet(n):
    x = n("MaxPool", n("Relu", n.conv("x", 16, 7, 2)), kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
    x = n("Relu", n("Add", n.conv(n("Relu", n.conv(x, 16)), 16), x))
    return n.model(n.classes(n("Relu", n("Add", n.conv(n("Relu", n.conv(x, 40, stride=2)), 40), n.conv(x, 40, 1, 2)))))


def mobilenet(n):
    x = n("HardSwish", n.conv("x", 8, stride=2, auto_pad="SAME_UPPER"))
    wide = n.conv(n("Clip", n.conv(x, 24, 1), 0.0, 6.0), 24, 5, group=24)
    return n.model(n.classes(n("Add", x, n.conv(n("Mul", wide, n("HardSigmoid", wide, alpha=1 / 6)), 8, 1))))


def efficientnet(n):
    x = n.silu(n.conv(n.silu(n.conv("x", 16, stride=2)), 16, stride=2, group=16, pads=[0, 0, 1, 1]))
    gate = n("Sigmoid", n.conv(n.silu(n.conv(n("ReduceMean", x, axes=[2, 3]), 4, 1, norm=False)), 16, 1, norm=False))
    return n.model(n.classes(n.conv(n("Mul", x, gate), 8, 1)))


def squeezenet(n):
    x = n(
        "MaxPool",
        n("Relu", n.conv("x", 16, stride=2, norm=False, pads=[0] * 4)),
        kernel_shape=[3, 3],
        strides=[2, 2],
        ceil_mode=1,
    )
    x = n("Relu", n.conv(x, 8, 1, norm=False))
    x = n("Dropout", n.join(*(n("Relu", n.conv(x, 16, size, norm=False)) for size in (1, 3))))
    return n.model(n("Softmax", n("Flatten", n("GlobalAveragePool", n.conv(x, 10, 1, norm=False)))))


def yolo(n):
    fine = n.silu(n.conv(n("LeakyRelu", n.conv("x", 8, stride=2), alpha=0.1), 16, stride=2))
    kept, worked = n("Split", n.silu(n.conv(fine, 16, stride=2)), [8, 8], axis=1, outputs=2, channels=8)
    coarse = n.join(
        kept, n("Add", worked, n.silu(n.conv(worked, 8))), n("MaxPool", worked, kernel_shape=[5, 5], pads=[2] * 4)
    )
    doubled = n(
        "Resize", coarse, "", [1.0, 1.0, 2.0, 2.0], coordinate_transformation_mode="asymmetric", nearest_mode="floor"
    )
    shape = n("Concat", n("Unsqueeze", n("Gather", n("Shape", "x"), 0), [0]), [7, -1], axis=0)
    heads = n(
        "Concat",
        *(n("Reshape", n.conv(each, 7, 1, norm=False), shape) for each in (n.join(fine, doubled), coarse)),
        axis=2,
    )
    boxes = n("Transpose", n("Mul", n("Sigmoid", n("Slice", heads, [0], [4], [1])), 64.0), perm=[0, 2, 1])
    scores = n("Sigmoid", n("Slice", heads, [4], [2**62], [1]))
    return n.model(boxes, scores, n("NonMaxSuppression", boxes, scores, [10], [0.45], [0.5], center_point_box=1))


def masks(n):
    """What PyTorch exports for a boolean index, and for an assignment to a part."""
    x = n.conv("x", 4, stride=8)
    places = n("Transpose", n("NonZero", n("Greater", x, 0.3)))
    chosen = n("GatherND", x, places)
    rows = n("Tile", np.array([[[1], [-1]]]), n("Concat", n("Shape", x, end=1), [1, 1], axis=0))
    return n.model(chosen, n("ScatterND", x, places, n("Neg", chosen)), n("GatherND", x, rows, batch_dims=1))


def traps(n):
    """What looks as if it could be fused, and cannot."""
    shared = n.conv("x", 4, norm=False)
    by_column = n("Mul", n.conv("x", 4, norm=False), n.random.normal(size=64))
    broadcast = n("Relu", n("Add", n.conv(n("GlobalMaxPool", "x"), 4, 1), shared))
    twice = n.conv("x", 4)
    gate = n("Sigmoid", twice)
    norm_after = n("BatchNormalization", n("Relu", n.conv("x", 4)), *n.random.uniform(0.5, 1, (4, 4)))
    up = n(
        "ConvTranspose",
        shared,
        n.random.normal(size=(4, 3, 3, 3)),
        np.ones(3),
        strides=[2, 2],
        pads=[1] * 4,
        output_padding=[1, 1],
    )
    return n.model(
        shared,
        n("Relu", shared),
        by_column,
        broadcast,
        n("Add", twice, twice),
        gate,
        n("Mul", twice, gate),
        norm_after,
        up,
    )


NETWORKS = {each.__name__: each for each in (resnet, mobilenet, efficientnet, squeezenet, yolo, masks, traps)}
