"""The slow engines that are in use. Each speaks only on documents that suit it and that it did not train on."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from fieldmark.extraction.document import Document
from fieldmark.extraction.engines.interface import Engine
from fieldmark.extraction.fields import Schema
from fieldmark.extraction.neural.kinds import KINDS, Kind, ModelError, Models, NoMemoryError
from fieldmark.extraction.neural.seen import fingerprint, trained_on
from fieldmark.extraction.study.study import Studies

MOST_HEARD = 60
"""The latest confirmed documents on which each slow engine is tried, to learn how far to trust it."""


@dataclass(eq=False)
class Adviser:
    kind: Kind
    engine: Engine
    seen: frozenset[str]
    failure: ModelError | None = None
    """The first since it was loaded."""

    def is_new_to(self, document: Document) -> bool:
        return self.kind.suits(document) and fingerprint(document) not in self.seen

    @contextmanager
    def excused(self) -> Iterator[None]:
        """A model that fails says nothing this time, and the other engines go on."""
        try:
            yield
        except Exception as error:
            # The error's own message may quote a document.
            said = f"The {self.kind.title} failed ({type(error).__name__}). The other engines go on without it."
            known = NoMemoryError() if isinstance(error, NoMemoryError | MemoryError) else ModelError(said)
            self.failure = self.failure or known


class Advisers:
    """A model is loaded only once there is a document for it, since even importing torch takes seconds."""

    def __init__(self, schema: Schema, studies: Studies) -> None:
        self._schema, self._studies = schema, studies
        self._wanted: dict[str, tuple[Path, str]] = {}
        self._loaded: dict[str, Adviser] = {}
        self._unusable: dict[str, ModelError] = {}

    @property
    def broken(self) -> dict[str, ModelError]:
        return self._unusable | {kind: one.failure for kind, one in self._loaded.items() if one.failure}

    def use(self, models: Models, device: str) -> None:
        wanted = {kind: (folder, device) for kind, folder in models.items()}
        same = {kind for kind in wanted if wanted[kind] == self._wanted.get(kind)}
        self._loaded = {kind: adviser for kind, adviser in self._loaded.items() if kind in same}
        self._unusable = {kind: error for kind, error in self._unusable.items() if kind in same}
        self._wanted = wanted

    def among(self, documents: Sequence[Document]) -> list[Adviser]:
        due = self._wanted.keys() - self._loaded.keys() - self._unusable.keys()
        for name, kind in KINDS.items():
            if kind.gives_way_to in self._loaded:
                self._loaded.pop(name, None)
            elif name in due and any(map(kind.suits, documents)):
                try:
                    self._loaded[name] = self._load(kind, *self._wanted[name])
                except ModelError as error:
                    self._unusable[name] = ModelError(str(error))  # Its frames hold what was loaded.
        return [self._loaded[name] for name in KINDS if name in self._loaded]

    def _load(self, kind: Kind, folder: Path, device: str) -> Adviser:
        from fieldmark.extraction.neural.devices import choose
        from fieldmark.extraction.neural.loading import opening

        module = kind.engine_module()
        with opening(folder):
            return Adviser(kind, module.load(folder, self._schema, self._studies, choose(device)), trained_on(folder))
