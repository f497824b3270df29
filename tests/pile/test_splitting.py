import shutil
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fieldmark.extraction.answers import Value
from fieldmark.review.adding.adding import add_files
from fieldmark.review.decisions.predictions import ACCEPT
from fieldmark.review.decisions.splitting import pieces
from fieldmark.review.decisions.splitting.splitting import SplittingError
from fieldmark.review.documents.files import Incoming
from fieldmark.review.documents.queue import Selection
from fieldmark.review.project import Project
from fieldmark.review.records import Settled
from fieldmark.review.spreadsheets.exporting import export_values
from fieldmark.review.spreadsheets.importing import import_values
from fieldmark.review.storage import backups
from fieldmark.review.storage.packing import pack_page
from fieldmark.review.storage.store import ConflictError
from tests.pile.stacks import items, on, put_pages, standing
from tests.project.piles import SCHEMA, extraction, page_of, predicted, put
from tests.samples import invoice_lines, invoice_values, make_pdf


def decide(project, id, tables=None, confirm=False, **fields):
    return project.decisions.decide(project.record(id), fields, tables or {}, confirm)


def states(project):
    return [entry.state for entry in project.queue.entries(project.queue.ids())]


def test_values_and_rows_go_with_their_pages(orders):
    id = put_pages(orders)
    put(orders, "later.pdf")
    rows = items((0, "Nails"), (2, "Glue"), (None, "Tape"), (3, "Wire"))
    decide(orders, id, rows, number=on(None, "A1"), total=on(3, "9.00"), confirm=True)

    parts = orders.splitting.split(id, [2, 1])

    assert list(standing(orders).items()) == [
        ("scan p1.pdf", {"number": "A1", "items": ["Nails@0"]}),
        ("scan p2.pdf", {}),
        ("scan p3-4.pdf", {"total": "9.00@1", "items": ["Glue@0", "Tape", "Wire@1"]}),
        ("later.pdf", {}),
    ]
    assert orders.record(parts[2]).fields["total"].how == "fixed"
    assert states(orders) == ["to review"] * 4
    assert orders.documents.words(parts[2]).text == "sheetccc\nsheetddd\n"
    assert orders.queue.ids(Selection(search="sheetddd")) == orders.queue.ids(Selection(search="p3-4")) == [parts[2]]
    assert set(orders.lessons.teachers(9)) == {parts[0], parts[2]}, "only the parts that hold a fix still teach"


def test_a_confirmed_document_that_keeps_all_its_values_stays_confirmed(orders):
    id = put_pages(orders)
    decide(orders, id, number=on(0, "A1"), confirm=True)
    orders.splitting.split(id, [2])
    assert states(orders) == ["confirmed", "to review"]


def test_a_value_that_gives_way_in_a_join_comes_back_with_the_next_split(orders):
    first, second = orders.splitting.split(put_pages(orders), [2])
    decide(orders, first, items((1, "Nails")), number=on(0, "A1"), total=())
    decide(orders, second, items((0, "Glue")), number=on(1, "B2"), total=on(None, "5.00"))
    apart = standing(orders)

    [displaced] = orders.splitting.join([first, second])

    assert (displaced.name, displaced.decision.answer[0].canonical) == ("number", "B2")
    assert standing(orders) == {"scan.pdf": {"number": "A1@0", "total": "5.00", "items": ["Nails@1", "Glue@2"]}}
    assert "B2" in str(orders.history.of(first))
    orders.splitting.split(first, [2])
    assert standing(orders) == apart


def test_absent_from_one_part_is_not_absent_from_the_whole(orders):
    first, second = orders.splitting.split(put_pages(orders), [2])
    decide(orders, first, total=(), number=())
    decide(orders, second, items((0, "Glue")), number=())
    orders.splitting.join([first, second])
    assert standing(orders) == {"scan.pdf": {"number": ""}}


def test_a_field_with_several_values_is_shared_out_and_gathered_again():
    schema = replace(SCHEMA, fields={"total": replace(SCHEMA.fields["total"], many=True)})
    whole = pieces.Piece(0, 2, decisions={"total": Settled(on(0, "1.00") + on(1, "2.00"), "fixed")})
    parts = pieces.split(whole, [1])
    assert [part.decisions["total"].answer for part in parts] == [on(0, "1.00"), on(1, "2.00")]
    assert pieces.join(parts, schema) == whole


