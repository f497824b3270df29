from babel.messages.catalog import Catalog
from babel.messages.mofile import write_mo

import fieldmark.resources
from fieldmark.review import translation
from fieldmark.review.desk import reasons


def test_a_catalogue_for_her_language_translates_the_words(tmp_path, monkeypatch):
    catalogue = Catalog("de")
    catalogue.add("Sure", "Sicher")
    catalogue.add(("{n} row", "{n} rows"), ("{n} Zeile", "{n} Zeilen"))
    folder = tmp_path / "translations" / "de" / "LC_MESSAGES"
    folder.mkdir(parents=True)
    with (folder / "fieldmark.mo").open("wb") as file:
        write_mo(file, catalogue)
    monkeypatch.setattr(fieldmark.resources, "__file__", str(tmp_path / "__init__.py"))
    monkeypatch.setattr(translation, "_catalogue", None)
    translation.speak(["de_AT", "en"])
    assert reasons.mark_name("sure") == "Sicher"
    assert translation.ngettext("{n} row", "{n} rows", 3) == "3 Zeilen"
    assert reasons.mark_name("confirmed") == "Confirmed"
