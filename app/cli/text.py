"""What `fieldmark text` prints."""

import json
from pathlib import Path

from fieldmark.app.cli.terminal import plain, progress_bar, say
from fieldmark.extraction.document import Document, Page
from fieldmark.extraction.reading.scripts import illegible
from fieldmark.resources.presets import user_locale
from fieldmark.review.adding.adding import document_name, read_alone


def print_text(file: Path, as_json: bool, password: str | None) -> None:
    with progress_bar() as show:
        show("Reading", 0, None)
        pages = read_alone(file, password, user_locale())
    if as_json:
        print(json.dumps({"pages": [_described(page) for page in pages]}, ensure_ascii=False))
    else:
        print("\n".join(plain(Document("", (page,)).text) for page in pages), end="")
    if numbers := [number for number, page in enumerate(pages) if page.illegible]:
        say(illegible(document_name(file), numbers, user_locale()))
    elif not any(page.words for page in pages):
        say(f"No text was found in {document_name(file)}. If it is not blank, scan it again at 200 dpi or more.")


def _described(page: Page) -> dict[str, object]:
    words = [
        {name: getattr(word, name) for name in ("text", "box", "line", "block", "confidence")} for word in page.words
    ]
    return {"width": page.width, "height": page.height, "scanned": page.scanned, "angle": page.angle, "words": words}
