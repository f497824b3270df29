"""What `fieldmark text` prints."""

import json

from fieldmark.app import api
from fieldmark.app.cli.terminal import plain, progress_bar, say


def print_text(file: str, as_json: bool, password: str | None) -> None:
    messages: list[str] = []
    with progress_bar() as show:
        if show:
            show("Reading", 0, None)
        pages = api.read(file, password=password, on_message=messages.append)
    if as_json:
        print(json.dumps({"pages": [_described(page) for page in pages]}, ensure_ascii=False))
    else:
        print("\n".join(plain(page.text) for page in pages), end="")
    for message in messages:  # Last, or the text would scroll them away.
        say(message)


def _described(page: api.Page) -> dict[str, object]:
    words = [word._asdict() for word in page.words]
    return {"width": page.width, "height": page.height, "scanned": page.scanned, "angle": page.angle, "words": words}
