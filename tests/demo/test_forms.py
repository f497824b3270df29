import pymupdf

from fieldmark.extraction.fields_file import read_fields_file
from tests.demo.corpus import generate, rows


def test_made_up_forms_vary_and_print_their_true_values(tmp_path):
    generate("forms.py", tmp_path, "--documents", "15", "--forms", "3")
    truth, stays = rows(tmp_path / "truth.csv"), rows(tmp_path / "truth.stays.csv")
    assert set(truth[0]) == {"file", *read_fields_file(tmp_path / "fields.toml").fields}
    lengths = set()
    for row in truth:
        with pymupdf.open(tmp_path / "documents" / row["file"]) as pdf:
            text = " ".join(word for page in pdf for word in page.get_text().split())
            lengths.add(len(pdf))
        wanted = [row[name] for name in ("case_number", "given_name", "address", "spouse_job", "reason")]
        wanted += [stay["country"] for stay in stays if stay["file"] == row["file"]]
        assert [value for value in wanted if value not in text] == []
    assert lengths == {1, 2}
    assert {bool(row["spouse_born"]) for row in truth} == {True, False}


def test_the_same_seed_gives_the_same_scan_without_a_text_layer(tmp_path):
    first, second = (
        (generate("forms.py", tmp_path / name, "--documents", "1", "--scans") / "documents/form-001.pdf").read_bytes()
        for name in "ab"
    )
    assert first == second
    assert pymupdf.open(stream=first)[0].get_text() == ""
