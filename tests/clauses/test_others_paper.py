import re

from fieldmark.extraction.clauses.checking import check
from fieldmark.extraction.clauses.findings import Kind
from tests.clauses.drafts import SUBJECTS, contract, lease, reference, sale, shown

GOATS = "Wild goats graze on the northern meadow throughout the summer."


def sales():
    return [sale(index) for index in range(24)]


def test_most_contracts_in_their_own_words_have_no_findings():
    pile = reference(sales())
    counts = sorted(sum(finding.shown for finding in check(each, pile).findings) for each in sales())
    assert counts[len(counts) // 2] == 0 and counts[-1] <= 3


def test_an_off_topic_sentence_is_unusual():
    odd = sale(30, extra=GOATS)
    assert "of its kind" in check(odd, reference(sales())).summary
    assert [(finding.kind, finding.text) for finding in shown(odd, sales())] == [(Kind.UNUSUAL, GOATS)]


def test_a_clause_that_all_have_in_some_wording_is_missing():
    [finding] = shown(sale(30, without=len(SUBJECTS) - 1), sales())
    assert finding.kind == Kind.MISSING
    assert finding.suggestion in [re.sub(r"\w+\.$", "[…].", wording) for wording in SUBJECTS[-1]]


def test_a_missing_clause_is_found_among_ten_contracts_of_which_another_lacks_it_too():
    lacking = [sale(index, without=len(SUBJECTS) - 1) for index in (30, 31)]
    assert any("governed" in finding.suggestion for finding in shown(lacking[0], [*sales()[:8], lacking[1]]))


def test_a_definition_counts_as_one_whichever_way_it_begins():
    def score(start):
        odd = sale(30, extra=f'{start}"Meadow" means the northern pasture where wild goats graze.')
        return next(each.score for each in check(odd, reference(sales())).sentences if "goats" in each.text)

    assert abs(score("The ") - score("")) < 0.01


def test_words_that_only_lead_in_to_the_terms_are_never_missing():
    lead_in = "Now therefore, for good and valuable consideration, it is covenanted as follows:"
    assert shown(sale(30), [sale(index, extra=lead_in) for index in range(24)]) == shown(sale(30), sales()) == []


def test_a_clause_under_its_usual_heading_is_not_missing_however_it_is_worded():
    def headed(index, law, heading="Governing Law"):
        texts = [each.text for each in sale(index, without=len(SUBJECTS) - 1).passages] + [f"{heading}. {law}"]
        return contract("\n".join(f"{number}. {text}" for number, text in enumerate(texts, 1)))

    pile = [headed(index, SUBJECTS[-1][index % 4]) for index in range(24)]
    for law, missing in ("Whatever law Malta has enacted governs here.", 0), ("Any quarrel goes to Valletta first.", 1):
        found = [(each.kind, each.chapter) for each in shown(headed(30, law), pile)]
        assert found.count((Kind.MISSING, "Governing Law")) == missing
    wider = headed(30, "Whatever law Malta has enacted governs here.", "Governing Law; Courts; Costs")
    assert (Kind.MISSING, "Governing Law") not in [(each.kind, each.chapter) for each in shown(wider, pile)]


def test_a_missing_clause_would_stand_between_chapters():
    texts = [each.text for each in sale(30, without=len(SUBJECTS) - 1).passages]
    lacking = contract("\n".join(f"{n}. {text}\n(a) It applies to all the goods." for n, text in enumerate(texts, 1)))
    [gap] = [each.places[0] for each in shown(lacking, sales()) if "governed" in each.suggestion]
    above = [each.text for each in lacking.passages if each.places()[0].box.y0 < gap.box.y0]
    assert above[-1] == "It applies to all the goods."


def test_each_kind_has_keywords_of_its_own():
    pile = reference([*sales(), *map(lease, range(4))])
    assert "seller" in check(sale(0), pile).keywords
    assert {"tenant", "landlord"} <= set(check(lease(0), pile).keywords)


def test_a_contract_of_another_kind_is_said_to_have_too_few_like_it():
    checked = check(lease(0), reference([*sales(), lease(0)]))
    assert checked.too_few and not checked.findings
    assert checked.sentences and not any(sentence.score for sentence in checked.sentences)


def test_a_document_without_prose_is_not_checked():
    invoice = contract("Invoice 4711\nTotal 12.00")
    assert "too few sentences" in check(invoice, reference([*sales(), invoice])).summary
