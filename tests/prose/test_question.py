"""With a tiny BERT that is taught here to point at answers."""

import pytest
import torch
from transformers import AutoModelForQuestionAnswering

from fieldmark.extraction.document import Span
from fieldmark.extraction.engines import question
from fieldmark.extraction.engines.interface import ABSENT, Option
from fieldmark.extraction.engines.passages import answers
from fieldmark.extraction.extractor import Extractor
from fieldmark.extraction.fields import Field
from fieldmark.extraction.neural.devices import available, choose
from fieldmark.extraction.neural.kinds import ModelError
from fieldmark.extraction.neural.loading import pretrained, tokenizer_of
from fieldmark.extraction.study.study import Studies
from tests.engines.pages import read, schema_of, typeset
from tests.neural import tiny
from tests.prose.deeds import FILLER, prose

torch.set_num_threads(1)
TERM = Field("span", "measure", question="How long?", units=("years",))
SIGNER = Field("signer", "text", question="Who?", many=True)
SCHEMA = schema_of(TERM, SIGNER)
BINDS, RIVAL = "It binds us 3 years in all.", "The span of a guarantee is 9 years."
NAMES = "Acme Holdings, Inc., a Texas corporation (the “Seller”), and Ann Lee"
SIGNED = f"It is signed by {NAMES} today."


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    words = " ".join([*FILLER, BINDS, RIVAL, SIGNED]).replace(".", "").replace(",", "").split()
    return tiny.model(tmp_path_factory.mktemp("bert"), "bert", words, hidden_dropout_prob=0.0)


@pytest.fixture(scope="module")
def model(base, tmp_path_factory):
    folder, taught = tmp_path_factory.mktemp("answering"), {("How long?", BINDS): "3 years", ("Who?", SIGNED): NAMES}
    network, tokenizer = pretrained(AutoModelForQuestionAnswering, base), tokenizer_of(base)
    pairs = [(asked, text) for asked in ("How long?", "Who?") for text in (*FILLER, BINDS, RIVAL, SIGNED)]
    encoded = tokenizer(*map(list, zip(*pairs, strict=True)), padding=True, return_tensors="pt")
    ends = torch.zeros(len(pairs), 2, dtype=torch.long)
    for pair, answer in taught.items():
        row, start = pairs.index(pair), pair[1].index(answer)
        ends[row] = torch.tensor([encoded.char_to_token(row, at, 1) for at in (start, start + len(answer) - 1)])
    optimiser = torch.optim.Adam(network.parameters(), 5e-3)
    for _ in range(80):
        optimiser.zero_grad()
        network(**encoded, start_positions=ends[:, 0], end_positions=ends[:, 1]).loss.backward()
        optimiser.step()
    network.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def proposed(model, field, document, device="cpu"):
    """The options that it prefers to "not on this document"."""
    studies, ballot = Studies("en_GB"), {ABSENT: Option()}
    question.load(model, SCHEMA, studies, choose(device)).propose(studies(document), field, ballot)
    scores = {key: sum(option.evidence.values()) for key, option in ballot.items()}
    return {key for key, score in scores.items() if score > scores[ABSENT]}


def meant(field, answer):
    study = Studies("en_GB")(prose(f"It is signed by {answer} on this day for all that follows."))
    start = study.document.text.index(answer)
    return set(map(study.candidates(field).canonical, answers.meant(study, field, Span(start, start + len(answer)))))


def extractor(model, document):
    made = Extractor(SCHEMA)
    made.use({"question": model} if model else {}, "cpu")
    made.learn([], [document])
    return made


def test_it_points_at_the_answer_far_into_a_document_or_at_none(model):
    assert proposed(model, TERM, prose(RIVAL, *FILLER * 40, BINDS)) == {"3 years"}
    assert proposed(model, TERM, prose(RIVAL, *FILLER)) == set()
    assert proposed(model, TERM, prose(*FILLER)) == set()


def test_a_value_that_is_printed_twice_is_shown_in_the_sentence_that_answers(model):
    studies = Studies("en_GB")
    study, ballot = studies(prose(RIVAL.replace("9", "3"), *FILLER, BINDS)), {ABSENT: Option(), "3 years": Option(0)}
    question.load(model, SCHEMA, studies, choose("cpu")).propose(study, TERM, ballot)
    assert study.candidates(TERM).start[ballot["3 years"].candidate] == study.document.text.rindex("3")


def test_a_list_gives_its_names_without_what_describes_them(model):
    assert proposed(model, SIGNER, prose(SIGNED, *FILLER)) == {"acmeholdingsinc", "annlee"}


@pytest.mark.parametrize(
    ("answer", "wanted"),
    [
        ("Brandt and Keller LLP", {"Brandt and Keller LLP"}),
        ("Eli Gray and Company and Ann Lee", {"Eli Gray and Company", "Ann Lee"}),
        ("Ann Lee and Keller LLP", {"Ann Lee", "Keller LLP"}),
        ("Ann Lee and Bank of Eastmere", {"Ann Lee", "Bank of Eastmere"}),
        ("Adair and Baxter", {"Adair", "Baxter"}),
        ("The Signers and Ann Lee", {"Ann Lee"}),
    ],
)
def test_a_list_is_cut_between_names_and_not_within_a_firms(answer, wanted):
    assert meant(SIGNER, answer) == wanted


def test_an_answer_that_only_repeats_the_label_is_none():
    assert meant(Field("landlord", "text"), "The Landlord") == set()
    assert "Landlord Homes Ltd" in meant(Field("landlord", "text"), "Landlord Homes Ltd")


def test_it_denies_a_value_only_in_a_language_that_it_knows(model):
    def evidence(*sentences):
        studies, ballot = Studies("en_GB"), {ABSENT: Option()}
        question.load(model, SCHEMA, studies, choose("cpu")).propose(studies(prose(*sentences)), TERM, ballot)
        return ballot[ABSENT].evidence

    assert evidence(RIVAL, *FILLER)
    assert not evidence(RIVAL, "Nenhuma mudança nesta escritura vale se não for feita por escrito.")


def test_it_gives_first_answers_with_nothing_confirmed(model):
    document = prose(SIGNED, *FILLER, BINDS)
    wanted = {"span": "3 years", "signer": "Acme Holdings, Inc. | Ann Lee"}
    assert read(extractor(None, document), document) != wanted
    assert read(extractor(model, document), document) == wanted


def test_it_is_not_even_loaded_for_a_receipt(tmp_path):
    assert not extractor(tmp_path, typeset("Corner Shop\nMilk  1.20\nWarranty  3 years\nTotal  1.20")).broken
    assert "question" in extractor(tmp_path, prose(*FILLER, BINDS)).broken


def test_a_model_that_never_learned_to_answer_is_refused(base):
    with pytest.raises(ModelError, match="has not learned to answer"):
        proposed(base, TERM, prose(BINDS))


@pytest.mark.parametrize("device", ["cuda", "mps"])
def test_a_graphics_card_gives_the_same_answers(device, model):
    if device not in available():
        pytest.skip(f"There is no {device} device.")
    assert proposed(model, TERM, prose(RIVAL, *FILLER, BINDS), device) == {"3 years"}
