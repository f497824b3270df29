import contextlib
import datetime
import unicodedata

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fieldmark.extraction.answers import Value
from fieldmark.extraction.decoding import decoded
from fieldmark.review.spreadsheets.exporting import export_values
from fieldmark.review.spreadsheets.grids import grids
from fieldmark.review.spreadsheets.importing import import_values
from fieldmark.review.spreadsheets.notation import SpreadsheetError
from tests.spreadsheets.files import HEADINGS, ITEMS, A, B, imported, record, settled

GERMAN = (
    "File;Invoice number;Date;Seller;Total (EUR);Party;Area;Area unit;Currency;Paid\n"
    "a.pdf;00471;03.04.27;Müller Söhne GmbH;1.234,50 €;Anna Berg|Carl Dorn;64,02;Quadratmeter;eur;WAHR\n"
    "b.pdf;B-7;25. April 2027;Birke AG;(1.250);;;;€;\n"
)


def exported(project):
    return [path.read_bytes() for path in export_values(project, project.path.with_name("out.csv")).paths]


CLEAN = [(HEADINGS + A + B).encode("utf-8-sig"), ITEMS.encode("utf-8-sig")]


def test_imported_values_are_confirmed_and_found_on_their_pages(bills):
    report = imported(bills)
    assert (report.documents, bills.queue.count("confirmed"), report.refusals) == (2, 2, [])
    assert "not found" not in " ".join(report.messages)
    total = record(bills, "a.pdf").fields["total"]
    assert (total.how, total.answer[0].printed, len(total.answer[0].places)) == ("imported", "1.234,50", 1)
    assert exported(bills) == CLEAN


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (GERMAN, "cp1252"),
        (GERMAN.replace(";", "\t"), "utf-16"),
        ("sep=;\r" + GERMAN.replace("\n", "\r"), "utf-8-sig"),
        (f"Bills, April\n\n{HEADINGS.upper()},,,\n---,---\n{A}\n \n{HEADINGS.upper()}{B}\n\n", "utf-8"),
        ((HEADINGS + A + B).replace(",", " , ").replace("\r", ",\r"), "utf-8"),
        (HEADINGS + A.replace("a.pdf", r"C:\Scans\A.PDF") + B.replace("b.pdf", "b") + A, "utf-8"),
        (HEADINGS + A.replace("2027-04-03", "4/3/2027") + B.replace("2027-04-25", "4/25/2027"), "utf-8"),
        (HEADINGS + A.replace("2027-04-03", "04/03/2027") + B.replace("-1250.00", '"-1,250"'), "utf-8"),
        (HEADINGS + A.replace("2027-04-03", "46480") + B.replace(",,,,", ",,-,,"), "utf-8"),
        (unicodedata.normalize("NFD", HEADINGS + A + B), "utf-8"),
        (HEADINGS + A + B + "Total:,,,,-15.50,,64.02,,,\r\n", "utf-8"),
    ],
    ids=[
        "german",
        "unicode text",
        "sep",
        "title",
        "spaces",
        "paths",
        "month first",
        "page settles",
        "through excel",
        "mac accents",
        "totals",
    ],
)
def test_a_file_as_people_save_it_gives_the_same_values(bills, text, encoding):
    assert imported(bills, text, encoding=encoding).refusals == []
    assert exported(bills) == CLEAN


@pytest.mark.parametrize(
    ("locale", "encoding", "name"),
    [
        ("pl_PL", "cp1250", "Żółć Świętosławska"),
        ("ru_RU", "cp1251", "ООО Ромашка"),
        ("ja_JP", "cp932", "株式会社さくら"),
        ("ko_KR", "cp949", "한빛상사"),
        ("zh_CN", "gbk", "北京贸易公司"),
        ("zh_TW", "cp950", "台灣貿易公司"),
        ("en_US", "cp1252", "Café Müller – €"),
        ("cs_CZ", "cp1250", "Kč"),
        ("fr_FR", "cp1252", "à payer ——————"),
        ("en_US", "cp1252", "© Acme™"),
        ("en_US", "cp1252", "São João Ações, m²"),
        ("en_US", "utf-16-le", "Müller"),
    ],
)
def test_text_comes_through_the_locales_windows_code_page(locale, encoding, name):
    text = f"file;seller\r\na.pdf;{name}\r\n"
    assert decoded(text.encode(encoding), locale) == decoded(text.encode(), locale) == text


