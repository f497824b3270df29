"""The PP-OCR networks that ship in RapidOCR's wheel, run by OpenVINO on one core."""

import importlib.util
import sys
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

# OpenVINO's model converter starts its telemetry when it is imported, and the runtime does without it.
sys.modules.setdefault("openvino.tools.ovc", None)  # type: ignore[arg-type]

import openvino  # noqa: E402
from openvino import opset13 as operations  # noqa: E402

Grey = NDArray[np.uint8]

CLASSIFIER_HEIGHT = 48
FRAME = 8
"""The recogniser gives one character, or none, for each stretch of this many pixels."""

_WIDTHS = (48, 64, 96, 128, 160, 192, 224, 256, 320, 384, 448, 512, 576, 640, 768, 896, 1024, 1152, 1280, 1536)
"""Each new shape of input takes longer to prepare than to run, so there are few."""
_TILE_PIXELS = 800_000
"""The detector takes 200 bytes a pixel, so larger pictures go in parts."""
_OVERLAP = 32
_BATCH_WIDTH = 768
"""Short lines go several at a time. Longer ones gain nothing by it."""

cv2.setNumThreads(1)


def text_map(picture: Grey) -> NDArray[np.float32]:
    """For each pixel, the chance that it is in the core of a line. Both sides are multiples of 32."""
    height, width = picture.shape
    if picture.size <= _TILE_PIXELS:
        return np.array(_run(_detector(), [picture])[0, 0])
    if width > 2 * height:
        half = width // 64 * 32
        left, right = text_map(picture[:, : half + _OVERLAP]), text_map(picture[:, half - _OVERLAP :])
        return np.hstack([left[:, :half], right[:, _OVERLAP:]])
    half = height // 64 * 32
    top, bottom = text_map(picture[: half + _OVERLAP]), text_map(picture[half - _OVERLAP :])
    return np.vstack([top[:half], bottom[_OVERLAP:]])


def chance_upside_down(line: Grey) -> float:
    return float(_run(_classifier(), [_padded(line[:, :192], 192)])[0, 1])


def recognise(lines: Sequence[Grey]) -> Iterator[tuple[int, NDArray[np.float32]]]:
    """Each line's index, and for each of its frames the score of each character. The next step overwrites them."""
    waiting: dict[int, list[int]] = {}
    for index, line in enumerate(lines):
        width = next((each for each in _WIDTHS if each >= line.shape[1]), -(-line.shape[1] // 192) * 192)
        waiting.setdefault(width, []).append(index)
    for width, indexes in waiting.items():
        while indexes:
            count = next(each for each in (4, 2, 1) if each == 1 or each <= min(len(indexes), _BATCH_WIDTH // width))
            batch, indexes = indexes[:count], indexes[count:]
            scores = _run(_recogniser()[0], [_padded(lines[index], width) for index in batch])
            for index, each in zip(batch, scores, strict=True):
                yield index, each[: -(-lines[index].shape[1] // FRAME)]


def alphabet() -> list[str]:
    """The first stands for no character."""
    return _recogniser()[1]


def _padded(line: Grey, width: int) -> Grey:
    return np.pad(line, ((0, 0), (0, width - line.shape[1])), constant_values=127)


def _run(request: Any, pictures: Sequence[Grey]) -> NDArray[np.float32]:
    scaled = np.stack(pictures).astype(np.float32) / 127.5 - 1
    return np.asarray(request.infer(np.stack([scaled] * 3, axis=1), share_inputs=True, share_outputs=True)[0])


@cache
def _detector() -> Any:
    return _compile(_load("PP-OCRv6_det_small"), kernels=400)


@cache
def _classifier() -> Any:
    return _compile(_load("ch_ppocr_mobile_v2.0_cls_mobile"), kernels=400)


@cache
def _recogniser() -> tuple[Any, list[str]]:
    model = _load("PP-OCRv6_rec_small")
    characters = model.get_rt_info(["framework", "character"]).astype(str).rstrip("\n").split("\n")
    # The network pools exactly the three rows that a line of 48 pixels leaves. Their mean suits any height.
    pool = next(node for node in model.get_ordered_ops() if node.get_type_name() == "AvgPool")
    rows = operations.reduce_mean(pool.input_value(0), [2], True)
    pool.output(0).replace(operations.avg_pool(rows, [1, 2], [0, 0], [0, 0], [1, 2], True).output(0))
    # Its last step, a softmax over the whole alphabet, is needed only for the few frames that hold a character.
    softmax = model.get_results()[0].input_value(0).get_node()
    model = openvino.Model([softmax.input_value(0)], model.get_parameters())
    model.reshape([-1, 3, -1, -1])
    return _compile(model, kernels=4000), ["", *characters, " "]


@cache
def _core() -> Any:
    return openvino.Core()


def _load(name: str) -> Any:
    # Importing RapidOCR would load runtimes and a downloader that are not needed.
    package = importlib.util.find_spec("rapidocr")
    assert package and package.origin
    return _core().read_model(Path(package.origin).parent / "models" / f"{name}.onnx")


def _compile(model: Any, kernels: int) -> Any:
    """`kernels` is how many are kept of those prepared for the shapes seen so far."""
    # Left to itself, OpenVINO uses bfloat16 only on some of the processors that have it, and half floats on ARM.
    precision = "bf16" if "BF16" in _core().get_property("CPU", "OPTIMIZATION_CAPABILITIES") else "f32"
    settings = {
        "INFERENCE_NUM_THREADS": 1,
        "ENABLE_CPU_PINNING": False,
        "INFERENCE_PRECISION_HINT": precision,
        "CPU_RUNTIME_CACHE_CAPACITY": kernels,
    }
    return _core().compile_model(model, "CPU", settings).create_infer_request()
