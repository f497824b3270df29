"""Most of the recogniser's sums in whole numbers of 8 bits, which processors do two to four times as fast."""

import platform
import zlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from fieldmark.extraction.reading.ocr.graphs import following, nodes, pointwise, weights
from fieldmark.extraction.reading.ocr.runtime import Floats, Model, Processor, operations

RANGES = Path(__file__).with_name("ranges.npz")
"""The least, mean and greatest value of each channel that goes into the `layers`. From benchmarks/ocr_ranges.py."""
FEWEST_CHANNELS = 48


def layers(model: Any) -> list[Any]:
    """The wide convolutions of one pixel that run over the whole picture."""
    return [
        node
        for node in nodes(model, "Convolution")
        if (shape := list(node.get_input_shape(1)))[2:] == [1, 1]
        and min(shape[:2]) >= FEWEST_CHANNELS
        and node.get_input_partial_shape(0)[2].is_dynamic
    ]


def fingerprint(chosen: Sequence[Any]) -> str:
    return f"{zlib.crc32(b''.join(weights(node).tobytes() for node in chosen)):08x}"


def quantised(model: Any) -> Any:
    """It stays as it is where its weights are not those that were measured, or whole numbers may be slower."""
    chosen = layers(model)
    with np.load(RANGES) as measured:
        ranges = measured.get(fingerprint(chosen))
    if ranges is None or platform.machine().lower() not in ("x86_64", "amd64"):
        return model
    ends = np.cumsum([node.get_input_shape(1)[1] for node in chosen])
    for node, own in zip(chosen, np.split(ranges.astype(np.float32), ends[:-1], axis=1), strict=True):
        biased = following(node)
        whole = _layer(node.input_value(0), weights(node)[:, :, 0, 0], weights(biased).ravel(), own, _largest_weight())
        biased.output(0).replace(whole.output(0))
    model.validate_nodes_and_infer_types()
    return model


def _layer(source: Any, exact: Floats, biases: Floats, ranges: Floats, largest: int) -> Any:
    """Each channel gets all 256 levels for its own range, and the weights make up for that."""
    low, mean, high = ranges
    step = np.maximum(high - low, 1e-2) / 255
    unit = np.maximum(np.abs(exact * step).max(axis=1, keepdims=True) / largest, 1e-20)
    whole = np.round(exact * step / unit)
    # Rounding the weights must not shift the usual result, or the shifts would add up from layer to layer.
    biases = biases + exact @ mean - (whole * unit) @ ((mean - low) / step)
    bounds = [np.asarray(each, np.float32).reshape(1, -1, 1, 1) for each in (low, low + 255 * step, 0, 255)]
    kernel = operations.convert(operations.constant(whole.astype(np.int8)[:, :, None, None]), "f32")
    levels = operations.fake_quantize(source, *bounds, 256)
    return pointwise(levels, operations.multiply(kernel, unit[:, :, None, None]), biases)


@cache
def _largest_weight() -> int:
    """Processors without VNNI add pairs of products in 16 bits, which only weights of 7 bits cannot overflow."""
    ones = np.ones((64, 64), np.float32)
    source = operations.parameter([1, 64, 8, 8], np.float32)
    sums = _layer(source, ones, 0 * ones[0], ones[:3] * np.array([[0], [0], [1]], np.float32), 127)
    found = Processor(Model([sums.output(0)], [source]))(ones.reshape(1, 64, 8, 8))
    return 127 if np.allclose(found, 64, rtol=0.05) else 63
