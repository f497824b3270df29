"""A document's ballots as numbers: the engines' evidence, with what the fields say about each other."""

import dataclasses
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from fieldmark.extraction.answers import Answer
from fieldmark.extraction.engines import rule_evidence
from fieldmark.extraction.engines.choice import softmax
from fieldmark.extraction.engines.interface import ABSENT, Ballot
from fieldmark.extraction.engines.rule_evidence import Contender
from fieldmark.extraction.fields import Field, Schema
from fieldmark.extraction.layout import Floats
from fieldmark.extraction.rules.rule import Tables
from fieldmark.extraction.study.candidates import key_of
from fieldmark.extraction.study.study import Study

_TRUST = {
    "absent": 0.0,
    "absent but required": -3.0,
    "repeats": 0.0,
    "misread": -1.0,
    "taken": -1.5,
    "place taken": -2.0,
    "words taken": -1.5,
}
_ORDERED = ("date", "amount", "number")


@dataclass(frozen=True)
class Tally:
    """One field on one document. The first option is "absent"."""

    keys: list[str]
    evidence: Floats
    """A row for each option, and a column for each name in `Tallies.trust`."""
    relations: Floats
    """For each other field of the same type, the chances that its value is lower, equal and higher."""
    clashes: list[set[int]]
    """For each option of a `many` field, the others that share words with it."""


@dataclass(frozen=True)
class Case:
    """A document's tallies, and how familiar and legible it is."""

    tallies: Mapping[str, Tally]
    likeness: float
    scanned: bool
    opinions: Mapping[str, Floats] = dataclasses.field(default_factory=dict)
    """For the fields on which slow engines spoke: a row for each option, and a column for each kind of evidence."""


class Tallies:
    def __init__(self, schema: Schema, fields: Sequence[Field], trust: Mapping[str, float]) -> None:
        self.trust = {**trust, **_TRUST, **rule_evidence.TRUST}
        self._prior = np.array(list(self.trust.values()))
        self._columns = {name: column for column, name in enumerate(self.trust)}
        self._fields, self._schema, self._rules = fields, schema, rule_evidence.RuleEvidence(schema)

    def of(
        self, study: Study, ballots: Mapping[str, Ballot], settled: Mapping[str, Answer], tables: Tables
    ) -> dict[str, Tally]:
        evidence = {field.name: self._evidence(study, field, ballots[field.name]) for field in self._fields}
        own = {f.name: self._contenders(study, f, ballots[f.name], evidence[f.name]) for f in self._fields}
        others = own | {
            name: [Contender(key_of(self._schema.fields[name], one.canonical), one.canonical, 1.0) for one in answer]
            for name, answer in settled.items()
        }
        likely = {name: [one for one in found if one.chance > 0.02] for name, found in others.items()}
        tallies = {}
        for field in self._fields:
            ballot, table = ballots[field.name], evidence[field.name]
            peers = [likely[peer.name] for peer in self._fields if peer.type == field.type and peer != field]
            relations = np.zeros((len(ballot), len(peers), 3))
            for row, option in enumerate(own[field.name], 1):
                for column, peer in enumerate(peers if field.type != "checkbox" else ()):
                    for other in peer:
                        if (order := _order(field, other, option)) is not None:
                            relations[row, column, order] += other.chance
                for name, amount in self._claims(field, option, peers).items():
                    table[row, self._columns[name]] = amount
            for name, amounts in self._rules.evidence(field.name, own[field.name], others, tables).items():
                table[1:, self._columns[name]] = amounts
            clashes = _clashes(study, field, ballot) if field.many else []
            tallies[field.name] = Tally(list(ballot), table, relations.reshape(len(ballot), -1), clashes)
        return tallies

    def _evidence(self, study: Study, field: Field, ballot: Ballot) -> Floats:
        candidates = study.candidates(field)
        table = np.zeros((len(ballot), len(self.trust)))
        for row, option in enumerate(ballot.values()):
            if option.candidate is None:
                # Each of several values stands against "absent", and one that is required says nothing for the others.
                more = {"absent": 1.0, "absent but required": float(field.required and not field.many)}
            else:
                more = {
                    "repeats": min(math.log(candidates.repeats[option.candidate]), 1.5) * (field.type != "checkbox"),
                    "misread": 1 - study.confidence(field, option.candidate),
                }
            for name, amount in (option.evidence | more).items():
                table[row, self._columns[name]] = amount
        return table

    def _contenders(self, study: Study, field: Field, ballot: Ballot, evidence: Floats) -> list[Contender]:
        candidates = study.candidates(field)
        return [
            Contender(
                key,
                option.spelling or candidates.canonical(option.candidate),
                chance,
                candidates.start[option.candidate],
                candidates.end[option.candidate],
            )
            for (key, option), chance in zip(
                ballot.items(), chances(field, evidence @ self._prior).tolist(), strict=True
            )
            if option.candidate is not None
        ]

    @staticmethod
    def _claims(field: Field, option: Contender, peers: list[list[Contender]]) -> dict[str, float]:
        """How far other fields want the same value, the very same words, or some of them."""
        rivals = [other for peer in peers for other in peer if other.key == option.key]
        taken = max((other.chance for other in rivals if field.type in ("text", "code")), default=0)
        placed = max((other.chance for other in rivals if other.start == option.start), default=0)
        shared = (
            sum(other.chance for other in peer if other.key != option.key and option.overlaps(other)) for peer in peers
        )
        return {"taken": taken, "place taken": placed, "words taken": max(shared, default=0) * (field.type == "text")}


def chances(field: Field, scores: Floats) -> Floats:
    """Of each option. Those of a `many` field each stand against "absent" alone."""
    return np.asarray(expit(scores - scores[0])) if field.many else softmax(scores)


def _order(field: Field, other: Contender, option: Contender) -> int | None:
    if other.key == option.key:
        return 1
    if field.type not in _ORDERED:
        return None
    lower = other.key < option.key if field.type == "date" else float(other.key) < float(option.key)
    return 0 if lower else 2


def _clashes(study: Study, field: Field, ballot: Ballot) -> list[set[int]]:
    candidates, keys = study.candidates(field), list(ballot)
    tokens = [
        set()
        if option.candidate is None
        else {t for a, b in candidates.pieces(option.candidate) for t in range(a, b + 1)}
        for option in ballot.values()
    ]

    def clash(one: int, other: int) -> bool:
        nested = (
            field.type == "text"
            and ABSENT not in (keys[one], keys[other])
            and (keys[one] in keys[other] or keys[other] in keys[one])
        )
        return one != other and (nested or bool(tokens[one] & tokens[other]))

    return [{other for other in range(len(keys)) if clash(one, other)} for one in range(len(keys))]
