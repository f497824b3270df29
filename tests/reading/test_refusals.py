import contextlib
import io
import socketserver
import sys
import threading
import time
import zipfile
import zlib

import psutil
import pymupdf
import pytest
from PIL import Image

from fieldmark.extraction.reading import refusals, word_files
from fieldmark.extraction.reading.files import count_pages, viewable
from fieldmark.extraction.reading.refusals import PasswordError, UnreadableError
from tests.reading.paper import INVOICE, encoded, lines, read, saved, scan, sheet


def locked(**passwords):
    return saved(sheet(INVOICE), encryption=pymupdf.PDF_ENCRYPT_AES_256, permissions=0, **passwords)


def test_an_owner_password_is_no_obstacle():
    assert lines(locked(owner_pw="owner")) == INVOICE


def test_a_user_password_is_asked_for():
    data = locked(owner_pw="owner", user_pw="sésame")
    with pytest.raises(PasswordError, match="needs a password"):
        read(data)
    with pytest.raises(PasswordError, match="does not open with this password"):
        read(data, password="wrong")
    assert lines(data, password="sésame") == INVOICE


def three_pages():
    pdf = pymupdf.open()
    for line in INVOICE:
        pdf.insert_pdf(sheet([line]).parent)
    return pdf.tobytes()


def tiff(**options):
    pages = [scan(sheet([line]), 50) for line in INVOICE]
    return encoded(pages[0], "TIFF", save_all=True, append_images=pages[1:], **options)


WHOLE = {
    "a.pdf": three_pages,
    "a.png": lambda: encoded(scan(sheet(INVOICE))),
    "a.jpg": lambda: encoded(scan(sheet(INVOICE)), "JPEG"),
    "plain.tif": tiff,
    "packed.tif": lambda: tiff(compression="tiff_lzw"),
}


@pytest.mark.parametrize("name", WHOLE)
@pytest.mark.parametrize("share", [0.02, 0.4, 0.7, 0.9])
def test_a_file_that_is_cut_short_is_refused(name, share, capfd):
    data = WHOLE[name]()
    with pytest.raises(UnreadableError, match=f"{name} is damaged or cut short"):
        read(data[: int(share * len(data))], name)
    assert capfd.readouterr().out == ""


def test_a_whole_pdf_with_a_wrong_index_or_trailing_bytes_is_read():
    assert lines(three_pages().replace(b"startxref\n", b"startxref\n1")) == INVOICE
    assert lines(three_pages() + b"<html>sent by a careless server</html>" * 200) == INVOICE


@pytest.mark.parametrize(
    ("data", "name", "cause"),
    [
        (b"", "a.pdf", "is empty"),
        (b"<!DOCTYPE html><p>Please log in", "a.pdf", "is a web page"),
        (b"just some text", "a.png", "is not a PDF, a picture or a Word file"),
        (b"just some text", "a.docx", "is not a Word file"),
    ],
)
def test_other_files_are_refused_with_the_cause(data, name, cause):
    with pytest.raises(UnreadableError, match=f"{name} {cause}"):
        count_pages(data, name)


@pytest.mark.parametrize(("limit", "value"), [("MOST_BYTES", 100), ("MOST_PAGES", 2)])
@pytest.mark.parametrize("name", ["a.pdf", "plain.tif"])
def test_files_past_a_limit_are_refused_before_reading(limit, value, name, monkeypatch):
    assert count_pages(WHOLE[name](), name) == 3
    monkeypatch.setattr(refusals, limit, value)
    with pytest.raises(UnreadableError, match="limit"):
        count_pages(WHOLE[name](), name)


def test_a_huge_picture_is_refused_by_its_header():
    header = encoded(Image.new("1", (13_000, 13_000)))[:200]
    with pytest.raises(UnreadableError, match="13,000 by 13,000 pixels"):
        count_pages(header, "a.png")
    page = sheet()
    image = page.insert_image(page.rect, stream=encoded(Image.new("L", (8, 8))))
    for side in ("Width", "Height"):
        page.parent.xref_set_key(image, side, "13000")
    with pytest.raises(UnreadableError, match="13,000 by 13,000 pixels"):
        read(page)


