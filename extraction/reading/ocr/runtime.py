"""OpenVINO, which runs the networks on one core, or on a graphics card of Intel's."""

import importlib.util
import logging
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fieldmark.extraction.reading.ocr.card import may_use_card

# OpenVINO's model converter starts its telemetry when it is imported, and the runtime does without it.
sys.modules.setdefault("openvino.tools.ovc", None)  # type: ignore[arg-type]

from openvino import Core, Model, PartialShape, properties  # noqa: E402
from openvino import opset13 as operations  # noqa: E402

__all__ = ["Floats", "Model", "Network", "PartialShape", "Processor", "load", "operations"]

Floats = NDArray[np.float32]

MOST_DIFFERENCE = 0.25
"""Between the card's first answer and the processor's, as a share. Rounding makes up to a tenth."""

logger = logging.getLogger(__name__)


class _Compiled:
    def __init__(self, model: Any, device: str, settings: dict[str, object]) -> None:
        self._request = _core().compile_model(model, device, settings).create_infer_request()

    def __call__(self, *inputs: Floats) -> Floats:
        """The next call overwrites the answer."""
        return np.asarray(self._request.infer(list(inputs), share_inputs=True, share_outputs=True)[0])


class Processor(_Compiled):
    """`kernels` is how many are kept of those prepared for the shapes of input seen so far."""

    def __init__(self, model: Any, kernels: int = 400) -> None:
        settings = {
            "INFERENCE_NUM_THREADS": 1,
            "ENABLE_CPU_PINNING": False,
            "INFERENCE_PRECISION_HINT": _precision(),
            "CPU_RUNTIME_CACHE_CAPACITY": kernels,
        }
        super().__init__(model, "CPU", settings)


class Network:
    """Runs on the graphics card for as long as that works. `for_processor` may change the model that it is given."""

    def __init__(self, model: Any, for_processor: Callable[[Any], Processor] = Processor) -> None:
        self._card: Callable[..., Floats] | None = None
        self._is_proven = False
        try:
            if may_use_card() and (card := graphics_card()):
                self._card = _Compiled(model.clone(), card, {})
        except RuntimeError as error:
            logger.warning("OCR cannot use the graphics card: %s", error)
        self._processor = for_processor(model)

    def __call__(self, *inputs: Floats) -> Floats:
        """The next call overwrites the answer."""
        if self._card and may_use_card():
            try:
                answer = self._card(*inputs)
                if np.isfinite(answer).all() and (self._is_proven or _agree(answer, self._processor(*inputs))):
                    self._is_proven = True
                    return answer
                logger.warning("OCR gives up the graphics card, whose answers are wrong.")
            except RuntimeError as error:
                logger.warning("OCR gives up the graphics card: %s", error)
            self._card = None
        return self._processor(*inputs)


def _precision() -> str:
    """Left to itself, OpenVINO uses bfloat16 only on some of the processors that have it, and half floats on ARM."""
    return "bf16" if "BF16" in _core().get_property("CPU", "OPTIMIZATION_CAPABILITIES") else "f32"


def _agree(answer: Floats, expected: Floats) -> bool:
    return bool(np.linalg.norm(answer - expected) <= MOST_DIFFERENCE * max(1.0, float(np.linalg.norm(expected))))


@cache
def graphics_card() -> str | None:
    """Not one that is built into the processor: all reading processes would queue for it, with the cores idle."""
    try:
        cards = [f"GPU.{number}" for number in _core().get_property("GPU", "AVAILABLE_DEVICES")]
    except RuntimeError:  # There is no driver.
        return None
    for card in cards:
        # OpenVINO also lists other makers' cards, which it does not support.
        is_intel = "intel" in _core().get_property(card, "FULL_DEVICE_NAME").lower()
        if is_intel and _core().get_property(card, "DEVICE_TYPE") == properties.device.Type.DISCRETE:
            return card
    return None


def load(name: str) -> Any:
    # Importing RapidOCR would load runtimes and a downloader that are not needed.
    package = importlib.util.find_spec("rapidocr")
    assert package and package.origin
    return _core().read_model(Path(package.origin).parent / "models" / f"{name}.onnx")


@cache
def _core() -> Any:
    return Core()
