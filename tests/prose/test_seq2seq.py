"""With a tiny T5 that is trained here."""

import json
import re
from dataclasses import replace

import pytest
import torch

from fieldmark.extraction.answers import Example, Value
from fieldmark.extraction.engines.interface import ABSENT, Option
from fieldmark.extraction.engines.seq2seq import engine, teaching
from fieldmark.extraction.engines.seq2seq.questions import Syllabus
from fieldmark.extraction.engines.seq2seq.reader import Reader
from fieldmark.extraction.engines.seq2seq.search import search
from fieldmark.extraction.engines.seq2seq.spelling import Spelling
from fieldmark.extraction.extractor import Extractor
from fieldmark.extraction.fields import Field
from fieldmark.extraction.neural.devices import available, choose
from fieldmark.extraction.neural.kinds import ModelError
from fieldmark.extraction.neural.loading import tokenizer_of
from fieldmark.extraction.neural.training import train
from fieldmark.extraction.study.study import Studies
from tests.engines.pages import read, schema_of
from tests.prose.deeds import FILLER, SCHEMA, deed, lessons, tiny_t5

torch.set_num_threads(1)
TAUGHT, TESTED = [deed(number) for number in range(80)], [deed(number) for number in range(100, 112)]
STUDIES = Studies(SCHEMA.locale)


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    return tiny_t5(tmp_path_factory.mktemp("t5"))


