"""The fields while she is editing them. Nothing here touches the project."""

import dataclasses
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from fieldmark.extraction.fields import Field, Schema
from fieldmark.extraction.fields_file import LONGEST_NAME, ONLY_FOR
from fieldmark.extraction.values.characters import bare
from fieldmark.review.lists.listing import Listing
from fieldmark.review.spreadsheets.arrangement import Arrangement

TABLE = "table"
"""Stands in the place of a type, for a slot that has columns."""
LISTABLE = ("text", "code")
RESERVED = ("file", "status", "row")
"""Headings that an export adds."""
REMOVED = re.compile(r" \[removed(?: \d+)?\]\Z")
"""Ends the name under which the decisions of a removed field wait. No field can have a name with brackets."""

_BLANK = Field("blank", "text")


@dataclass(eq=False)
class Slot:
    """A field, a table or a column. It stays the same object whatever it is renamed to."""

    field: Field
    origin: "Slot | None" = None
    """As the project has it, or None while it is new."""
    table: "Slot | None" = None
    columns: "list[Slot]" = dataclasses.field(default_factory=list)
    removed: bool = False
    backing: "Backing | None" = None
    unread: dict[str, str] = dataclasses.field(default_factory=dict)
    """What she typed for a key and is no value for it."""
    heading: str = ""
    """In the spreadsheet that it was taken from."""

    @property
    def is_table(self) -> bool:
        return self.field.type == TABLE

    @property
    def gone(self) -> bool:
        return self.removed or bool(self.table and self.table.removed)

    @property
    def final(self) -> Field:
        """Less the keys that its type has no use for. They are kept meanwhile, in case she changes the type back."""
        unused = (key for key, kinds in ONLY_FOR.items() if self.field.type not in kinds)
        return replace(self.field, **{key: getattr(_BLANK, key) for key in unused})


@dataclass
class Backing:
    """The list behind a field."""

    listing: Listing
    fills: dict[Slot, str]
    """The heading that each other field is filled from."""


Wording = tuple[str | Slot, ...]
"""A rule in pieces, so that it follows its fields through any renaming."""


def _name(slot: Slot) -> str:
    name = slot.field.name
    own = name if re.fullmatch(r"[^\W\d]\w*", name) and name not in ("or", "and") else f"[{name}]"
    return f"{_name(slot.table)}.{own}" if slot.table else own


def written(rule: Wording) -> str:
    """As a fields file has it."""
    return "".join(_name(part) if isinstance(part, Slot) else part for part in rule).strip()


def name_for(label: str) -> str:
    words = re.sub(r"[\s_./\\\[\]|:*?\"<>()'’,;#&%+=!-]+", "_", label.lower()).strip("_")
    return "".join(filter(str.isprintable, words))[: LONGEST_NAME - 8] if bare(words) else "field"


def kept(slots: Iterable[Slot]) -> list[Slot]:
    return [slot for slot in slots if not slot.removed]


def slots_of(schema: Schema) -> list[Slot]:
    slots = [Slot(one) for one in schema.fields.values()]
    for name, columns in schema.tables.items():
        slots.append(table := Slot(Field(name, TABLE, Field(REMOVED.sub("", name), TABLE).label)))
        table.columns = [Slot(column, table=table) for column in columns.values()]
    return slots


def schema_of(slots: Iterable[Slot]) -> Schema:
    slots = list(slots)
    return Schema(
        fields={slot.field.name: slot.final for slot in slots if not slot.is_table},
        tables={
            slot.field.name: {column.field.name: column.final for column in kept(slot.columns)}
            for slot in slots
            if slot.is_table
        },
    )


