from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fieldmark.extraction.clauses.checking import check
from fieldmark.extraction.clauses.findings import Kind
from fieldmark.extraction.clauses.structure.outline import read_contract
from fieldmark.extraction.document import Document
from tests.clauses.drafts import MIETVERTRAG, contract, document, lease, lease_text, reference, shown

SUBLET = "The Tenant shall not sublet the flat or any part of it."
MAY_SUBLET = ("shall not sublet", "shall sublet")
ROOF = "The Landlord shall keep the roof and the outer walls in good repair."
PETS = "No dog or cat may be kept without a licence from the council."


def family(count=10, **paper):
    return [lease(index, **paper) for index in range(count)]


def scanned(text):
    return read_contract(Document("", tuple(replace(page, scanned=True) for page in document(text).pages)))


def test_other_particulars_numbering_and_layout_are_no_findings():
    pile = reference(family(12))
    for each in family(12):
        checked = check(each, pile)
        assert (checked.alike, [finding.text for finding in checked.findings if finding.shown]) == (11, [])


def test_a_rewording_shows_the_words_the_usual_wording_and_who_uses_it():
    [finding] = shown(lease(11, MAY_SUBLET), family())
    assert (finding.kind, finding.suggestion, finding.chapter) == (Kind.REWORDED, SUBLET, "Subletting")
    assert [change[:2] for change in finding.diff if change.differs] == [("", "not")]
    assert finding.usual.count == 10
    source = finding.usual.sources[0]
    assert any(each.text == SUBLET and each.places() == source.places for each in lease(source.contract).passages)


@pytest.mark.parametrize(
    "edit",
    [
        MAY_SUBLET,
        ("Landlord shall insure", "Landlord may insure"),
        ("Landlord shall insure", "Landlord shall NOT insure"),
        ("The Landlord shall keep", "The Tenant shall keep"),
        ("fire and flood", "fire or flood"),
        ("including", "excluding"),
        ("fourteen (14)", "ninety (90)"),
        ("{years} years", "99 years"),
    ],
)
def test_an_edit_that_turns_the_meaning_ranks_above_a_longer_one(edit):
    first, second = shown(lease(11, edit, ("handed back", "cleaned, counted and handed back")), family())
    assert first.turns_meaning and not second.turns_meaning
    assert "handed back" in second.text


def test_a_suggestion_keeps_the_contracts_own_names():
    [finding] = shown(lease(10, ("{tenant} shall insure all", "{tenant} gladly shall insure")), family())
    assert finding.suggestion == "Priya Gupta shall insure all furniture and personal belongings."
    [finding] = shown(lease(10, (" {tenant} shall insure all furniture and personal belongings.", "")), family())
    assert finding.suggestion == "Priya Gupta shall insure all furniture and personal belongings."


def test_a_missing_sentence_is_placed_where_it_would_stand():
    without = lease(10, (" " + "The Tenant shall report any damage to the flat without delay.", ""))
    [finding] = shown(without, family())
    before, after = (
        next(each for each in without.passages if each.text.startswith(text)).places() for text in (ROOF, "Subletting")
    )
    assert (finding.kind, finding.suggestion[:23]) == (Kind.MISSING, "The Tenant shall report")
    assert before[-1].box.y1 <= finding.places[0].box.y0 <= after[0].box.y0


def test_a_new_a_repeated_and_a_moved_sentence_are_unusual():
    for edits, text in (
        ([(SUBLET, f"{SUBLET} {PETS}")], PETS),
        ([("other laws.", f"other laws. {ROOF}")], ROOF),
        ([(ROOF + " ", ""), ("to the other.", f"to the other. {ROOF}")], ROOF),
    ):
        assert [(each.kind, each.text) for each in shown(lease(10, *edits), family())] == [(Kind.UNUSUAL, text)]


def test_words_in_square_brackets_and_a_curt_sentence_are_found():
    [finding] = shown(lease(10, ("good repair.", "good repair [except in winter].")), family())
    assert (finding.kind, finding.suggestion) == (Kind.REWORDED, ROOF)
    for text in "No refunds.", "Deposits are forfeited.":
        [finding] = shown(lease(10, (ROOF, f"{ROOF} {text}")), family())
        assert (finding.kind, finding.text) == (Kind.UNUSUAL, text)


def test_a_contraction_and_the_rest_of_a_surname_are_no_findings():
    assert shown(lease(10, ("shall not sublet", "shan't sublet")), family()) == []
    paper = MIETVERTRAG.replace("{tenant} geschlossen", "Frau Eva Roth neu geschlossen")
    assert shown(lease(7, ("Eva Roth", "Eva von Stein"), paper=paper), family(6, paper=paper)) == []


