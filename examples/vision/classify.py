#!/usr/bin/env python3
"""Names what is in a photograph with a pretrained ResNet-18, and writes classified.png. ONNX Runtime checks the logits.

It needs onnx, onnxruntime, huggingface_hub, safetensors and Pillow, and downloads 47 MB of weights the first time.
"""

import argparse

import onnxruntime
from PIL import Image, ImageDraw
from resnet18 import class_names, resnet18

from sateen import vision
from sateen.array import Array


def network_input(photo: Array) -> Array:
    height, width = (256 * side // min(photo.shape[:2]) for side in photo.shape[:2])
    middle = vision.crop(
        vision.resize(photo, (width, height), "bicubic"), (width - 224) // 2, (height - 224) // 2, 224, 224
    )
    return vision.normalize(middle, (0.485, 0.456, 0.406), (0.229, 0.224, 0.225), channels_first=True)[None]


def draw(photo: Array, answers: list[tuple[str, float]]) -> Image.Image:
    side = min(photo.shape[:2])
    square = vision.crop(photo, (photo.shape[1] - side) // 2, (photo.shape[0] - side) // 2, side, side)
    picture = Image.new("RGB", (960, 540), "#15181d")
    picture.paste(Image.fromarray(vision.resize(square, (540, 540), "lanczos").get()))
    pen = ImageDraw.Draw(picture)
    for k, (name, chance) in enumerate(answers):
        top = 45 + 96 * k
        pen.text((575, top), f"{name}  {chance:.1%}", "white", font_size=28)
        pen.rectangle((575, top + 42, 577 + 350 * chance, top + 62), "#f0b040")
    return picture


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photograph", help="a JPEG or a PNG")
    photo = vision.load(parser.parse_args().photograph)
    network, names, x = resnet18(), class_names(), network_input(photo)
    logits = vision.Model(network).run(x)
    chances, classes = vision.top_k(logits[0], 5, probabilities=True)
    answers = [(names[k], chance) for k, chance in zip(classes.tolist(), chances.tolist(), strict=True)]
    print(*(f"{chance:6.1%}  {name}" for name, chance in answers), sep="\n")
    draw(photo, answers).save("classified.png")

    (wanted,) = onnxruntime.InferenceSession(network.SerializeToString()).run(None, {"image": x.get()})
    apart = abs(logits.get() - wanted).max()
    print(f"The logits are within {apart:.0e} of ONNX Runtime's")
    if not apart < 1e-3:
        raise SystemExit("that is too far")


if __name__ == "__main__":
    main()
