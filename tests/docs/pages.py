"""The manual's pages, parsed as GitHub shows them."""

import re
import shlex
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]


class Page:
    def __init__(self, path):
        self.path, self.text = path, path.read_text(encoding="utf-8")
        self._blocks = MarkdownIt().enable("table").parse(self.text)
        self._inline = [child for block in self._blocks for child in block.children or ()]

    def fenced(self, language):
        return [block.content for block in self._blocks if block.type == "fence" and block.info == language]

    def commands(self):
        """The words of each line of the shell blocks."""
        lines = "".join(self.fenced("sh")).replace("\\\n", " ").splitlines()
        return [words for line in lines if (words := shlex.split(line, comments=True))]

    def code(self):
        return [token.content for token in self._inline if token.type == "code_inline"]

    def bold(self):
        return [" ".join(text.split()) for text in re.findall(r"\*\*([^*]+)\*\*", self.text)]

    def targets(self):
        """Of links and pictures, but for those on the web."""
        marked = [token.attrs.get("href") or token.attrs.get("src") for token in self._inline]
        every = [*filter(None, marked), *re.findall(r'<img src="(.+?)"', self.text)]
        return [target for target in every if not target.startswith("https://")]

    def anchors(self):
        titles = (self._blocks[at + 1].content for at, block in enumerate(self._blocks) if block.type == "heading_open")
        return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


PAGES = {path.name: Page(path) for path in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))}


def each(pages):
    return pytest.mark.parametrize("page", [pytest.param(page, id=page.path.name) for page in pages])
