import sys
from types import SimpleNamespace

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


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems keep the locale in settings of their own")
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


@pytest.mark.skipif(sys.platform == "win32", reason="A shell script stands in for the Mac's settings")
@pytest.mark.parametrize(
    ("setting", "locale"), [("de_CH", "de_CH"), ("en_US@rg=gbzzzz", "en_GB"), ("zh-Hans_CN", "zh_Hans_CN")]
)
def test_on_a_mac_the_locale_is_known_without_a_terminal(monkeypatch, tmp_path, setting, locale):
    (tmp_path / "defaults").touch(0o755)
    (tmp_path / "defaults").write_text(f"#!/bin/sh\necho {setting}", encoding="utf-8")
    for name in "LC_ALL", "LC_TIME", "LANG":
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("fieldmark.resources.presets.sys", SimpleNamespace(platform="darwin"))
    assert load_preset("invoice").locale == locale
