"""Random work on a real project file, beside a model that keeps whole copies of what should be there."""

import tempfile
from copy import deepcopy
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from fieldmark.review.decisions.table_edits import Grid
from fieldmark.review.project import Project
from tests.project.piles import SCHEMA, answer, predicted, put, settled, table_of, text_of

documents = st.sampled_from([1, 2])
names = st.sampled_from(["number", "total"])
values = st.sampled_from(["1.00", "2.00", ""])


class Desk(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.project = Project.create(Path(self.folder.name, "model.fieldmark"), SCHEMA)
        self.guesses, self.model = {}, {}
        for name in ("a.pdf", "b.pdf"):
            id = put(self.project, name)
            self.model[id] = {"state": "to review", "fields": {}, "rows": None}
            self.extract_again(id, "1.00", "1.00", ["1.00", "2.00"])
        self.past, self.future, self.log = [], [], []

    def teardown(self):
        self.project.close()
        self.folder.cleanup()

    def step(self, id, **changes):
        after = {**self.model[id], **changes}
        if after != self.model[id]:
            self.past.append(deepcopy(self.model))
            self.model[id], self.future = after, []

    def shown(self, id):
        return {name: (text, "passed") for name, text in self.guesses[id][0].items()} | self.model[id]["fields"]

    def shown_rows(self, id):
        return self.guesses[id][1] if self.model[id]["rows"] is None else self.model[id]["rows"]

    @rule(id=documents, number=values, total=values, prices=st.lists(st.sampled_from(["1.00", "2.00"]), max_size=3))
    def extract_again(self, id, number, total, prices):
        rows = [(f"item {n}", price) for n, price in enumerate(prices)]
        predicted(self.project, id, number=number, total=total, items=rows)
        if self.model[id]["state"] == "to review":
            self.guesses[id] = {"number": number, "total": total}, rows

    @rule(id=documents, name=names, text=values)
    def decide(self, id, name, text):
        self.project.decisions.decide(self.project.record(id), {name: answer(text)})
        was, how = self.shown(id)[name]
        how = "fixed" if text != was or how == "fixed" else "checked"
        self.step(id, fields={**self.model[id]["fields"], name: (text, how)})

    @rule(id=documents)
    def delete_last_row(self, id):
        if rows := self.shown_rows(id):
            record = self.project.record(id)
            table = Grid(record, "items", SCHEMA.tables["items"]).delete_row(len(rows) - 1)
            self.project.decisions.decide(record, tables={"items": table})
            self.step(id, rows=rows[:-1])

    @rule(id=documents)
    def confirm(self, id):
        self.project.decisions.decide(self.project.record(id), confirm=True)
        self.step(id, state="confirmed", fields=self.shown(id), rows=self.shown_rows(id))

    @rule(id=documents)
    def set_aside(self, id):
        self.project.decisions.set_aside(self.project.record(id), "Later")
        self.step(id, state="set aside")

    @rule(id=documents)
    def reopen_document(self, id):
        self.project.decisions.reopen(self.project.record(id))
        self.step(id, state="to review")

    @rule()
    def undo(self):
        assert (self.project.history.undo() is not None) == bool(self.past)
        if self.past:
            self.future.append(self.model)
            self.model = self.past.pop()

    @rule()
    def redo(self):
        assert (self.project.history.redo() is not None) == bool(self.future)
        if self.future:
            self.past.append(self.model)
            self.model = self.future.pop()

    @rule()
    def reopen_project(self):
        self.project.close()
        self.project = Project.open(self.project.path)

    @invariant()
    def the_project_agrees_with_the_model(self):
        for id, expected in self.model.items():
            record = self.project.record(id)
            assert (record.entry.state, settled(record)) == (expected["state"], expected["fields"])
            assert {name: text_of(one) for name, one in record.answers().items()} == {
                name: text for name, (text, _) in self.shown(id).items()
            }
            assert table_of(record) == self.shown_rows(id)
        assert set(self.project.lessons.teachers(9)) == {
            id
            for id, one in self.model.items()
            if one["state"] == "confirmed"
            or (one["state"] == "to review" and any(how == "fixed" for _, how in one["fields"].values()))
        }

    @invariant()
    def the_log_only_grows(self):
        log = self.project.store.rows("SELECT * FROM decisions")
        assert log[: len(self.log)] == self.log
        self.log = log


TestRandomWork = Desk.TestCase
TestRandomWork.settings = settings(
    max_examples=25, stateful_step_count=30, derandomize=True, database=None, deadline=None
)
