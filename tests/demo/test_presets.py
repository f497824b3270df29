import sys

import pytest

from fieldmark.extraction.rules import parse_rules
from fieldmark.resources.presets import PRESETS, load_preset, preset_title


@pytest.mark.parametrize(
    "name", ["invoice", "receipt", "contract", "bank-statement", "property-record", "registration-form"]
)
def test_a_preset_loads_with_its_rules_in_the_given_locale(name):
    schema = load_preset(name, "pt_BR")
    assert (schema.name, schema.locale) == (preset_title(name), "pt_BR")
    assert all(field.question for field in schema.fields.values())
    assert set(schema.rules) <= {rule.text for rule in parse_rules(schema)}
    assert "locale" not in PRESETS[name].read_text(encoding="utf-8")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows keeps the locale in its own settings")
@pytest.mark.parametrize(
    ("settings", "locale"),
    [
        ({"LANG": "de_CH.UTF-8"}, "de_CH"),
        ({"LANG": "en_US.UTF-8", "LC_TIME": "en_GB.UTF-8"}, "en_GB"),
        ({"LANG": "fr_FR@euro"}, "fr_FR"),
        ({"LANG": "C.UTF-8"}, "en_US"),
        ({"LANG": "no such place"}, "en_US"),
        ({}, "en_US"),
    ],
)
def test_a_preset_takes_the_users_own_locale(monkeypatch, settings, locale):
    for name in "LC_ALL", "LC_TIME", "LANG":
        monkeypatch.setenv(name, settings.get(name, ""))
    assert load_preset("invoice").locale == locale
