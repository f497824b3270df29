"""The README that tells `datasets.load_dataset` which files a folder of labels has, and the type of each column."""

PAGES, QUESTIONS, IMAGES, CARD = "pages.jsonl", "questions.jsonl", "images", "README.md"

# Left to itself, Arrow makes timestamps of values that are all dates, even where they are declared to be strings.
# What is declared to be JSON comes back exactly as it was written.
_COLUMNS = {
    PAGES: {
        "document": "dtype: string",
        "page": "dtype: int64",
        "image": "dtype: string",
        "width": "dtype: int64",
        "height": "dtype: int64",
        "words": "list: string",
        "boxes": "list: {list: int64}",
        "tags": "list: string",
        "rows": "list: int64",
        "states": "list: string",
        "known": "list: string",
        "values": "list: json",
    },
    QUESTIONS: {
        "id": "dtype: string",
        "document": "dtype: string",
        "field": "dtype: string",
        "state": "dtype: string",
        "question": "dtype: string",
        "context": "dtype: string",
        "is_impossible": "dtype: bool",
        "answers": "dtype: json",
    },
}
_WORDS = """
# Training labels from Fieldmark

`datasets.load_dataset(FOLDER)` gives the pages, and `datasets.load_dataset(FOLDER, "questions")` the questions, if
there are any. Fieldmark's manual describes the columns in `docs/labels.md`.

These files hold the documents' full text and pictures. Keep them as private as the documents themselves.
"""


def card(*, questions: bool) -> str:
    """A file without lines is neither written nor named, since `datasets` refuses it."""
    configs, types = ["configs:"], ["dataset_info:"]
    for file in [PAGES, QUESTIONS] if questions else [PAGES]:
        heading = f"- config_name: {file.removesuffix('.jsonl')}"
        configs += [heading, f"  data_files: {file}", *["  default: true"] * (file == PAGES)]
        types += [heading, "  features:", *(f"  - {{name: {name}, {kind}}}" for name, kind in _COLUMNS[file].items())]
    return "\n".join(["---", *configs, *types, "---", _WORDS])
