"""All that the manual names exists, and it names all pages, pictures and keys."""

import re
import runpy
from functools import cache

from fieldmark.app.window.actions import MENUS
from fieldmark.extraction.fields_file import read_fields_file
from tests.docs.pages import PAGES, ROOT, each

every_page = each(PAGES.values())
ABOUT_THE_WINDOW = ("clauses", "documents", "guide", "setting-up", "spreadsheets", "training")
SOURCE_PATH = r"(?:app|benchmarks|docs|extraction|packaging|resources|review|tests|\.ci)/[\w./-]*"


def _exists(path):
    """In just that spelling, also where the file system would take another case."""
    return path.parent.is_dir() and path.name in {one.name for one in path.parent.iterdir()}


def _title(words):
    return words.replace("&", "").rstrip("…")


@cache
def _wording():
    files = (file for folder in ("app", "review") for file in (ROOT / folder).rglob("*.py"))
    return "".join(file.read_text(encoding="utf-8") for file in files).replace("&", "")


@every_page
def test_links_and_pictures_lead_somewhere(page):
    def works(target):
        name, _, anchor = target.partition("#")
        path = page.path.parent / name if name else page.path
        return _exists(path) and (not anchor or anchor in PAGES[path.name].anchors())

    assert [target for target in page.targets() if not works(target)] == []


@every_page
def test_source_paths_and_the_names_in_them_exist(page):
    assert [code for code in page.code() if re.fullmatch(SOURCE_PATH, code) and not _exists(ROOT / code)] == []
    for name, path in re.findall(r"`([A-Z_]+)`\s+in\s+`([\w/]+\.py)`", page.text):
        assert re.search(rf"^{name}\b", (ROOT / path).read_text(encoding="utf-8"), re.MULTILINE), (name, path)


@every_page
def test_menu_items_and_buttons_are_called_as_in_the_window(page):
    """On the pages about the window, all bold text but whole sentences is on screen."""
    items = {f"{_title(menu)} → {_title(one.title)}" for menu, actions in MENUS.items() for one in actions.values()}

    def exists(words):
        if " → " in words:
            return " → ".join(words.split(" → ")[:2]) in items
        return page.path.stem not in ABOUT_THE_WINDOW or words.endswith(".") or f'"{words}' in _wording()

    assert [words for words in page.bold() if not exists(words)] == []


def test_every_key_of_the_menus_is_in_the_manual():
    text = " ".join(page.text for page in PAGES.values()).replace("Enter", "Return").replace("Delete", "Del")
    keys = {one.keys.split()[0] for actions in MENUS.values() for one in actions.values() if one.keys and one.listed}
    assert [key for key in sorted(keys) if not re.search(rf"(?<![\w+]){re.escape(key)}(?!\w)", text)] == []


@each(page for page in PAGES.values() if page.fenced("toml"))
def test_fields_files_load(page, tmp_path):
    for text in page.fenced("toml"):
        (tmp_path / "fields.toml").write_text(text, encoding="utf-8")
        assert set(read_fields_file(tmp_path / "fields.toml").fields) == set(re.findall(r"\[fields\.(\w+)\]", text))


def test_the_readme_lists_every_page():
    assert {f"docs/{name}" for name in PAGES} - {"docs/README.md"} <= set(PAGES["README.md"].targets())


def test_every_picture_is_shown_and_every_screenshot_can_be_remade():
    script, pictures = ROOT / "docs" / "screenshots.py", list((ROOT / "docs" / "images").glob("[!.]*"))
    shown = {target.rpartition("/")[2] for page in PAGES.values() for target in page.targets()}
    assert {picture.name for picture in pictures} <= shown
    assert runpy.run_path(script)["IMAGES"] == pictures[0].parent
    source = script.read_text(encoding="utf-8")
    assert [one.name for one in pictures if one.suffix == ".png" and f'"{one.stem}"' not in source] == []
