import random
import shutil
import string
from dataclasses import replace

import numpy as np
import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file
from transformers import AutoModel

from fieldmark.extraction.answers import Value
from fieldmark.extraction.document import Document
from fieldmark.extraction.engines.advisers import Adviser
from fieldmark.extraction.engines.layout import engine
from fieldmark.extraction.engines.layout.backbone import backbone
from fieldmark.extraction.engines.layout.network import Network
from fieldmark.extraction.engines.layout.pieces import WINDOW, Pieces, shares
from fieldmark.extraction.engines.layout.targets import UNKNOWN, targets_of
from fieldmark.extraction.engines.tables.advice import Advice
from fieldmark.extraction.engines.tables.engine import TableEngine
from fieldmark.extraction.extractor import Extractor
from fieldmark.extraction.neural.devices import available, choose
from fieldmark.extraction.neural.kinds import KINDS, ModelError
from fieldmark.extraction.neural.loading import tokenizer_of
from fieldmark.extraction.neural.seen import fingerprint, trained_on
from fieldmark.extraction.neural.training import compare, train
from tests.engines.pages import example, typeset
from tests.neural import tiny
from tests.neural.orders import SCHEMA, WORDS, order, shuffled

torch.set_num_threads(1)


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    return tiny.model(tmp_path_factory.mktemp("layoutlm"), words=WORDS)


@pytest.fixture(scope="module")
def orders():
    return [order(number) for number in range(50)]


@pytest.fixture(scope="module")
def model(base, orders, tmp_path_factory):
    """It has seen half of its pages with their lines shuffled."""
    folder = tmp_path_factory.mktemp("trained")
    taught = [shuffled(one) if number % 2 else one for number, one in enumerate(orders)]
    train("layout", [base], SCHEMA, taught, folder, "cpu", lambda progress: None)
    return folder


def entities(folder, document, device="cpu"):
    network = Network.load(folder)
    reading = engine.LayoutEngine(network, choose(device)).reading(document)
    found = reading.entities(range(len(reading.pieces.windows)))
    words = [(one.label, dict.fromkeys(reading.pieces.word[one.tokens].tolist())) for one in found]
    return sorted((network.labels[label], "".join(document.words[word].text for word in some)) for label, some in words)


def truth(one):
    cells = [(f"lines.{name}", answer) for row in one.tables["lines"] for name, answer in row.items()]
    return sorted((name, answer[0].canonical.replace(" ", "")) for name, answer in [*one.fields.items(), *cells])


@pytest.mark.parametrize("read", [lambda one: one, shuffled], ids=["in order", "shuffled"])
def test_a_tiny_model_learns_values_whose_words_are_not_neighbours(model, read):
    tested = [read(order(number)) for number in range(100, 110)]
    found = [(entities(model, one.document), truth(one)) for one in tested]
    shared = sum(len(set(ours) & set(true)) for ours, true in found)
    assert 2 * shared / sum(len(set(ours)) + len(set(true)) for ours, true in found) > 0.85


def test_it_groups_the_lines_of_an_item_into_a_row(model):
    document = (one := order(100)).document
    reading = engine.load(model, SCHEMA, None, choose("cpu")).reading(document)
    own, second_line, next_item, _ = (
        reading.pieces.of(document.spans(document.words_at([place])))
        for row in one.tables["lines"][:2]
        for place in row["what"][0].places
    )
    assert reading.together(own, second_line) > 0 > reading.together(next_item, second_line)


def test_the_model_alone_can_put_a_value_on_the_ballot_and_win(model, orders):
    def right(models):
        extractor = Extractor(SCHEMA, ["ranker", "template"])
        extractor.use(models, "cpu")
        extractor.learn(orders[:2], [])
        found = [(extractor.predict(one.document).fields["second"], one) for one in map(order, range(100, 110))]
        return sum(prediction.answer == one.fields["second"] for prediction, one in found)

    assert right({}) == 0
    assert right({"layout": model}) >= 9


