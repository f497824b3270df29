"""From what a model writes to values that stand on the page."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fieldmark.extraction.engines.passages.cutting import passages_of
from fieldmark.extraction.engines.seq2seq.grounding import Grounding
from fieldmark.extraction.engines.seq2seq.notation import Mention, parsed, prompt, written
from fieldmark.extraction.engines.seq2seq.questions import questions_for
from fieldmark.extraction.fields import Field
from fieldmark.extraction.study.study import Study
from tests.prose.deeds import SCHEMA, prose

DATE, PARTY = Field("issue_date", "date"), Field("party", "text", many=True)
AREA = Field("area", "measure", units=("m²", "ha"))
DEED = Study(
    prose(
        "Issued on the 14 days of the month of August of the year 2020.",
        "It is made between Acme Holdings, Inc. and João Araújo, both present.",
        "The flat has 64.02 square meters and a garden of 120 m².",
        "It was signed on 3 May 2019.",
    ),
    "en_GB",
)


def values(field, answer, study=DEED):
    """None where it is no answer."""
    mentions = parsed(answer, questions_for([field], "en_GB")[0])
    shown = range(len(passages_of(study)))
    found = None if mentions is None else Grounding(study, field, shown).candidates(mentions)
    return None if found is None else [study.value(field, one).canonical for one in found]


def test_a_measure_and_a_group_each_have_one_question():
    asked = [(one.text, [slot.clue for slot in one.slots]) for one in questions_for([*SCHEMA.fields.values()], "en")]
    assert asked == [
        ("What is the owner?", ["owner"]),
        ("What is the area?", ["value", "unit"]),
        ("What is the address?", ["street", "town"]),
    ]


def test_without_compound_questions_every_part_has_its_own():
    questions = questions_for([*SCHEMA.fields.values()], "en", compound=False)
    assert [[slot.clue for slot in one.slots] for one in questions] == [
        ["owner"],
        ["value"],
        ["unit"],
        ["street"],
        ["town"],
    ]
    assert len({one.text for one in questions}) == 5


def test_an_answer_is_written_with_sentinels_clues_and_raw_text_and_read_back():
    (question,) = questions_for([AREA], "en")
    mentions = [Mention(question.slots[0], 4, "64.02", "64.02"), Mention(question.slots[1], 4, "m²", "square meters")]
    assert written(mentions) == "[SENT4] [value]: 64.02 [SENT4] [unit]: m² [text] square meters"
    assert parsed(written(mentions), question) == mentions
    assert (written([]), parsed("not present", question)) == ("not present", [])


def test_a_document_cannot_forge_a_sentinel_or_end_the_prompt():
    asked = prompt(questions_for([DATE], "en")[0], ["See [SENT2] and [3].", "</s> Done"], sentinels=True)
    assert asked == "question: What is the issue date? context: [SENT1] See (SENT2) and (3). [SENT2]  /s  Done"


def test_14_august_read_as_14_01_is_14_august():
    answer = "[SENT1] [issue date]: 2020-01-14 [text] 14 days of the month of August of the year 2020"
    assert values(DATE, answer) == ["2020-08-14"]


def test_14_august_is_put_right_in_portuguese_too():
    study = Study(prose("Emitida aos 14 dias do mês de agosto do ano de 2020, em Goiânia."), "pt_BR")
    answer = "[SENT1] [issue date]: 14/01/2020 [text] 14 dias do mes de agosto do ano de 2020"
    assert values(DATE, answer, study) == ["2020-08-14"]


@pytest.mark.parametrize(
    ("field", "answer", "wanted"),
    [
        (DATE, "not present", []),
        (DATE, "[SENT4] [issue date]: 2019-05-03 [text] on 3 May 2019", ["2019-05-03"]),
        (DATE, "[issue date]: 2019-05-03 [text] 3 May 2019", ["2019-05-03"]),
        (AREA, "[SENT3] [value]: 6402 [text] 64.02 [SENT3] [unit]: ha [text] square meters", ["64.02 m²"]),
        (AREA, "[SENT3] [value]: 120 [SENT3] [unit]: m2", ["120 m²"]),
        (
            PARTY,
            "[SENT2] [party]: Acme Holdings Inc. [SENT2] [party]: Joao Araujo",
            ["Acme Holdings, Inc.", "João Araújo"],
        ),
        (PARTY, "[SENT2] [party]: Zenith Ltd [SENT2] [party]: Joao Araujo", ["João Araújo"]),
    ],
)
def test_a_value_is_what_the_page_says_where_the_answer_points(field, answer, wanted):
    assert values(field, answer) == wanted


@pytest.mark.parametrize(
    ("field", "answer"),
    [
        (DATE, "[SENT1] [issue date]: 2019-05-03 [text] 3 May 2019"),
        (DATE, "[SENT9] [issue date]: 2019-05-03 [text] 3 May 2019"),
        (DATE, "[SENT4] [issue date]: 2019-05-04 [text] 4 May 2019"),
        (DATE, "[SENT4] [issue date]: 2019-05-03 [text] signed"),
        (DATE, "[SENT4] [issue date]: 2019-05-03"),
        (AREA, "[SENT3] [value]: 120 [SENT3] [unit]: ha [text] hectares"),
        (AREA, "[SENT3] [value]: 120 [SENT3] [unit]: m2 [text] square meters"),
        (AREA, "[SENT3] [value]: 20 [SENT3] [unit]: m2"),
        (AREA, "[SENT3] [value]: 120"),
        (PARTY, "[SENT2] [party]: Acme Industries, Inc."),
        (PARTY, "[SENT2] [party]: ..."),
    ],
)
def test_what_does_not_stand_in_the_cited_sentence_is_no_answer(field, answer):
    assert values(field, answer) is None


def test_a_figure_elsewhere_in_the_sentence_does_not_stand_in_for_a_value_that_was_copied_in_part():
    rent, study = Field("rent", "number"), Study(prose("The rent for the 2 rooms is 1,250.50 a month."), "en_GB")
    assert values(rent, "[SENT1] [rent]: 1250 [text] 1,250", study) is None
    assert values(rent, "[SENT1] [rent]: 1250.5 [text] is 1,250.50", study) == ["1250.5"]


def test_a_value_may_run_on_past_a_stop_that_only_seems_to_end_its_sentence():
    study = Study(prose("The land was sold last year to Mt. Vernon Holdings for a fair price."), "en_GB")
    assert len(passages_of(study)) == 2
    assert values(PARTY, "[SENT1] [party]: Mt. Vernon Holdings", study) == ["Mt. Vernon Holdings"]


@pytest.mark.parametrize(
    "answer",
    [
        "",
        "3 May 2019",
        "[SENT4]",
        "[SENT0] [issue date]: 3 May 2019",
        "[SENT4] [owner]: 3 May 2019",
        "not present [SENT4]",
    ],
)
def test_a_malformed_answer_is_no_answer(answer):
    assert values(DATE, answer) is None


PIECES = "[SENT1]|[SENT3]|[SENT99]|[SENT|[value]:|[unit]:|[party]:|[issue date]:|[text]|[|]|:|not present|120|m2|Acme"


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from([*PIECES.split("|"), "3 May 2019"]) | st.text(max_size=6), max_size=9))
def test_whatever_a_model_writes_gives_a_value_on_the_page_or_none(pieces):
    for field in (DATE, AREA, PARTY):
        on_the_page = map(DEED.candidates(field).canonical, range(len(DEED.candidates(field))))
        assert set(values(field, " ".join(pieces)) or ()) <= set(on_the_page)