@pytest.mark.parametrize(
    "names",
    ["ООО Ромашка".encode("cp1251"), "株式会社さくら".encode("cp932"), "Müller, ".encode() + "Söhne".encode("cp1252")],
)
def test_letters_that_would_come_out_wrong_are_refused(tmp_path, names):
    path = tmp_path / "other.csv"
    path.write_bytes(b"file;seller\r\na.pdf;" + names)
    with pytest.raises(SpreadsheetError, match=r"other\.csv .* encoding of another language .* CSV UTF-8"):
        grids(path, "en_US")


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters(min_codepoint=32, exclude_categories=["Cs"]), max_size=30), st.integers(1, 40))
def test_utf_8_is_never_taken_for_anything_else(name, rows):
    text = "file,seller\n" + f"a.pdf,{name}\n" * rows
    assert decoded(text.encode()) == text


def test_a_workbook_gives_the_same_values(bills, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet, items = book.create_sheet("April"), book.create_sheet("Items")
    day = datetime.datetime(2027, 4, 3)
    sheet.append(["Bills"])
    sheet.append(HEADINGS.strip().split(","))
    sheet.append(["a.pdf", 471, day, "Müller Söhne GmbH", 1234.5, "Anna Berg | Carl Dorn", 64.02, "m2", "EUR", True])
    sheet.append(["b.pdf", "B-7", "25.04.2027", "Birke AG", -1250, None, None, None, "EUR"])
    for row in (["file", "row", "name", "count", "price"], ["a.pdf", 2, "Leim", 1.125, 34.5]):
        items.append(row)
    items.append(["a.pdf", 1, "Schrauben", 2, 1200])
    book.save(tmp_path / "keyed.xlsx")
    assert import_values(bills, tmp_path / "keyed.xlsx").refusals == []
    assert exported(bills) == CLEAN


def test_a_long_code_that_a_workbook_rounded_is_refused(bills, tmp_path):
    book = openpyxl.Workbook()
    for row in (HEADINGS.split(",")[:2], ["a.pdf", 4111222233334440], ["b.pdf", 411122223333440]):
        book.active.append(row)
    book.save(tmp_path / "keyed.xlsx")
    report = import_values(bills, tmp_path / "keyed.xlsx")
    assert (report.documents, ["row 2" in each and "rounded" in each for each in report.refusals]) == (1, [True])


def test_what_is_not_known_keeps_its_document_in_review(bills):
    imported(bills, HEADINGS + A.replace("1234.50", "?") + B, ITEMS + "b.pdf,1,Rest,?,\n")
    assert "total" not in settled(bills, "a.pdf")
    assert settled(bills, "b.pdf")["party"] == []
    assert bills.queue.counts() == {"to review": 3}


def test_a_missing_column_or_table_file_is_not_known_and_can_follow_later(bills):
    report = imported(bills, "file,total,remark\na.pdf,1234.50,x\n", items=None)
    assert settled(bills, "a.pdf") == {"total": ["1234.50"]}
    assert not record(bills, "a.pdf").tables
    assert all(word in " ".join(report.messages) for word in ("remark", "seller", "keyed.items.csv"))
    imported(bills, HEADINGS + A, items=None)
    assert bills.queue.count("confirmed") == 0
    bills.path.with_name("later.items.csv").write_text(ITEMS)
    import_values(bills, bills.path.with_name("later.items.csv"))
    assert bills.queue.count("confirmed") == 1


def test_rows_that_are_not_confirmed_are_skipped_with_their_tables(bills):
    report = imported(bills, f"status,{HEADINGS}accepted,{A}Confirmed,{B}to review,gone.pdf\n")
    assert (report.documents, report.refusals) == (1, [])
    assert not record(bills, "a.pdf").fields and not record(bills, "a.pdf").tables


def test_a_value_that_is_not_on_the_page_is_kept_and_counted(bills):
    report = imported(bills, HEADINGS + A.replace("1234.50", "99.99"))
    assert (bills.queue.count("confirmed"), report.refusals) == (1, [])
    assert "Kept 1 value not found on the page: total of a.pdf." in report.messages
    assert record(bills, "a.pdf").fields["total"].answer == (Value("99.99", source="typed"),)


def test_a_date_that_only_the_locale_settles_is_told(bills):
    report = imported(bills, "file,date\na.pdf,05/06/2027\n")
    assert settled(bills, "a.pdf") == {"date": ["2027-06-05"]}
    assert any('"05/06/2027" in row 2 as 2027-06-05' in message for message in report.messages)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (A.replace("1234.50", "lots"), 'column "total" has "lots". Write an amount such as 1.234,50'),
        (A.replace("2027-04-03", "2027-02-30"), 'column "date"'),
        (A.replace("EUR", "Yen"), "one of EUR, USD"),
        (A.replace("m²", "kg"), 'column "area"'),
        (A.replace("Müller Söhne GmbH", "#REF!"), 'column "seller"'),
        (A.replace("00471", "4.71E+15"), 'column "number"'),
        (A.replace("1234.50", "1234,50"), "11 cells under 10 headings"),
        (A + A.replace("yes", "no"), "row 3 has other values"),
        (A.replace("a.pdf", "aa.pdf"), 'not in the project. Add that file first, or write "a.pdf"'),
        (A.replace("a.pdf", ""), 'column "file" is empty'),
    ],
)
def test_a_bad_row_is_refused_whole_and_the_rest_is_kept(bills, row, cause):
    (refusal,) = imported(bills, HEADINGS + B + row).refusals
    assert refusal.startswith("keyed.csv, row ") and cause in refusal
    assert settled(bills, "a.pdf") == {}
    assert record(bills, "b.pdf").entry.state == "confirmed"