def test_a_model_is_judged_on_documents_that_it_did_not_train_on(model, orders):
    taught = [shuffled(one) if number % 2 else one for number, one in enumerate(orders)]
    unseen = [one for one in taught if fingerprint(one.document) not in trained_on(model)]
    comparison = compare(SCHEMA, taught, [], {}, {"layout": model}, "cpu")
    assert comparison.documents == len(unseen) == 10
    assert comparison.values >= sum(len(truth(one)) for one in unseen)
    assert not compare(SCHEMA, taught, [], {"layout": model}, {"layout": model}, "cpu").better


def test_others_can_load_the_folder_and_it_holds_no_pickle(model):
    assert AutoModel.from_pretrained(model).config.model_type == "layoutlm"
    assert {path.suffix for path in model.iterdir()} <= {".json", ".safetensors", ".txt"}


def test_a_damaged_model_is_named_and_the_other_engines_go_on(tmp_path, orders):
    (tmp_path / "config.json").write_text("{")
    extractor = Extractor(SCHEMA)
    extractor.use({"layout": tmp_path}, "cpu")
    extractor.learn(orders[:5], [])
    assert str(tmp_path) in str(extractor.broken["layout"])
    assert extractor.predict((one := order(100)).document).fields["second"].answer == one.fields["second"]


def rewrite(folder, change):
    weights = change(load_file(folder / "model.safetensors"))
    save_file({name: one.clone() for name, one in weights.items()}, folder / "model.safetensors")


@pytest.mark.parametrize(
    ("fault", "said"),
    [(None, "(FloatingPointError)"), (RuntimeError("Alder"), "(RuntimeError)"), (MemoryError, "memory")],
)
def test_a_model_that_fails_while_predicting_is_named_and_changes_nothing(
    model, orders, fault, said, tmp_path, monkeypatch
):
    def fail(*_):
        raise fault

    folder = shutil.copytree(model, tmp_path / "model")
    if fault:
        monkeypatch.setattr(Network, "forward", fail)
    else:
        rewrite(folder, lambda weights: {name: one * torch.nan for name, one in weights.items()})
    alone, advised, document = Extractor(SCHEMA), Extractor(SCHEMA), order(100).document
    advised.use({"layout": folder}, "cpu")
    for extractor in (alone, advised):
        extractor.learn(orders[:1], [])

    assert advised.predict(document) == alone.predict(document)
    assert said in str(advised.broken["layout"]) and "Alder" not in str(advised.broken["layout"])


def test_blank_pages_and_words_without_tokens_are_passed_over(model):
    (page,) = (whole := order(100).document).pages
    blank = replace(page, words=())
    unspoken = replace(page, words=(page.words[0]._replace(text="\u200b"),))
    extractor = Extractor(SCHEMA)
    extractor.use({"layout": model}, "cpu")
    extractor.learn([], [whole])
    for number, pages in enumerate([(), (blank,), (unspoken,)]):
        assert not extractor.predict(Document(str(number), pages)).fields["second"].answer

    assert not extractor.broken
    assert entities(model, Document("padded", (blank, page, unspoken))) == entities(model, whole)


def test_a_pickled_model_is_refused(base, tmp_path):
    model = AutoModel.from_pretrained(base)
    model.config.save_pretrained(tmp_path)
    torch.save(model.state_dict(), tmp_path / "pytorch_model.bin")
    with pytest.raises(ModelError, match="safetensors"):
        backbone([tmp_path])


@pytest.mark.parametrize("kind", ["bert", "roberta"])
def test_lilt_is_joined_to_a_text_model_and_learns(kind, tmp_path, orders):
    lilt = tiny.model(tmp_path / "lilt", "lilt", words=["other", "language"])
    text = tiny.model(tmp_path / "text", kind, words=WORDS)
    joined, _ = backbone([lilt, text])
    own, layout = AutoModel.from_pretrained(text).eval(), AutoModel.from_pretrained(lilt)
    ids = torch.tensor([[2, 9, 30, 7]])
    assert torch.allclose(joined.eval().embeddings(ids)[0], own.embeddings(ids), atol=1e-6)
    ours, theirs = joined.encoder.layer[1], own.encoder.layer[1]
    assert torch.equal(ours.attention.self.query.weight, theirs.attention.self.query.weight)
    assert torch.equal(ours.layout_output.dense.weight, layout.encoder.layer[1].layout_output.dense.weight)
    if kind == "roberta":
        train("layout", [lilt, text], SCHEMA, orders, tmp_path / "out", "cpu", lambda progress: None)
        one = order(100)
        assert len(set(entities(tmp_path / "out", one.document)) & set(truth(one))) >= len(truth(one)) - 1


