import os
import subprocess
import sys
import unicodedata

import numpy as np
import pytest

from fieldmark.extraction.reading.ocr import card, graphs, networks, quantising, runtime
from fieldmark.extraction.reading.ocr.decoding import decode
from tests.reading.paper import INVOICE, encoded, scan, sheet


def line(text, font="helv"):
    page = sheet(width=12 * len(text) + 8, height=18)
    page.insert_text((4, 13), text, fontname=font, fontsize=11)
    return np.asarray(scan(page, 128))


def spelled(lines):
    texts = ["".join(each.text for each in decode(scores, 1)) for scores in networks.recognise(lines)]
    return [unicodedata.normalize("NFKC", text) for text in texts]


def test_the_rewired_detector_marks_the_same_pixels_as_the_published_one():
    picture = np.asarray(scan(sheet(INVOICE), 72))[None, None, :128, :256] / np.float32(127.5) - 1
    published = runtime.Processor(runtime.load("PP-OCRv6_det_small"))(picture.repeat(3, axis=1)) > 0.3
    rewired = runtime.Processor(graphs.detector())(picture) > 0.3
    assert (published != rewired).sum() < 0.01 * published.sum()


def test_a_line_scores_alike_whatever_shares_its_row():
    total, others = line("Total 48.20"), [255 - line("WWWWWWWW"), line("請求書 合計金額", "japan")]
    [alone], [among, *_] = networks.recognise([total]), networks.recognise([total, *others])
    assert (alone.argmax(axis=1) == among.argmax(axis=1)).all()
    assert np.abs(alone - among).mean() < 0.9


def test_every_line_has_one_place_in_a_row_and_touches_no_other():
    frames = np.random.default_rng(3).choice([2, 3, 5, 31, 32, 64, 127, 128, 129, 512], 300).tolist()
    rows = list(networks._rows(frames))
    assert sorted(index for _, starts in rows for index in starts) == list(range(300))
    for length, starts in rows:
        edges = [edge for index, start in starts.items() for edge in (start, start + frames[index])]
        assert (np.diff([*edges, length + 1]) > 0).all()


@pytest.mark.parametrize("text", ["1200円", "Total金", "十", "①★"])
def test_a_rare_character_is_read_alone_and_among_common_ones(text):
    assert spelled([line(text, "japan"), line("Total")]) == [unicodedata.normalize("NFKC", text), "Total"]


def test_the_measured_ranges_are_those_of_the_installed_recogniser():
    layers = quantising.layers(graphs.recogniser().model)
    with np.load(quantising.RANGES) as measured:
        ranges = measured[quantising.fingerprint(layers)]
    assert ranges.shape == (3, sum(node.get_input_shape(1)[1] for node in layers))


def test_a_network_with_other_weights_is_not_quantised():
    model = graphs.recogniser().model
    node = quantising.layers(model)[0]
    node.input(1).replace_source_output(runtime.operations.constant(2 * graphs.weights(node)).output(0))
    assert not graphs.nodes(quantising.quantised(model), "FakeQuantize")


def test_a_processor_whose_whole_numbers_overflow_reads_rightly():
    code = """import sys; from fieldmark.extraction.reading.files import read_file
print(*(word.text for word in read_file(sys.stdin.buffer.read(), "a.png")[0].words))"""
    older = os.environ | {"ONEDNN_MAX_CPU_ISA": "AVX2", "OV_CPU_MAX_ISA": "AVX2"}
    output = subprocess.check_output([sys.executable, "-c", code], input=encoded(scan(sheet(INVOICE))), env=older)
    assert output.decode().strip() == " ".join(INVOICE)


ONES = np.ones((2, 2), np.float32)


def doubling():
    source = runtime.operations.parameter([2, 2], np.float32)
    return runtime.Model([runtime.operations.add(source, source).output(0)], [source])


@pytest.fixture
def on_card(monkeypatch):
    """A network that doubles, on a stand-in for a card that gives these answers in turn."""

    def network(*answers):
        waiting = list(answers)

        def answer(_):
            if isinstance(waiting[0], Exception):
                raise waiting.pop(0)
            return waiting.pop(0) * ONES

        monkeypatch.setattr(os, "environ", {})
        monkeypatch.setattr(runtime, "graphics_card", lambda: "GPU.0")
        monkeypatch.setattr(runtime, "_Compiled", lambda *_: answer)
        return runtime.Network(doubling())

    return network


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        ((2.25, 2.25, 2.25), [2.25, 2.25, 2.25]),
        ((9, 2.25, 2.25), [2, 2, 2]),
        ((2.25, np.nan, 2.25), [2.25, 2, 2]),
        ((2.25, RuntimeError("out of memory"), 2.25), [2.25, 2, 2]),
    ],
    ids=["sound", "wrong", "overflows", "fails"],
)
def test_a_graphics_card_is_used_until_it_lets_down(on_card, answers, expected):
    network = on_card(*answers)
    assert [network(ONES)[0, 0] for _ in answers] == expected


def test_a_process_can_be_taken_off_the_card(on_card):
    network = on_card(2.25, 2.25)
    assert network(ONES)[0, 0] == 2.25
    card.keep_to_processor()
    assert network(ONES)[0, 0] == 2


def test_a_card_that_cannot_be_opened_leaves_the_processor(monkeypatch):
    monkeypatch.setattr(runtime, "graphics_card", lambda: "GPU.99")
    assert runtime.Network(doubling())(ONES)[0, 0] == 2