def trained(base, folder, device):
    """It starts from nothing, and so takes larger and more steps than a pretrained model."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(teaching, "RATE", 4e-3)
        patch.setattr(teaching, "EPOCHS", 23)
        patch.setattr(teaching.Teaching, "batch_tokens", 500)
        train("seq2seq", [base], SCHEMA, TAUGHT, folder, device, lambda progress: None)
    return folder


@pytest.fixture(scope="module")
def model(base, tmp_path_factory):
    return trained(base, tmp_path_factory.mktemp("trained"), "cpu")


def reader_of(model, schema=SCHEMA, device="cpu"):
    reader = Reader(model, schema, STUDIES, choose(device))
    reader.ranking.learn(lessons(TAUGHT[:20]))
    return reader


@pytest.fixture(scope="module")
def reader(model):
    return reader_of(model)


def answer(reader, one, name):
    study, field = STUDIES(one.document), SCHEMA.fields[name]
    found = next((one.candidates for one in reader.read(study, field) if one.candidates is not None), None)
    return found and sorted(study.value(field, candidate).canonical for candidate in found)


def right(reader, name):
    return sum(answer(reader, one, name) == sorted(value.canonical for value in one.fields[name]) for one in TESTED)


def taught_answers(base, one, **options):
    spelling, task = Spelling(tokenizer_of(base)), teaching.Teaching(base, SCHEMA, [one], **options)
    return [(spelling.decode(item.prompt[:-1]), spelling.decode(item.answer[:-1])) for item in task.items(0)]


@pytest.mark.parametrize("name", SCHEMA.fields)
def test_it_learns_lists_measures_groups_and_not_present(reader, name):
    assert right(reader, name) >= 9


def test_it_learns_to_write_sentinels_clues_and_raw_text(reader):
    """Which sentinel is right it cannot learn from scratch in seconds. The page sorts that out."""
    address = r"\[SENT\d] \[street]: \w+ \[SENT\d] \[town]: \w+"
    area = r"\[SENT1] \[value]: \d\d \[SENT1] \[unit]: (m2 \[text] square meters|ha \[text] hectares)"
    for asked, form in (
        (f"What is the address? context: [SENT1] {FILLER[0]} [SENT2] It lies on Heron in Portwick today.", address),
        ("What is the area? context: [SENT1] It measures 55 hectares in all.", area),
        ("What is the area? context: [SENT1] A road takes 55 hectares nearby.", "not present"),
    ):
        said = reader.model.generate(torch.tensor([reader.spelling.encode(f"question: {asked}")]), max_new_tokens=30)
        assert re.fullmatch(form, reader.spelling.decode(said[0, 1:-1].tolist()))


def test_each_taught_sentinel_names_the_sentence_of_its_value(base):
    taught = [pair for one in TAUGHT[:4] for pair in taught_answers(base, one)]
    found = [(asked, *one) for asked, said in taught for one in re.findall(r"(\[SENT\d]) \[\w+]: (\w+)", said)]
    assert len({sentinel for _, sentinel, _ in found}) > 1
    for asked, sentinel, value in found:
        assert value in asked.partition(sentinel)[2].partition("[")[0] or value in ("m2", "ha")


def test_an_answers_chance_is_the_models_own(model):
    reader = reader_of(model)
    prompts = [
        reader.spelling.encode(f"question: What is the owner? context: [SENT1] {text}")
        for text in ("held by Adair", "The land is held by Baxter with Ellery in full.")
    ]
    with torch.no_grad():
        for asked, found in zip(prompts, search(reader.model, 30, prompts, torch.device("cpu")), strict=True):
            for one in found:
                labels = torch.tensor([[*one.tokens, reader.model.config.eos_token_id]])
                loss = reader.model(torch.tensor([asked]), labels=labels).loss * labels.shape[1]
                assert one.chance == pytest.approx(float((-loss).exp()), rel=0.01)
            assert found


def test_it_finds_values_that_the_other_engines_did_not_offer(model):
    seq2seq, wins = engine.Seq2Seq(reader_of(model)), 0
    for one in TESTED:
        ballot = {ABSENT: Option()}
        seq2seq.propose(STUDIES(one.document), SCHEMA.fields["area"], ballot)
        best = max(ballot, key=lambda key: ballot[key].evidence["answered"])
        wins += best == "".join(value.canonical for value in one.fields["area"])
    assert wins >= 9


def test_with_the_quick_engines_left_out_it_answers_through_the_extractor(model):
    extractor = Extractor(SCHEMA, without=("ranker", "template", "consensus", "conventions", "memory"))
    extractor.use({"seq2seq": model}, "cpu")
    extractor.learn(TAUGHT[:40], [])
    assert sum(read(extractor, one.document)["town"] == one.fields["town"][0].canonical for one in TESTED) >= 9


def test_the_question_model_gives_way_to_it_unless_it_is_damaged(model, tmp_path):
    extractor = Extractor(SCHEMA)
    for folder, broken in ((model, set()), (tmp_path, {"seq2seq", "question"})):
        extractor.use({"seq2seq": folder, "question": tmp_path}, "cpu")
        extractor.learn([], [TESTED[0].document])
        assert extractor.broken.keys() == broken


def test_it_is_silent_on_a_field_that_is_new_or_has_changed_its_type_and_minds_no_new_label(model):
    town = replace(SCHEMA.fields["town"], label="City", group="")
    schema = schema_of(town, Field("area", "number"), Field("seller", "text"))
    reader, study = reader_of(model, schema), STUDIES(TESTED[0].document)
    assert [bool(reader.read(study, field)) for field in schema.fields.values()] == [True, False, False]


def test_it_is_silent_on_a_field_that_now_has_several_values_but_not_the_other_way_round(model):
    schema = schema_of(replace(SCHEMA.fields["town"], many=True), replace(SCHEMA.fields["owner"], many=False))
    reader, study = reader_of(model, schema), STUDIES(TESTED[0].document)
    assert [bool(reader.read(study, field)) for field in schema.fields.values()] == [False, True]


def test_questions_that_do_not_say_whether_a_field_had_one_value_are_still_read(tmp_path):
    slot = {"clue": "town", "field": "town", "type": "text", "part": "whole"}
    kept = {"questions": [{"text": "Which town?", "slots": [slot]}], "sentinels": True, "longest": 9}
    (tmp_path / "questions.json").write_text(json.dumps(kept), encoding="utf-8")
    assert Syllabus.of(tmp_path).questions[0].fields == ["town"]


def test_letters_that_the_vocabulary_lacks_are_spelled_plainly(base):
    spelling = Spelling(tokenizer_of(base))
    assert spelling.decode(spelling.encode("[SENT2] Conceição 40 m² 東")[:-1]) == "[SENT2] Conceicao 40 m2"


def test_a_measure_is_taught_with_its_canonical_and_its_printed_unit(base):
    one = next(one for one in TAUGHT if one.fields["area"] and one.fields["area"][0].canonical == "40 m²")
    assert taught_answers(base, one)[1][1] == "[SENT1] [value]: 40 [SENT1] [unit]: m2 [text] square meters"
    plain = taught_answers(base, one, compound=False, sentinels=False)
    assert [said for _, said in plain[1:3]] == ["[value]: 40", "[unit]: m2 [text] square meters"]
    assert not any("SENT" in asked for asked, _ in plain)


def test_what_is_not_known_or_not_on_the_page_is_not_taught_as_not_present(base):
    fields = {"owner": (Value("Zebedee Quist", source="typed"),), "area": TAUGHT[1].fields["area"]}
    assert [asked[:27] for asked, _ in taught_answers(base, Example(TAUGHT[1].document, fields))] == [
        "question: What is the area?"
    ]
    with pytest.raises(ModelError, match="No confirmed value stands"):
        taught_answers(base, Example(TAUGHT[1].document, {"owner": fields["owner"]}))


@pytest.mark.parametrize("device", ["cuda", "mps"])
def test_a_graphics_card_learns_and_agrees_with_the_processor(device, base, tmp_path):
    if device not in available():
        pytest.skip(f"There is no {device} device.")
    card, processor = reader_of(trained(base, tmp_path, device), device=device), reader_of(tmp_path)
    assert right(card, "town") >= 9
    assert sum(answer(card, one, "owner") == answer(processor, one, "owner") for one in TESTED) >= 11