@pytest.mark.parametrize("kind", ["xlm-roberta", "camembert", "electra"])
def test_the_layout_flow_alone_is_joined_and_keeps_the_text_models_tokenizer(kind, tmp_path):
    lilt, document = tiny.model(tmp_path / "lilt", "lilt"), order(1).document
    rewrite(lilt, lambda weights: {name: one for name, one in weights.items() if "layout" in name})
    text = tiny.model(tmp_path / "text", kind, **{"embedding_size": 48} if kind == "electra" else {"pad_token_id": 1})
    if kind != "electra":
        pieces = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", "▁", *string.ascii_letters, *string.digits]
        made = transformers.CamembertTokenizer if kind == "camembert" else transformers.XLMRobertaTokenizer
        made(vocab=[(piece, 0.0) for piece in pieces]).save_pretrained(text)

    Network(*backbone([lilt, text]), ["first"]).save(tmp_path / "out")

    network, own = Network.load(tmp_path / "out"), AutoModel.from_pretrained(text)
    ids = Pieces(document, network.tokenizer).ids.tolist()
    assert ids == Pieces(document, tokenizer_of(text)).ids.tolist()
    assert torch.allclose(network.transformer.embeddings(torch.tensor([ids]))[0], own.embeddings(torch.tensor([ids])))
    with pytest.raises(ModelError, match="lacks some of its weights"):
        backbone([lilt])


def test_models_that_do_not_fit_are_refused(base, tmp_path):
    lilt, wide = tiny.model(tmp_path / "lilt", "lilt"), tiny.model(tmp_path / "wide", "bert", hidden_size=96)
    narrow = tiny.model(tmp_path / "narrow", "electra", embedding_size=24)
    mute = shutil.copytree(base, tmp_path / "mute", ignore=shutil.ignore_patterns("tokenizer*", "vocab*"))
    for sources, cause in (
        ([lilt, wide], "does not fit LiLT"),
        ([lilt, narrow], "does not fit LiLT"),
        ([base, wide], "Only LiLT"),
        ([wide], "type bert"),
        ([mute], "lacks its tokenizer"),
        ([tiny.model(tmp_path / "few", vocab_size=20)], "does not fit its model"),
    ):
        with pytest.raises(ModelError, match=cause):
            backbone(sources)


def test_a_tokenizer_that_was_saved_with_padding_and_truncation_and_no_mask_will_do(base, orders, tmp_path):
    folder, tokenizer = shutil.copytree(base, tmp_path / "odd"), tokenizer_of(base, mask_token=None)
    tokenizer.backend_tokenizer.enable_padding(length=8)
    tokenizer.backend_tokenizer.enable_truncation(2)
    tokenizer.save_pretrained(folder)

    task = engine.task([folder], SCHEMA, orders[:1], choose("cpu"))

    assert task.model.tokenizer.mask_token_id is None
    assert task.items(0)[0].targets.pieces.ids.tolist() == Pieces(orders[0].document, tokenizer_of(base)).ids.tolist()
    assert task.loss(task.items(0) * 5, torch.device("cpu")).isfinite()


def test_a_box_is_split_by_the_width_of_its_characters():
    narrow, wide = shares("iiWW", [(0, 2), (2, 4)])
    assert narrow[0] == 0 and narrow[1] == wide[0] < 0.3 and wide[1] == 1
    assert shares("合1", [(0, 1)])[0][1] > 0.6
    assert shares("שלום", [(0, 1)]) == [(0.75, 1)]


