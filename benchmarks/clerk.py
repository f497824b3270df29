"""Replays a simulated clerk through the real window, with real key and mouse events, from an empty project.

    python benchmarks/clerk.py CORPUS --documents 100

A corpus is a folder with fields.toml, documents/ and the true values in truth.csv, like the demos. She drops
the files on the window and starts at once, while they are read and learned from. She looks only where Enter stops, and
fixes what is wrong there in the cheapest way. A true value of `?` is not known: she lets it stand, unscored.

A key counts 1, a click 2 and a drag 4. A key with Ctrl or Shift counts 1, as a capital does in `typed_per_document`;
add `chords_per_document` to count it as 2. Scrolling to a word counts a key a screen. `wrong_left` is taken from the
export. `next_document_ms` ends when the next page is painted sharp. Set QT_QPA_PLATFORM to watch her.
The last line printed is JSON.
"""

import argparse
import json
import os
import random
import tempfile
from pathlib import Path


def main() -> None:
    # The window's worker processes import this file, and must not be slowed down with Qt.
    from replay.sitting import replay
    from replay.truth import read_values

    from fieldmark.extraction.fields_file import read_fields_file
    from fieldmark.review.project import Project

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--documents", type=int, default=100)
    parser.add_argument("--shuffle", type=int, default=0, metavar="SEED", help="take other documents than the first")
    parser.add_argument("--thinking", type=float, default=0.8, help="seconds a stop; an action takes an eighth of it")
    options = parser.parse_args()
    schema = read_fields_file(options.corpus / "fields.toml")
    true = list(read_values(options.corpus / "truth.csv", schema).items())
    if options.shuffle:
        random.Random(options.shuffle).shuffle(true)
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as scratch:
        project = Path(scratch) / "pile.fieldmark"
        Project.create(project, schema).close()
        folder = options.corpus.resolve() / "documents"
        figures = replay(project, folder, dict(true[: options.documents]), options.thinking)
    print(json.dumps({"corpus": options.corpus.resolve().name, **figures}))


if __name__ == "__main__":
    main()
