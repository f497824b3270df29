from tests.window.piles import UNSURE

AMOUNTS = {"net": ("100.00", UNSURE), "tax": ("23.00", UNSURE), "total": ("123.00", UNSURE)}


def test_an_amount_that_follows_from_two_that_she_checks_is_no_stop(bills, sit):
    clerk = sit(bills(**AMOUNTS))
    assert clerk.at == "tax"
    assert clerk.bench.fields.lines["net"].mark == "sure"
    clerk.press("Return")
    assert "Enter confirms it and the document" in clerk.bench.fields.hint.text()
    clerk.press("Return")
    assert [clerk.values("a.pdf")[name] for name in ("net", "total")] == [("100.00", "passed"), ("123.00", "checked")]


def test_it_is_a_stop_again_when_the_rule_no_longer_vouches_for_it(bills, sit):
    clerk = sit(bills(**AMOUNTS))
    clerk.press("F4", "Return")
    assert (clerk.name, clerk.at) == ("a.pdf", "net")


def test_an_amount_does_not_follow_from_one_that_nobody_looks_at(bills, sit):
    assert sit(bills(net=AMOUNTS["net"], total=AMOUNTS["total"])).at == "net"