def test_a_line_in_one_box_gives_the_token_boxes_of_its_words(base):
    words = typeset("order  \n   paid due note")
    (page,) = words.pages
    first, *line = page.words
    whole = line[0]._replace(text="paid due note", box=line[0].box._replace(x1=line[-1].box.x1))
    lines = type(words)("lines", (type(page)(page.width, page.height, (first, whole)),))
    by_word, by_line = (Pieces(document, tokenizer_of(base)) for document in (words, lines))
    assert by_word.ids.tolist() == by_line.ids.tolist()
    assert abs(by_word.boxes - by_line.boxes).max() <= 8


def test_a_ticked_box_and_an_empty_one_are_different_tokens(base):
    assert len(set(Pieces(typeset("☒ ☐"), tokenizer_of(base)).ids.tolist())) == 2


def test_a_long_page_is_covered_whole(base, model):
    one = order(100, notes=50)
    pieces = Pieces(one.document, tokenizer_of(base))
    assert len(pieces) > 2 * WINDOW >= 2 * max(map(len, pieces.windows))
    assert {token for window in pieces.windows for token in window} == set(range(len(pieces)))
    assert engine.load(model, SCHEMA, None, choose("cpu")).reading(one.document).inside().shape == (len(pieces), 4)


def test_nothing_is_taught_about_what_is_not_known(base):
    document = order(1).document
    one = example(SCHEMA, document, second="")
    targets = targets_of(one, SCHEMA, Pieces(document, tokenizer_of(base)))
    assert [set(column.tolist()) for column in targets.initial.T] == [{UNKNOWN}, {0}, {UNKNOWN}, {UNKNOWN}]


@pytest.mark.parametrize("device", ["cuda", "mps"])
def test_a_graphics_card_learns_and_agrees_with_the_processor(device, base, orders, tmp_path):
    if device not in available():
        pytest.skip(f"There is no {device} device.")
    train("layout", [base], SCHEMA, orders, tmp_path, device, lambda progress: None)
    tested = [order(number) for number in range(100, 110)]
    found = [entities(tmp_path, one.document, device) for one in tested]
    assert sum(ours == truth(one) for ours, one in zip(found, tested, strict=True)) >= 7
    assert sum(ours == entities(tmp_path, one.document) for ours, one in zip(found, tested, strict=True)) >= 9


class Oracle:
    """Advises on a table from its true cells, or from the words beside them."""

    def __init__(self, examples, right):
        self.tables, self.right = {one.document.key: one.tables["lines"] for one in examples}, right

    def advise(self, document, table, columns, spans):
        odds = np.full((len(spans), len(columns)), -9.0)
        for row in self.tables[document.key]:
            for index, column in enumerate(columns):
                words = document.words_at(row[column.name][0].places)
                odds[[document.words_of(span)[0] in words for span in spans], index] = 9
        return Advice(odds if self.right else -odds, lambda some, others: 0.0)


@pytest.mark.parametrize("right", [True, False], ids=["good", "bad"])
def test_advice_on_a_table_is_taken_only_where_it_mends_cells(right):
    def by_chance(one):
        """Nothing on the page tells whether the second line is part of an item's name."""
        rows = [dict(row) for row in one.tables["lines"]]
        for row in rows if random.Random(one.document.text).random() < 0.5 else ():
            name = row["what"][0].canonical.split()[0]
            row["what"] = (Value(name, name, row["what"][0].places[:1]),)
        return replace(one, tables={"lines": tuple(rows)})

    def cells_right(*advisers):
        table = TableEngine(SCHEMA, "lines")
        table.learn(examples[:30], advisers)
        found = ((table.predict(one.document).rows, one.tables["lines"]) for one in examples[30:])
        pairs = (pair for ours, true in found for pair in zip(ours, true, strict=False))
        return sum(ours["what"].answer == true["what"] for ours, true in pairs)

    examples = [by_chance(order(number)) for number in range(60)]
    gain = cells_right(Adviser(KINDS["layout"], Oracle(examples, right), frozenset())) - cells_right()
    assert gain > 5 if right else gain == 0