@pytest.mark.parametrize(
    "row", ["a.pdf,2,Leim,1,viel", "a.pdf,1,Leim,1,2.00", "a.pdf,x,Leim,1,2.00", "aa.pdf,2,Leim,1,2.00", ",2,Leim,1,2"]
)
def test_a_table_with_a_refused_row_is_not_confirmed(bills, row):
    (refusal,) = imported(bills, items=f"file,row,name,count,price\na.pdf,1,Schrauben,2,1200.00\n{row}\n").refusals
    assert refusal.startswith("keyed.items.csv, row 3")
    assert record(bills, "a.pdf").entry.state == "to review"
    assert record(bills, "a.pdf").rows()["items"][0]["name"][0].canonical == "Schrauben"
    assert record(bills, "b.pdf").entry.state == "confirmed"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", 'a column "file"'),
        ("file,colour\na.pdf,red\n", "a column for any field"),
        ("file,total,Total\na.pdf,1,2\n", "both stand for total"),
        ('file,seller\na.pdf,"Müller\nb.pdf,Birke\n', "row 2: a cell starts with a quote"),
        ("PK\x03\x04 cut short", "is damaged"),
        ("%PDF-1.7", "neither CSV nor XLSX"),
    ],
)
def test_a_file_that_cannot_be_used_changes_nothing(bills, text, cause):
    with pytest.raises(SpreadsheetError, match=r"keyed\.csv") as refusal:
        imported(bills, text)
    assert cause in str(refusal.value)
    assert not record(bills, "a.pdf").tables


def test_an_import_never_replaces_what_a_person_fixed(bills):
    bills.decisions.decide(record(bills, "a.pdf"), {"total": (Value("7.00", source="typed"),)})
    report = imported(bills)
    assert settled(bills, "a.pdf")["total"] == ["7.00"]
    assert any("Did not replace 1 value" in message for message in report.messages)


def test_any_damage_to_a_file_is_either_imported_or_refused(bills):
    pieces = st.sampled_from([",", '"', "\n", "?", "|", "\x00", "-", "'", "9" * 30, "²", ";", "a.pdf"]) | st.text(
        max_size=3
    )
    edits = st.lists(st.tuples(st.integers(0, 210), st.integers(0, 6), pieces), max_size=3)

    def damaged(text, changes):
        for at, length, piece in changes:
            text = text[: at % len(text)] + piece + text[at % len(text) + length :]
        return text

    @settings(derandomize=True, max_examples=40, deadline=None)
    @given(edits, edits)
    def run(main, table):
        with contextlib.suppress(SpreadsheetError):
            report = imported(bills, damaged(HEADINGS + A + B, main), damaged(ITEMS, table))
            assert all(", row " in refusal for refusal in report.refusals)
            assert export_values(bills, bills.path.with_name("out.xlsx"), everything=True).documents == 3

    run()
