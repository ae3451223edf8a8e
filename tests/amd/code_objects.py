"""Finds the kernel images in a binary, lowers them for AMD GPUs, and holds each code object to the image's tables."""

import re
import struct
from dataclasses import dataclass
from pathlib import Path

from harness import BUILD, succeed

# One of each family, and then the rest.
ARCHITECTURES = ["gfx90a", "gfx942", "gfx1030", "gfx1100", "gfx1201"]
RELATIVES = [f"gfx{number}" for number in (*range(1031, 1037), *range(1101, 1104), *range(1150, 1154), 1200)]
READELF = "/usr/lib/llvm-22/bin/llvm-readelf"
LAUNCH_FACTS_BYTES = 72
MAGIC = b"\x7fSATEEN\n\x01\0\0\0"


@dataclass
class Kernel:
    name: str
    argument_bytes: int
    shared_bytes: int
    max_threads: int
    parameters: list


@dataclass
class Image:
    path: Path
    kernels: list
    variables: dict  # A name, and its size and alignment.


def counted(data, at):
    (size,) = struct.unpack_from("<I", data, at)
    return data[at + 4 : at + 4 + size], at + 4 + size


def read_image(data, path):
    """As docs/image-format.md has it, so that the compiler's own reader is not its own judge."""
    size, tables = struct.unpack_from("<QQ", data, 16)
    path.write_bytes(data[:size])
    image, at = Image(path, [], {}), 48
    while at < 48 + tables:
        (tag,) = struct.unpack_from("<I", data, at)
        payload, at = counted(data, at + 4)
        name, rest = counted(payload, 0)
        if tag == 1:
            *facts, count = struct.unpack_from("<4I", payload, rest)
            parameters = list(struct.iter_unpack("<II", payload[rest + 16 : rest + 16 + 8 * count]))
            image.kernels.append(Kernel(name.decode(), *facts, parameters))
        elif tag == 2:
            kind, size, alignment = struct.unpack_from("<BQI", payload, rest)
            image.variables[name.decode()] = (8, 8) if kind == 2 else (size, alignment)  # Managed: a pointer.
    return image


def images_in(binary, folder):
    data = Path(binary).read_bytes()
    starts = [found.start() for found in re.finditer(MAGIC, data)]
    return [read_image(data[start:], folder / f"{index}.image") for index, start in enumerate(starts)]


def lower(image, architecture, *options):
    """What llvm-readelf says of the code object."""
    output = image.path.with_suffix(f".{architecture}.so")
    helper = BUILD / "libexec/sateen-lower"
    succeed(helper, "amd", "--image", image.path, "--output", output, "--architecture", architecture, *options)
    text = succeed(READELF, "--notes", "--dyn-syms", "--relocs", "--wide", output).stdout
    assert re.search(rf"amdhsa.target: +'?amdgcn-amd-amdhsa--{architecture}\b", text)
    assert set(re.findall(r"R_AMDGPU_\w+", text)) <= {"R_AMDGPU_ABS64", "R_AMDGPU_RELATIVE64"}, "ROCr knows no others"
    return text


def check_variables(image, architecture):
    """Returns the names that the variables' code object defines."""
    text = lower(image, architecture, "--variables")
    rows = re.findall(r"([0-9a-f]{16}) +(\w+) OBJECT +GLOBAL +\w+ +\d+ (\S+)", text)
    defined = {name: (int(address, 16), int(size, 0)) for address, size, name in rows}
    for name, (size, alignment) in image.variables.items():
        assert defined[name][1] == size and defined[name][0] % alignment == 0, name
    assert not re.findall(r" UND \S", text)
    return set(defined)


def check_kernel(image, kernel, architecture):
    text = lower(image, architecture, "--kernel", kernel.name)
    fields = dict(re.findall(r"^    \.(\w+): +'?([^'\n]+)", text, re.MULTILINE))
    assert fields["symbol"] == f"{kernel.name}.kd"
    assert int(fields["wavefront_size"]) == (64 if architecture.startswith("gfx9") else 32)
    assert int(fields["max_flat_workgroup_size"]) == min(kernel.max_threads or 1024, 1024)

    places = [(int(offset), int(size)) for offset, size in re.findall(r"\.offset: +(\d+)\n +\.size: +(\d+)", text)]
    facts = -kernel.argument_bytes % 8 + kernel.argument_bytes
    assert places == [*kernel.parameters, (facts, LAUNCH_FACTS_BYTES)], kernel.name
    assert int(fields["kernarg_segment_size"]) == facts + LAUNCH_FACTS_BYTES
    assert int(fields["kernarg_segment_align"]) <= 256

    # Counting and named barriers take a few words, and alignment some more.
    assert int(fields["group_segment_fixed_size"]) <= min(kernel.shared_bytes + 1024, 65536), kernel.name
    assert set(re.findall(r"NOTYPE +GLOBAL +DEFAULT +UND (\S+)", text)) == set(re.findall(r" UND (\S+)", text))
    return text


def check_image(image, architecture, kernels):
    """As in the driver, the variables are lowered only if the host or a kernel names one."""
    texts = {kernel.name: check_kernel(image, kernel, architecture) for kernel in kernels}
    imported = {name for text in texts.values() for name in re.findall(r" UND (\S+)", text)}
    if imported or image.variables:
        assert imported <= check_variables(image, architecture)
    return texts
