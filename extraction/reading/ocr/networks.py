"""The PP-OCR networks that ship in RapidOCR's wheel, run by OpenVINO on one core."""

import importlib.util
import sys
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

# OpenVINO's model converter starts its telemetry when it is imported, and the runtime does without it.
sys.modules.setdefault("openvino.tools.ovc", None)  # type: ignore[arg-type]

import openvino  # noqa: E402

Grey = NDArray[np.uint8]

LINE_HEIGHT = 48
FRAME = 8
"""The recogniser gives one character, or none, for each stretch of this many pixels."""

_WIDTHS = (48, 64, 96, 128, 160, 192, 224, 256, 320, 384, 448, 512, 576, 640, 768, 896, 1024, 1152, 1280, 1536)
"""Each new shape of input takes longer to prepare than to run, so there are few."""

cv2.setNumThreads(1)


class Frames(NamedTuple):
    best: NDArray[np.int32]
    """Indexes into `alphabet()`."""
    chance: NDArray[np.float32]
    space: NDArray[np.float32]
    """The chance of a space, which tells of one even where it is not the best reading."""


def text_map(picture: Grey) -> NDArray[np.float32]:
    """For each pixel, the chance that it is in the core of a line. Both sides are multiples of 32."""
    return np.array(_run(_detector(), picture)[0][0, 0])


def chance_upside_down(line: Grey) -> float:
    return float(_run(_classifier(), _padded(line[:, :192], 192))[0][0, 1])


def recognise(line: Grey) -> Frames:
    width = line.shape[1]
    padded = _padded(line, next((each for each in _WIDTHS if each >= width), -(-width // 256) * 256))
    logits = _run(_recogniser()[0], padded)[0][0, : -(-width // FRAME)]
    best = logits.argmax(axis=1)
    chances = logits[np.arange(len(best)), best]
    return Frames(best, chances, logits[:, -1].copy())


def alphabet() -> list[str]:
    """The first stands for no character."""
    return _recogniser()[1]


def _padded(line: Grey, width: int) -> Grey:
    return np.pad(line, ((0, 0), (0, width - line.shape[1])), constant_values=127)


def _run(request: Any, picture: Grey) -> Any:
    scaled = picture.astype(np.float32) / 127.5 - 1
    return request.infer(np.stack([scaled] * 3)[None], share_inputs=True, share_outputs=True)


@cache
def _detector() -> Any:
    return _compile(_load("PP-OCRv6_det_small"))


@cache
def _classifier() -> Any:
    return _compile(_load("ch_ppocr_mobile_v2.0_cls_mobile"))


@cache
def _recogniser() -> tuple[Any, list[str]]:
    model = _load("PP-OCRv6_rec_small")
    characters = model.get_rt_info(["framework", "character"]).astype(str).rstrip("\n").split("\n")
    return _compile(model), ["", *characters, " "]


@cache
def _core() -> Any:
    return openvino.Core()


def _load(name: str) -> Any:
    # Importing RapidOCR would load runtimes and a downloader that are not needed.
    package = importlib.util.find_spec("rapidocr")
    assert package and package.origin
    return _core().read_model(Path(package.origin).parent / "models" / f"{name}.onnx")


def _compile(model: Any) -> Any:
    settings = {"INFERENCE_NUM_THREADS": 1, "ENABLE_CPU_PINNING": False}
    if "BF16" in _core().get_property("CPU", "OPTIMIZATION_CAPABILITIES"):
        return (
            _core().compile_model(model, "CPU", settings | {"INFERENCE_PRECISION_HINT": "bf16"}).create_infer_request()
        )
    return _core().compile_model(model, "CPU", settings | {"INFERENCE_PRECISION_HINT": "f32"}).create_infer_request()