@dataclass
class Plan:
    name: str
    locale: str
    slots: list[Slot] = dataclasses.field(default_factory=list)
    rules: list[Wording] = dataclasses.field(default_factory=list)
    edition: int = 0
    """Of the project's fields when the editing began."""
    from_now_on: bool = False
    """Finished documents stay finished without the new fields, which are then not known on them."""
    like_hers: Arrangement | None = None
    """The format and the marks of the spreadsheet that the fields were taken from."""

    def everything(self) -> Iterator[Slot]:
        for slot in self.slots:
            yield slot
            yield from slot.columns

    def fields(self) -> list[Slot]:
        return [slot for slot in kept(self.slots) if not slot.is_table]

    def beside(self, slot: Slot) -> list[Slot]:
        """The slots from which its name has to differ."""
        return [other for other in kept(slot.table.columns if slot.table else self.slots) if other is not slot]

    def live_rules(self) -> list[Wording]:
        """A rule goes with any field that it uses."""
        return [rule for rule in self.rules if rule and not any(isinstance(part, Slot) and part.gone for part in rule)]

    def schema(self) -> Schema:
        rules = tuple(map(written, self.live_rules()))
        return replace(schema_of(kept(self.slots)), name=self.name, locale=self.locale, rules=rules)

    def state(self) -> object:
        """Is equal for as long as she has changed nothing."""
        lists = [(id(slot.backing.listing), dict(slot.backing.fills)) for slot in self.fields() if slot.backing]
        return self.schema().to_json(), lists, [slot.origin for slot in self.everything() if not slot.gone]

    def add(self, new: Field, table: Slot | None = None, after: Slot | None = None) -> Slot:
        """It gets a label and a name that no other has."""
        slot, group = Slot(new, table=table), table.columns if table else self.slots
        group.insert(group.index(after) + 1 if after and after in group else len(group), slot)
        self.slots.sort(key=lambda slot: slot.is_table)
        self._set_apart(slot)
        return slot

    def _set_apart(self, slot: Slot) -> None:
        taken = {other.field.label.casefold() for other in self.beside(slot)}
        labels = (slot.field.label, *(f"{slot.field.label} {number}" for number in range(2, len(taken) + 2)))
        label = next(label for label in labels if label.casefold() not in taken)
        slot.field = replace(slot.field, label=label, name=self._free_name(slot, slot.field.name))

    def _free_name(self, slot: Slot, wanted: str) -> str:
        others = [other.field.name for other in self.beside(slot)]
        taken = {bare(name + end) for name in others for end in ("", "unit", "confidence")} | set(RESERVED)
        names = (wanted, *(f"{wanted}_{number}" for number in range(2, len(taken) + 2)))
        return next(name for name in names if bare(name) not in taken)

    def relabel(self, slot: Slot, label: str) -> None:
        """The heading in exports follows, unless it was chosen by itself."""
        label, old = " ".join(label.split()), slot.field
        slot.unread.pop("label", None)
        if not label:
            slot.unread["label"] = ""
            return
        follows = slot.is_table or re.fullmatch(rf"{re.escape(name_for(old.label))}(_\d+)?", old.name)
        name = self._free_name(slot, name_for(label)) if follows else old.name
        slot.field = replace(old, label=label, name=name)

    def retype(self, slot: Slot, kind: str) -> None:
        if (kind == "date") != (slot.field.type == "date"):
            slot.field = replace(slot.field, min="", max="")
            slot.unread = {key: text for key, text in slot.unread.items() if key not in ("min", "max")}
        slot.field = replace(slot.field, type=kind)

    def move(self, slot: Slot, step: int) -> None:
        group = slot.table.columns if slot.table else self.slots
        peers = [other for other in kept(group) if other.is_table == slot.is_table]
        if slot in peers and 0 <= (there := peers.index(slot) + step) < len(peers):
            mine, theirs = group.index(slot), group.index(peers[there])
            group[mine], group[theirs] = group[theirs], slot

    def remove(self, slot: Slot) -> None:
        slot.removed = True

    def restore(self, slot: Slot) -> None:
        for one in filter(None, (slot.table, slot)):
            if one.removed:
                one.removed, one.field = False, replace(one.field, name=REMOVED.sub("", one.field.name))
                self._set_apart(one)

    def reunite(self) -> None:
        """A new field with the name of a removed one is that field come back, and gets its decisions."""
        for slot in list(self.everything()):
            group = slot.table.columns if slot.table else self.slots
            for old in group if not slot.origin and not slot.gone else ():
                named = bare(REMOVED.sub("", old.field.name)) == bare(slot.field.name)
                alike = named or old.field.label.casefold() == slot.field.label.casefold()
                if old.removed and old.origin and alike and old.is_table == slot.is_table:
                    slot.origin = old.origin
                    for column in old.columns:
                        column.table, column.removed = slot, True
                    slot.columns += old.columns
                    group.remove(old)
                    break