def docx(link=None):
    schemas, file = "http://schemas.openxmlformats.org", io.BytesIO()
    main = "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"
    body = "".join(f"<w:p><w:r><w:t>{line}</w:t></w:r></w:p>" for line in INVOICE)
    with zipfile.ZipFile(file, "w") as archive:
        if link:
            relations = f"{schemas}/officeDocument/2006/relationships"
            drawing = f"{schemas}/drawingml/2006"
            body += (
                f'<w:p><w:r><w:drawing><inline xmlns="{drawing}/wordprocessingDrawing" xmlns:a="{drawing}/main">'
                f'<extent cx="90000" cy="90000"/><a:graphic><a:graphicData uri="{drawing}/picture">'
                f'<pic xmlns="{drawing}/picture"><blipFill><a:blip xmlns:r="{relations}" r:link="logo"/></blipFill>'
                "<spPr/></pic></a:graphicData></a:graphic></inline></w:drawing></w:r></w:p>"
            )
            archive.writestr(
                "word/_rels/document.xml.rels",
                f'<Relationships xmlns="{schemas}/package/2006/relationships"><Relationship Id="logo"'
                f' Type="{relations}/image" Target="{link}" TargetMode="External"/></Relationships>',
            )
        archive.writestr(
            "[Content_Types].xml",
            f'<Types xmlns="{schemas}/package/2006/content-types"><Override PartName="/word/document.xml"'
            f' ContentType="{main}"/></Types>',
        )
        archive.writestr(
            "_rels/.rels",
            f'<Relationships xmlns="{schemas}/package/2006/relationships"><Relationship Id="r"'
            ' Target="word/document.xml"'
            f' Type="{schemas}/officeDocument/2006/relationships/officeDocument"/></Relationships>',
        )
        archive.writestr(
            "word/document.xml",
            f'<w:document xmlns:w="{schemas}/wordprocessingml/2006/main"><w:body>{body}</w:body></w:document>',
        )
    return file.getvalue()


@pytest.mark.skipif(not word_files.libreoffice(), reason="needs LibreOffice")
def test_a_word_file_becomes_a_pdf_that_stands_in_for_it():
    pdf = viewable(docx(), "Letter.DOCX")
    assert viewable(pdf, "Letter.DOCX") is None
    assert lines(pdf, "Letter.DOCX") == INVOICE


@pytest.mark.skipif(not word_files.libreoffice(), reason="needs LibreOffice")
def test_a_picture_that_a_word_file_links_to_is_not_fetched():
    calls = []
    with socketserver.TCPServer(("127.0.0.1", 0), lambda *call: calls.append(call)) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            text = lines(docx(f"http://127.0.0.1:{server.server_address[1]}/logo.png"), "letter.docx")
        finally:
            server.shutdown()
    assert (text[:3], calls) == (INVOICE, [])


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a shell script")
def test_a_conversion_that_hangs_is_ended_with_all_that_it_started(monkeypatch, tmp_path):
    program, worker = tmp_path / "soffice", tmp_path / "worker"
    program.write_text(f'#!/bin/sh\nsleep 600 &\necho $! > "{worker}.new"\nmv "{worker}.new" "{worker}"\nwait\n')
    program.chmod(0o755)
    started = []

    def run_out_of_time(launcher, seconds):
        while not worker.exists():
            time.sleep(0.01)
        started.append(psutil.Process(int(worker.read_text())))
        raise psutil.TimeoutExpired(seconds)

    monkeypatch.setattr(word_files, "libreoffice", lambda: str(program))
    monkeypatch.setattr(psutil.Popen, "wait", run_out_of_time)
    with pytest.raises(UnreadableError, match=r"could not convert letter\.docx"):
        read(docx(), "letter.docx")
    with contextlib.suppress(psutil.NoSuchProcess):
        patience = time.monotonic() + 60
        while started[0].status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < patience
            time.sleep(0.01)


def test_without_libreoffice_a_word_file_is_to_be_saved_as_pdf(monkeypatch):
    monkeypatch.setattr(word_files, "libreoffice", lambda: None)
    with pytest.raises(UnreadableError, match="Save it as a PDF"):
        read(docx(), "letter.docx")


def test_a_pdf_whose_last_save_is_cut_short_does_not_pass_for_the_one_before(tmp_path):
    path, first = tmp_path / "a.pdf", three_pages()
    path.write_bytes(first)
    with pymupdf.open(path) as pdf:
        pdf[0].insert_text((30, 100), "Paid")
        pdf.saveIncr()
    data = path.read_bytes()
    assert "Paid" in lines(data + b"\0" * 99)
    with pytest.raises(UnreadableError, match="cut short"):
        read(data[: (len(first) + len(data)) // 2])


def test_a_page_whose_contents_break_off_is_illegible():
    pdf = pymupdf.open(stream=three_pages())
    [contents] = pdf[1].get_contents()
    pdf.update_stream(contents, zlib.compress(pdf.xref_stream(contents))[:30], compress=False)
    pdf.xref_set_key(contents, "Filter", "/FlateDecode")
    assert [page.illegible for page in read(pdf.tobytes()).pages] == [False, True, False]


@pytest.mark.parametrize(
    ("key", "value", "cause"), [("Collection", "<</View/D>>", "portfolio"), ("NeedsRendering", "true", "XFA")]
)
def test_a_pdf_that_only_asks_for_another_viewer_is_refused(key, value, cause):
    page = sheet(["Please wait..."])
    page.parent.embfile_add("inner.pdf", three_pages())
    assert lines(page) == ["Please wait..."]
    page.parent.xref_set_key(page.parent.pdf_catalog(), key, value)
    with pytest.raises(UnreadableError, match=cause):
        read(page)
