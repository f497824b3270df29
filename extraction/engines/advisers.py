"""The slow engines that are in use. Each speaks only on documents that suit it and that it did not train on."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from fieldmark.extraction.document import Document
from fieldmark.extraction.engines.interface import Engine
from fieldmark.extraction.fields import Schema
from fieldmark.extraction.neural.kinds import KINDS, Kind, ModelError, Models, fingerprint, trained_on
from fieldmark.extraction.study.study import Studies

MOST_HEARD = 60
"""The latest confirmed documents on which the slow engines are tried, to learn how far to trust them."""


@dataclass(frozen=True, eq=False)
class Adviser:
    kind: Kind
    engine: Engine
    seen: frozenset[str]

    def is_new_to(self, document: Document) -> bool:
        return self.kind.suits(document) and fingerprint(document) not in self.seen


class Advisers:
    """A model is loaded only once there is a document for it, since even importing torch takes seconds."""

    def __init__(self, schema: Schema, studies: Studies) -> None:
        self._schema, self._studies = schema, studies
        self._wanted: dict[str, tuple[Path, str]] = {}
        self._loaded: dict[str, Adviser] = {}
        self.broken: dict[str, str] = {}

    def use(self, models: Models, device: str) -> None:
        wanted = {kind: (folder, device) for kind, folder in models.items()}
        same = {kind for kind in wanted if wanted[kind] == self._wanted.get(kind)}
        self._loaded = {kind: adviser for kind, adviser in self._loaded.items() if kind in same}
        self.broken = {kind: message for kind, message in self.broken.items() if kind in same}
        self._wanted = wanted

    def among(self, documents: Sequence[Document]) -> list[Adviser]:
        for name in self._wanted.keys() - self._loaded.keys() - self.broken.keys():
            if any(map(KINDS[name].suits, documents)):
                try:
                    self._loaded[name] = self._load(KINDS[name], *self._wanted[name])
                except ModelError as error:
                    self.broken[name] = str(error)
        return [self._loaded[name] for name in KINDS if name in self._loaded]

    def _load(self, kind: Kind, folder: Path, device: str) -> Adviser:
        from fieldmark.extraction.neural.devices import choose
        from fieldmark.extraction.neural.loading import opening

        module = import_module(kind.module)
        with opening(folder):
            return Adviser(kind, module.load(folder, self._schema, self._studies, choose(device)), trained_on(folder))
