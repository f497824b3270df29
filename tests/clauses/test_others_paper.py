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
    assert finding.suggestion in SUBJECTS[-1]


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
