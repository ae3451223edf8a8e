"""The augmentation pipeline, against Pillow and its steps' definitions."""

import threading

import cv2
import numpy as np
import pytest
from PIL import Image, ImageOps

import sateen
from sateen.vision import augment
from sateen.vision.augment import (
    Blur,
    CenterCrop,
    ColorJitter,
    Erase,
    Flip,
    Mixup,
    Noise,
    Normalize,
    Pipeline,
    RandomCrop,
    RandomResizedCrop,
    Resize,
)
from vision.photos import FILES

pytestmark = pytest.mark.xdist_group("augment")
ALL = [RandomResizedCrop(48), Flip(), ColorJitter(0.4, 0.4, 0.4, 0.1), Blur(p=0.5), Noise(0.05), Erase(), Normalize()]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Three classes of six, in mixed sizes and kinds."""
    root = tmp_path_factory.mktemp("pictures")
    turned = Image.Exif()
    turned[0x0112] = 6
    kinds = [
        ("RGB", "jpg", {}),
        ("L", "jpg", {}),
        ("CMYK", "JPEG", {}),
        ("RGBA", "png", {}),
        ("RGB", "jpg", {"progressive": True, "subsampling": 1}),
        ("RGB", "jpg", {"exif": turned}),
    ]
    for name, path in FILES.items():
        (root / name).mkdir()
        (root / name / "notes.txt").write_text("no picture")
        for k, (mode, suffix, options) in enumerate(kinds):
            Image.open(path).resize((90 + 61 * k, 300 - 37 * k)).convert(mode).save(
                root / name / f"{k}.{suffix}", **options
            )
    return root


def upright(path):
    return ImageOps.exif_transpose(Image.open(path)).convert("RGB")


def pictures(pipeline):
    """By their places among the files, with their channels last."""
    return {
        k: image.transpose(1, 2, 0)
        for batch in pipeline
        for k, image in zip(batch.indices.tolist(), batch.images.get(), strict=True)
    }


def after(folder, *steps, **options):
    found = pictures(Pipeline(folder, [Resize((60, 40)), *steps], 18, shuffle=False, **options))
    return np.stack(list(found.values()))


def test_a_folder_gives_classes_and_labels(folder):
    pipeline = Pipeline(folder, ALL, 4)
    batches = list(pipeline)
    assert pipeline.classes == ["flower", "portrait", "temple"]
    assert [each.images.shape for each in batches] == [(4, 3, 48, 48)] * 4 + [(2, 3, 48, 48)] and len(pipeline) == 5
    for batch in batches:
        images, labels = batch
        assert images.dtype == "float32" and labels.tolist() == [
            pipeline.classes.index(pipeline.files[k].parent.name) for k in batch.indices
        ]
    assert len(list(Pipeline(folder, ALL, 4, drop_last=True))) == 4


def test_the_usual_evaluation_gives_pillows_very_pixels(folder):
    pipeline = Pipeline(folder, [Resize(72), CenterCrop((64, 61))], 5)
    for k, ours in pictures(pipeline).items():
        image = upright(pipeline.files[k])
        width, height = (72 * side // min(image.size) for side in image.size)
        left, top = round((width - 64) / 2), round((height - 61) / 2)
        theirs = image.resize((width, height), Image.Resampling.BILINEAR).crop((left, top, left + 64, top + 61))
        np.testing.assert_array_equal(np.rint(ours * 255), theirs)


@pytest.mark.parametrize("crop", [RandomResizedCrop((56, 40)), RandomCrop((56, 40))])
def test_boxes_move_with_crops_that_are_pillows(folder, crop):
    """A grid of boxes, each with its own corner as a label, tells where the crop was."""
    grid = np.array([[x, y, x + 2, y + 2, x, y] for x in range(0, 400, 2) for y in range(0, 400, 2)])
    pipeline, seen = Pipeline(folder, [crop, Flip(0.5, 0.5)], 6, boxes=[grid] * 18), set()
    for batch in [*pipeline, *pipeline]:
        for k, ours, boxes in zip(batch.indices, batch.images.get(), batch.boxes, strict=True):
            assert boxes[:, :4].min() == 0 and boxes[:, 2:4].max(0).tolist() == [56, 40]
            inner = boxes[(boxes[:, :2] > 0).all(1) & (boxes[:, 2:4] < (56, 40)).all(1)].astype(float)
            lines = [np.polyfit(inner[:, [a, a + 2]].mean(1), inner[:, 4 + a] + 1, 1) for a in (0, 1)]
            (left, right), (top, bottom) = (
                np.rint(np.polyval(line, [0, side])) for line, side in zip(lines, (56, 40), strict=True)
            )
            part = upright(pipeline.files[k]).crop(
                (*np.minimum((left, top), (right, bottom)), *np.maximum((left, top), (right, bottom)))
            )
            theirs = np.asarray(part.resize((56, 40), Image.Resampling.BILINEAR))[
                :: 1 if top < bottom else -1, :: 1 if left < right else -1
            ]
            np.testing.assert_array_equal(np.rint(ours.transpose(1, 2, 0) * 255), theirs)
            assert 0.7 < part.width / part.height < 1.45
            seen.add((left < right, top < bottom))
    assert len(seen) == 4


def test_a_seed_fixes_each_picture_however_the_work_is_shared(folder):
    whole = Pipeline(folder, ALL, 18, seed=5, workers=1)
    first, second = pictures(whole), pictures(whole)
    ranks = [
        Pipeline(folder, ALL, 2, seed=5, rank=rank, world_size=4, workers=3, channels_last=True) for rank in range(4)
    ]
    shards = [pictures(each) for each in ranks]
    assert [len(each) for each in shards] == [5] * 4 and set().union(*shards) == set(range(18))
    for shard in shards:
        for k, image in shard.items():
            np.testing.assert_array_equal(image, first[k])
    whole.epoch = 1
    again, other = pictures(whole), pictures(Pipeline(folder, ALL, 18, seed=6))
    assert list(again) == list(second) != list(first)
    assert all(
        (again[k] == second[k]).all() and (first[k] != second[k]).any() and (first[k] != other[k]).any() for k in first
    )


def test_each_change_of_colour(folder):
    plain = after(folder)
    grey = (plain @ np.float32([0.299, 0.587, 0.114]))[..., None]
    hsv = cv2.cvtColor(plain.reshape(-1, 60, 3), cv2.COLOR_RGB2HSV)
    hsv[..., 0] = (hsv[..., 0] - 0.2 * 360) % 360
    wanted = {
        ColorJitter(brightness=(1.3, 1.3)): (plain * 1.3).clip(0, 1),
        ColorJitter(contrast=(1.5, 1.5)): (plain * 1.5 - 0.5 * grey.mean((1, 2), keepdims=True)).clip(0, 1),
        ColorJitter(saturation=(0.4, 0.4)): plain * 0.4 + grey * 0.6,
        ColorJitter(hue=(-0.2, -0.2)): cv2.cvtColor(hsv, cv2.COLOR_HSV2RGB).reshape(plain.shape),
        ColorJitter(1, 1, 1, 0.5, p=0): plain,
        Blur(1.5, 7): [cv2.GaussianBlur(each, (7, 7), 1.5) for each in plain],
        Blur(p=0): plain,
        Flip(1): plain[:, :, ::-1],
        Normalize((0.1, 0.2, 0.3), 0.5): (plain - [0.1, 0.2, 0.3]) / 0.5,
    }
    for step, theirs in wanted.items():
        np.testing.assert_allclose(after(folder, step), theirs, atol=2e-5, err_msg=repr(step))
    # The mean is of the picture as the steps before have left it.
    flat = after(
        folder,
        ColorJitter(brightness=(0.5, 0.5)),
        Blur(p=0),
        ColorJitter(brightness=(0.5, 0.5)),
        ColorJitter(contrast=(0, 0)),
    )
    np.testing.assert_allclose(flat, np.broadcast_to(grey.mean((1, 2), keepdims=True) / 4, flat.shape), atol=2e-5)


def test_noise_and_erasing(folder):
    plain = after(folder)
    noise = (after(folder, Noise(0.02)) - plain)[abs(plain - 0.5) < 0.4]
    assert (
        abs(noise.mean()) < 4e-4
        and noise.std() == pytest.approx(0.02, 0.02)
        and np.mean(abs(noise) > 0.04) == pytest.approx(0.0455, 0.1)
    )
    for erased, given in zip(after(folder, Erase(1, (0.1, 0.2), value=-1)), plain, strict=True):
        rows, columns = np.nonzero((erased == -1).all(2))
        assert len(rows) == (np.ptp(rows) + 1) * (np.ptp(columns) + 1) and 0.08 < len(rows) / 2400 < 0.22
        np.testing.assert_array_equal(erased[erased != -1], given[erased != -1])


@pytest.mark.parametrize("steps", [[Mixup(), Normalize()], [Normalize(), Mixup()]])
def test_mixup_blends_pictures_labels_and_boxes_alike(folder, steps):
    plain, boxes = after(folder, Normalize()), [[[0, 0, 20, 20, k]] if k else [] for k in range(18)]
    (batch,) = Pipeline(folder, [Resize((60, 40)), *steps], 18, labels=range(18), boxes=boxes, shuffle=False)
    share = batch.labels.get()[0, 0]
    assert 0 < share < 1
    np.testing.assert_allclose(
        batch.labels.get(), np.eye(18) * share + np.roll(np.eye(18), 1, 0) * (1 - share), atol=1e-6
    )
    np.testing.assert_allclose(
        batch.images.get().transpose(0, 2, 3, 1), plain * share + np.roll(plain, 1, 0) * (1 - share), atol=1e-5
    )
    assert [each[:, 4].tolist() for each in batch.boxes[:3]] == [[17], [1], [2, 1]]


def test_a_corrupt_file_is_named_or_skipped(tmp_path):
    good = FILES["flower"]
    (cut := tmp_path / "cut.jpg").write_bytes(good.read_bytes()[:-300])
    files = [good, cut, tmp_path / "missing.png", tmp_path, good]
    with pytest.raises(augment.CorruptFileError, match="cut.jpg: Premature end") as raised:
        list(Pipeline(files, [CenterCrop(8)], 2, shuffle=False))
    assert raised.value.path == cut
    pipeline = Pipeline(files, [CenterCrop(8)], 2, labels=range(5), shuffle=False, skip_corrupt=True)
    with pytest.warns(UserWarning, match="skipped"):
        assert [labels.tolist() for _, labels in pipeline] == [[0], [4]]
    assert list(pipeline.skipped) == files[1:4] and "No such file" in pipeline.skipped[files[2]]


def test_leaving_an_epoch_early_leaves_no_thread(folder):
    next(iter(Pipeline(folder, ALL, 1)))
    for thread in [each for each in threading.enumerate() if each.name.startswith("sateen-augment")]:
        thread.join(60)
        assert not thread.is_alive()


def test_a_pytorch_loop(folder):
    torch = pytest.importorskip("torch")
    torch.manual_seed(0)
    network = torch.nn.Sequential(torch.nn.AdaptiveAvgPool2d(2), torch.nn.Flatten(), torch.nn.Linear(12, 3))
    network.to("cuda" if sateen.Device().kind == "nvidia" else "cpu")
    optimizer, pipeline, losses = (
        torch.optim.SGD(network.parameters(), 0.1),
        Pipeline(folder, [RandomResizedCrop(16, (0.8, 1)), Normalize()], 18),
        [],
    )
    for _ in range(20):
        for images, labels in pipeline.torch():
            optimizer.zero_grad()
            (loss := torch.nn.functional.cross_entropy(network(images), labels)).backward()
            optimizer.step()
            losses.append(loss.item())
    assert losses[-1] < 0.6 * losses[0]


@pytest.mark.parametrize(
    "make, words",
    [
        (lambda root: Pipeline(root, [Flip()]), "needs one size"),
        (lambda root: Pipeline(root, [Resize(30)]), "needs one size"),
        (lambda root: Pipeline(root, [Resize(30), RandomResizedCrop(8)]), "at most one"),
        (lambda root: Pipeline(root, [Blur(), CenterCrop(8)]), "come before"),
        (lambda root: Pipeline(root, [CenterCrop(8), Normalize(), Noise()]), "before Normalize"),
        (lambda root: Pipeline(root, ALL, labels=[1]), "18 files need as many labels"),
        (lambda root: Pipeline(root, ALL, rank=2, world_size=2), "rank"),
        (lambda root: Pipeline([], ALL), "no JPEG or PNG"),
        (lambda root: list(Pipeline(root, [CenterCrop(200)])), "too small for a crop"),
        (lambda root: ColorJitter(hue=0.6), "hue"),
        (lambda root: Flip(2), "chance"),
        (lambda root: RandomResizedCrop(50_000), "past the limit"),
    ],
)
def test_mistakes(folder, make, words):
    with pytest.raises(ValueError, match=words):
        make(folder)