def test_a_value_that_runs_over_the_cut_stays_whole_where_it_begins(orders):
    id = put_pages(orders)
    decide(orders, id, number=(Value("A1", "A1", on(1, "A")[0].places + on(2, "1")[0].places),))
    orders.splitting.split(id, [2])
    assert standing(orders) == {"scan p1-2.pdf": {"number": "A1@1"}, "scan p3-4.pdf": {}}


def test_undo_takes_back_a_split_and_then_the_steps_before_it(orders):
    id = put_pages(orders)
    decide(orders, id, total=on(3, "9.00"), confirm=True)
    whole = standing(orders)
    orders.splitting.split(id, [1, 3])
    apart = standing(orders)
    orders.history.undo()
    assert (standing(orders), states(orders)) == (whole, ["confirmed"])
    orders.history.undo()
    assert standing(orders) == {"scan.pdf": {}}
    orders.history.redo()
    orders.history.redo()
    assert standing(orders) == apart


def test_a_split_is_not_undone_over_what_someone_else_has_decided_since(orders, monkeypatch):
    id = put_pages(orders)
    decide(orders, id, total=on(3, "9.00"))
    _, second = orders.splitting.split(id, [2])
    with monkeypatch.context() as other:
        other.setenv("LOGNAME", "someone else")
        decide(orders, second, number=on(0, "B2"))
    with pytest.raises(ConflictError, match="left as it is"):
        orders.history.undo()
    assert orders.history.undo() is None
    assert standing(orders)["scan p3-4.pdf"] == {"number": "B2@0", "total": "9.00@1"}


def test_what_was_on_screen_or_under_way_before_a_split_is_refused_after_it(orders):
    id = put_pages(orders)
    before, editions = orders.record(id), orders.predictions.editions([id])
    orders.splitting.split(id, [1])
    assert orders.predictions.keep({id: extraction()}, 0, editions) == []
    with pytest.raises(ConflictError):
        orders.decisions.decide(before, {"total": on(3, "9.00")})


@pytest.mark.parametrize("starts", [[], [0], [4], [-1, 2]])
def test_a_split_needs_pages_on_both_sides(orders, starts):
    with pytest.raises(SplittingError, match="any page but the first"):
        orders.splitting.split(put_pages(orders), starts)


def test_only_neighbouring_parts_are_joined(orders):
    first, _, third = orders.splitting.split(put_pages(orders), [1, 2])
    for documents in ([first, third], [third, put(orders, "other.pdf")], [first]):
        with pytest.raises(SplittingError, match="follow each other"):
            orders.splitting.join(documents)


def test_names_of_parts_sort_by_page_and_keep_the_wholes_name_taken(orders):
    parts = orders.splitting.split(put_pages(orders, count=12), [1, 10])
    assert not orders.files.keep(Incoming("scan.pdf", b"scan.pdf 12")).new
    put(orders, "scan.pdf", "other bytes")
    assert list(standing(orders)) == ["scan p01.pdf", "scan p02-10.pdf", "scan p11-12.pdf", "scan (2).pdf"]
    orders.splitting.join(parts)
    assert list(standing(orders)) == ["scan.pdf", "scan (2).pdf"]


def test_removing_a_part_takes_its_words_and_leaves_the_others_whole(orders):
    first, second = orders.splitting.split(put_pages(orders), [2])
    decide(orders, second, number=on(0, "zzsecret"))
    orders.back_up()
    orders.remove(second)
    assert orders.store.column("SELECT number FROM pages") == [0, 1]
    assert orders.documents.words(first).text == "sheetaaa\nsheetbbb\n"
    orders.close()
    for path in (orders.path, *backups.folder(orders.path).iterdir()):
        assert b"zzsecret" not in path.read_bytes()
        assert b"sheetccc" not in path.read_bytes()


def test_removing_a_joined_document_clears_its_parts_from_the_backups(orders):
    first, second = orders.splitting.split(put_pages(orders), [2])
    decide(orders, second, number=on(0, "zzsecret"))
    orders.back_up()
    orders.splitting.join([first, second])
    orders.remove(first)
    [backup] = backups.folder(orders.path).iterdir()
    assert b"zzsecret" not in backup.read_bytes()


def test_the_machine_does_not_accept_what_seems_to_be_several_documents(orders):
    orders.settings.set(ACCEPT, True)
    predicted(orders, put(orders, "sampled.pdf"), confidence=0.99)
    id = orders.files.keep(Incoming("two.pdf", b"two")).document
    pages = {n: pack_page(page_of(f"Invoice No 471{n}", "Page 1 of 1")) for n in range(2)}
    orders.files.keep_pages(orders.files.of(id)[0], 2, pages, 1, None)
    orders.files.finish(orders.files.of(id)[0])
    entry = predicted(orders, id, confidence=0.99).entry
    assert (entry.state, entry.sampled, entry.doubts) == ("to review", False, 0)
    for part in orders.splitting.split(id, [1])[1:]:
        entry = predicted(orders, part, confidence=0.99).entry
        assert entry.state == "accepted" or entry.sampled