def test_an_optional_clause_is_neither_unusual_nor_missing():
    pile = [lease(index, *[("# Law", f"# Pets. {PETS}\n# Law")] * (index % 3 == 0)) for index in range(12)]
    assert shown(pile[0], pile[1:]) == shown(pile[1], [pile[0], *pile[2:]]) == []


def test_a_lost_or_stray_full_stop_is_no_finding():
    assert shown(lease(10, ("repair. The", "repair the"), ("any part of it", "any. Part of it")), family()) == []


def test_an_edit_is_found_although_others_make_it_too():
    pile = [lease(index, *[MAY_SUBLET] * (index < 3)) for index in range(11)]
    assert [finding.suggestion for finding in shown(lease(11, MAY_SUBLET), pile)] == [SUBLET]


def test_a_term_changed_throughout_is_raised_once():
    [finding] = shown(lease(10, ("the flat", "the furnished flat")), family())
    assert finding.reason == "It adds “furnished”. So do 2 more sentences."


def test_the_same_finding_has_the_same_key_on_another_contract():
    edits = ("{tenant} may use it", "{tenant} may also use it"), (SUBLET, PETS), (ROOF + " ", "")
    keys = {finding.key for finding in shown(lease(10, *edits), family())}
    assert len(keys) == 4
    assert {finding.key for finding in shown(lease(11, *edits), family())} == keys
    [other] = shown(lease(11, ("{tenant} may use it", "{tenant} may not use it")), family())
    assert other.key not in keys


def test_slips_of_ocr_are_no_findings_but_an_edit_among_them_is():
    slips = ("personal", "persona1"), ("damage", "darnage"), ("Landlord shall keep", "Land lord shallkeep")
    assert [finding.suggestion for finding in shown(scanned(lease_text(10, MAY_SUBLET, *slips)), family())] == [SUBLET]


def test_copies_and_rescans_do_not_vouch_for_a_contract():
    text = lease_text(10, (SUBLET, f"{SUBLET} {PETS}"))
    twins = [contract(text), contract(text, width=60, lines=12), scanned(text.replace("Priya", "Prlya"))]
    [finding] = shown(contract(text), [*family(4), *twins])
    assert finding.text == PETS
    assert check(contract(text), reference(twins * 2)).too_few


def test_one_approved_contract_is_enough_where_two_others_are_too_few():
    altered = lease(6, MAY_SUBLET)
    checked = check(altered, reference([altered, *family(2)]))
    assert checked.too_few and not checked.findings and "Too few" in checked.summary
    [finding] = shown(altered, [], approved=[lease(0)])
    assert finding.suggestion == SUBLET and finding.usual.sources[0].approved


def test_approved_wording_is_never_a_finding():
    edits = MAY_SUBLET, (ROOF, f"{ROOF} {PETS}")
    assert shown(lease(11, *edits), family(), approved=[lease(10, *edits)]) == []


def test_a_removed_contract_no_longer_counts():
    pile, altered = reference(family(4)), lease(11, MAY_SUBLET)
    assert check(altered, pile).findings[0].usual.count == 4
    pile.remove(0)
    assert check(altered, pile).findings[0].usual.count == 3
    pile.remove(1)
    assert check(altered, pile).too_few


def test_a_german_negation_turns_the_meaning():
    edits = ("nicht an Dritte", "an Dritte"), ("drei Monaten", "zwölf Monaten")
    findings = shown(lease(7, *edits, paper=MIETVERTRAG), family(6, paper=MIETVERTRAG))
    assert [(finding.reason, finding.turns_meaning) for finding in findings] == [
        ("It leaves out “nicht”.", True),
        ("It says “zwölf” for “drei”.", True),
    ]


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(1, 9), st.integers(0, 3), st.sampled_from(["", "promptly", "at no cost,", "(if asked)"]))
def test_a_suggestion_undoes_any_edit(at, deleted, inserted):
    words = ROOF.split()
    edited = " ".join([*words[:at], *inserted.split(), *words[at + deleted :]])
    findings = shown(lease(10, (ROOF, edited)), family(6))
    assert [finding.suggestion for finding in findings] == [ROOF] * (edited != ROOF)
    for finding in findings:
        assert " ".join(change.here for change in finding.diff if change.here) == edited
        assert " ".join(change.usual for change in finding.diff if change.usual) == ROOF
