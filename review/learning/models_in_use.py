"""The models that predictions are made with."""

from pathlib import Path
from typing import NamedTuple

from fieldmark.extraction.neural import hub
from fieldmark.extraction.neural.kinds import KINDS, ModelError
from fieldmark.review.documents.models_folder import ModelsFolder, Version
from fieldmark.review.learning.model_choices import Choices
from fieldmark.review.project import Project
from fieldmark.review.storage.store import StorageError


class InUse(NamedTuple):
    models: dict[str, Path]
    missing: list[str]
    """Why a model that should be in use is not."""


def in_use(project: Project) -> InUse:
    folder, found = ModelsFolder(project.store), InUse({}, [])
    try:
        shelves = folder.shelves()
    except StorageError as error:
        return InUse({}, [str(error)])
    for kind, shelf in shelves.items():
        if kind in KINDS and (version := shelf.in_use):
            try:
                found.models[kind] = folder.of(version) if version.folder else _pretrained(project, kind, version)
            except ModelError as error:
                found.missing.append(str(error))
    return found


def _pretrained(project: Project, kind: str, version: Version) -> Path:
    found = hub.here(Choices(project).whole(version.sources[0]))
    if not (found and found.folder):
        raise ModelError(
            f"The {KINDS[kind].title} is not on this computer, and is left out. "
            "Download it under Learning in the window, or with `fieldmark models`."
        )
    return found.folder
