"""Which confirmed documents a model is tried on. A stand-in takes the place of each model, and notes them."""

from collections import defaultdict
from dataclasses import replace

import pytest

from fieldmark.extraction.engines import panel
from fieldmark.extraction.engines.layout import engine
from fieldmark.extraction.extractor import Extractor
from fieldmark.extraction.neural import training
from fieldmark.extraction.neural.kinds import KINDS
from fieldmark.extraction.neural.seen import fingerprint, note_trained_on
from tests.neural import orders

SCHEMA = replace(orders.SCHEMA, tables={})
ORDERS = [replace(orders.order(number), tables={}) for number in range(10)]
KEYS = [one.document.key for one in ORDERS]


@pytest.fixture
def heard(monkeypatch):
    """By the name of each model's folder, the documents' numbers."""
    found = defaultdict(set)

    class Listener:
        trust = property(lambda self: {})

        def __init__(self, folder, *_):
            self._name = folder.name

        def learn(self, lessons, pile):
            pass

        def propose(self, study, field, ballot):
            found[self._name].add(KEYS.index(study.document.key))

    monkeypatch.setattr(engine, "load", Listener)
    monkeypatch.setattr("fieldmark.extraction.engines.judge.Judge.unsure", lambda *_: True)
    monkeypatch.setitem(KINDS, "question", KINDS["layout"])
    for module in (panel, training):
        monkeypatch.setattr(module, "MOST_HEARD", 3)
    return found


def model(folder, taught):
    folder.mkdir()
    note_trained_on(folder, [fingerprint(ORDERS[number].document) for number in taught])
    return folder


def test_the_earlier_model_is_heard_on_all_that_the_two_are_compared_on(heard, tmp_path):
    earlier, later = model(tmp_path / "earlier", [0, 2, 3]), model(tmp_path / "later", [0, 2, 3, 4, 6, 7, 8, 9])

    comparison = training.compare(SCHEMA, ORDERS, [], {"layout": earlier}, {"layout": later}, "cpu")

    assert comparison.documents == 2
    assert heard["earlier"] >= heard["later"] == {1, 5}


def test_a_pretrained_model_does_not_crowd_out_what_a_trained_one_kept_back(heard, tmp_path):
    trained, pretrained = model(tmp_path / "trained", [0, 2, 3, 4, 6, 7, 8, 9]), model(tmp_path / "pretrained", [])
    extractor = Extractor(SCHEMA)
    extractor.use({"layout": trained, "question": pretrained}, "cpu")

    extractor.learn(ORDERS, [])

    assert heard["trained"] == {1, 5}
    assert heard["pretrained"] >= {7, 8, 9}
