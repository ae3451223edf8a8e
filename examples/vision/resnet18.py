"""timm's pretrained ResNet-18 as an ONNX model, and the names of its classes, both from the Hugging Face hub."""

import json
from pathlib import Path
from typing import Any

from huggingface_hub import hf_hub_download
from onnx import ModelProto, TensorProto, helper, numpy_helper
from safetensors.numpy import load_file


def class_names() -> list[str]:
    names = json.loads(Path(hf_hub_download("microsoft/resnet-50", "config.json")).read_bytes())["id2label"]
    return [names[str(k)].partition(",")[0] for k in range(len(names))]


def resnet18() -> ModelProto:
    weights = load_file(hf_hub_download("timm/resnet18.a1_in1k", "model.safetensors"))
    nodes: list[Any] = []

    def add(operator: str, *inputs: str, **attributes: Any) -> str:
        nodes.append(helper.make_node(operator, inputs, [name := f"value{len(nodes)}"], **attributes))
        return name

    def layer(x: str, conv: str, norm: str, stride: int) -> str:
        x = add("Conv", x, f"{conv}.weight", strides=[stride] * 2, pads=[weights[f"{conv}.weight"].shape[2] // 2] * 4)
        return add(
            "BatchNormalization", x, *(f"{norm}.{part}" for part in ("weight", "bias", "running_mean", "running_var"))
        )

    x = add(
        "MaxPool", add("Relu", layer("image", "conv1", "bn1", 2)), kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4
    )
    for block in (f"layer{stage}.{k}" for stage in range(1, 5) for k in range(2)):
        shrinks = f"{block}.downsample.0.weight" in weights
        y = layer(
            add("Relu", layer(x, f"{block}.conv1", f"{block}.bn1", 1 + shrinks)), f"{block}.conv2", f"{block}.bn2", 1
        )
        x = add("Relu", add("Add", y, layer(x, f"{block}.downsample.0", f"{block}.downsample.1", 2) if shrinks else x))
    logits = add("Gemm", add("Flatten", add("GlobalAveragePool", x)), "fc.weight", "fc.bias", transB=1)
    graph = helper.make_graph(
        nodes,
        "resnet18",
        [helper.make_tensor_value_info("image", TensorProto.FLOAT, ["batch", 3, 224, 224])],
        [helper.make_tensor_value_info(logits, TensorProto.FLOAT, ["batch", 1000])],
        [numpy_helper.from_array(each, name) for name, each in weights.items() if each.ndim > 0],
    )
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