@pytest.fixture
def post(project, tmp_path):
    """Three invoices in one file, split and confirmed."""
    add_files(project, [make_pdf(tmp_path / "post.pdf", [invoice_lines(0), ["Terms"], *map(invoice_lines, (1, 2))])])
    for n, part in enumerate(project.splitting.split(1, [2, 3])):
        decide(project, part, confirm=True, **{name: on(0, text) for name, text in invoice_values(n).items()})
    return project


def test_an_export_of_parts_splits_the_whole_file_in_a_new_project(post, tmp_path):
    export_values(post, tmp_path / "out.csv")
    with Project.create(tmp_path / "new.fieldmark", post.schema) as new:
        add_files(new, [tmp_path / "post.pdf"])
        report = import_values(new, tmp_path / "out.csv")
        assert (new.queue.count("confirmed"), report.refusals) == (3, [])
        export_values(new, tmp_path / "again.csv")
    assert "not found" not in " ".join(report.messages)
    assert "post p1-2.pdf,INV-4700" in (tmp_path / "out.csv").read_text(encoding="utf-8")
    assert (tmp_path / "again.csv").read_bytes() == (tmp_path / "out.csv").read_bytes()


@pytest.mark.parametrize(
    "names", [["scan p3-9.pdf"], ["scan p1-3.pdf", "scan p2.pdf"], ["scan p0.pdf"], ["scan p02.pdf"]]
)
def test_names_that_do_not_fit_the_file_split_nothing(orders, names):
    put_pages(orders)
    assert orders.splitting.split_as_named(names) == []


def test_a_backup_finds_its_parts_again_in_the_original(post, tmp_path):
    post.back_up()
    [backup] = backups.folder(post.path).iterdir()
    with Project.open(shutil.copy(backup, tmp_path / "restored.fieldmark")) as restored:
        add_files(restored, [tmp_path / "post.pdf"])
        assert standing(restored) == standing(post)
        assert restored.queue.ids(Selection(search="INV-4726")) == [3]


def test_a_part_that_has_gone_out_is_not_joined_away(post, tmp_path):
    export_values(post, tmp_path / "batch.csv", kind="new")
    with pytest.raises(SplittingError, match=r"post p3\.pdf has gone out"):
        post.splitting.join([1, 2])


STEP = st.tuples(st.sampled_from(["split", "join", "number", "total", "row"]), st.integers(0, 5), st.integers(0, 5))


@settings(max_examples=25, derandomize=True, database=None, deadline=None)
@given(st.lists(STEP, max_size=10))
def test_no_sequence_of_splits_and_joins_loses_a_value_or_moves_it_off_its_page(tmp_path_factory, steps):
    with Project.create(tmp_path_factory.mktemp("steps") / "pile.fieldmark", SCHEMA) as project:
        project.store.rows("PRAGMA synchronous = OFF")
        first, given = put_pages(project, count=6), {}
        for count, (step, which, page) in enumerate(steps):
            parts = project.splitting.parts(first)
            record = project.record(parts[which % len(parts)])
            id, page, before = record.entry.id, page % record.entry.pages, standing(project)
            if step == "split" and page:
                project.splitting.split(id, [page])
            elif step == "join" and id != first:
                project.splitting.join([project.splitting.before(id), id])
            elif step in ("number", "total", "row") and not before[record.entry.name].get(step.replace("row", "items")):
                text = f"{count}.00"
                decide(project, id, items((page, text))) if step == "row" else decide(
                    project, id, **{step: on(page, text)}
                )
                given[text] = project.files.of(id)[1] + page
                continue
            else:
                continue
            after = standing(project)
            project.history.undo()
            assert standing(project) == before
            project.history.redo()
            assert standing(project) == after
        found = {}
        for part in project.splitting.parts(first):
            piece = project.splitting._piece(part)
            assert all(piece.first <= at < piece.end for one in piece.decisions.values() for at in pieces.pages_of(one))
            for one in (*piece.decisions.values(), *(shelved.decision for shelved in piece.shelved)):
                answers = [one.answer] if isinstance(one, Settled) else [row["what"] for row in one.answers]
                found.update((answer[0].canonical, answer[0].places[0].page) for answer in answers)
        assert found == given
