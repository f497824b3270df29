"""The PP-OCR networks that ship in RapidOCR's wheel, rewired to give the same answers for less work."""

from typing import Any, NamedTuple

import numpy as np

from fieldmark.extraction.reading.ocr.runtime import Floats, Model, PartialShape, load, operations


class Recogniser(NamedTuple):
    model: Any
    """From a row of lines, and which of its frames belong to which line, to the features of each frame."""
    characters: list[str]
    """The first stands for no character."""
    weights: Floats
    """With `biases`, the last layer, which scores each character from a frame's features."""
    biases: Floats


def nodes(model: Any, kind: str) -> list[Any]:
    return [node for node in model.get_ordered_ops() if node.get_type_name() == kind]


def following(node: Any) -> Any:
    """The only node that takes this one's result."""
    [use] = node.output(0).get_target_inputs()
    after = use.get_node()
    return following(after) if after.get_type_name() == "Identity" else after


def weights(node: Any) -> Floats:
    """A node's second input, which is fixed."""
    source = node.input_value(1).get_node()
    while source.get_type_name() != "Constant":
        source = source.input_value(0).get_node()
    return np.array(source.data)


def pointwise(source: Any, kernel: Any, biases: Floats) -> Any:
    product = operations.convolution(source, kernel, [1, 1], [0, 0], [0, 0], [1, 1])
    return operations.add(product, operations.constant(biases.astype(np.float32).reshape(1, -1, 1, 1)))


def classifier() -> Any:
    return _for_grey(load("ch_ppocr_mobile_v2.0_cls_mobile"))


def detector() -> Any:
    model = _for_grey(load("PP-OCRv6_det_small"))
    # It ends by doubling the size twice, which is slow. Each place can as well work out its 16 pixels side by side.
    first, second = nodes(model, "ConvolutionBackpropData")
    spread = weights(first).transpose(2, 3, 1, 0).reshape(-1, len(weights(first)), 1, 1)
    quarters = operations.relu(pointwise(first.input_value(0), spread, np.tile(weights(following(first)).ravel(), 4)))
    same = np.eye(2, dtype=np.float32)
    gather = np.einsum("ip,jq,ckl->ikjlpqc", same, same, weights(second)[:, 0]).reshape(16, -1, 1, 1)
    scores = pointwise(quarters, np.ascontiguousarray(gather), np.tile(weights(following(second)).ravel(), 16))
    # The chances of blank paper would be so small that the processor takes a slow path.
    chances = operations.sigmoid(operations.clamp(scores, -12, 12))
    return Model([operations.depth_to_space(chances, "blocks_first", 4).output(0)], model.get_parameters())


def recogniser() -> Recogniser:
    model = _for_grey(load("PP-OCRv6_rec_small"))
    characters = model.get_rt_info(["framework", "character"]).astype(str).rstrip("\n").split("\n")
    # The network pools exactly the three rows that a line of 48 pixels leaves. Their mean suits any height.
    [pool] = nodes(model, "AvgPool")
    rows = operations.reduce_mean(pool.input_value(0), [2], True)
    pool.output(0).replace(operations.avg_pool(rows, [1, 2], [0, 0], [0, 0], [1, 2], True).output(0))
    last, members = nodes(model, "MatMul")[-1], operations.parameter([-1, -1], np.float32)
    _keep_lines_apart(model, members)
    features = Model([last.input_value(0)], [*model.get_parameters(), members])
    return Recogniser(features, ["", *characters, " "], weights(last), weights(following(last)))


def _keep_lines_apart(model: Any, members: Any) -> None:
    """Two kinds of step take in the whole row, and must take in only a frame's own line.

    `members` has a row for each line, with 1 for its frames and 0 for the others.
    """
    together = operations.matmul(members, members, True, False)
    apart = operations.multiply(operations.subtract(together, np.float32(1)), np.float32(1e4))
    for attention in nodes(model, "Softmax")[:-1]:
        attention.input(0).replace_source_output(operations.add(attention.input_value(0), apart).output(0))
    # The gates weigh each channel by its mean over the line. They come where a frame is still two columns.
    columns = operations.reshape(operations.concat([operations.unsqueeze(members, 2)] * 2, 2), [0, -1], True)
    shares = operations.divide(columns, operations.add(operations.reduce_sum(columns, [1], True), np.float32(1e-3)))
    for gate in nodes(model, "HardSigmoid"):
        mean = gate
        while mean.get_type_name() != "ReduceMean":
            mean = mean.input_value(0).get_node()
        by_line = operations.matmul(operations.reduce_mean(mean.input_value(0), [2], False), shares, False, True)
        mean.output(0).replace(operations.unsqueeze(by_line, 2).output(0))
        [use] = gate.output(0).get_target_inputs()
        by_column = operations.matmul(operations.squeeze(gate, 2), columns, False, False)
        use.replace_source_output(operations.unsqueeze(by_column, 2).output(0))


def _for_grey(model: Any) -> Any:
    """Three equal colours are one."""
    first = nodes(model, "Convolution")[0]
    first.input(1).replace_source_output(operations.constant(weights(first).sum(axis=1, keepdims=True)).output(0))
    model.get_parameters()[0].set_partial_shape(PartialShape([1, 1, -1, -1]))
    model.validate_nodes_and_infer_types()
    return model
