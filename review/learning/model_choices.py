"""What a project has chosen: the pretrained models to start from, and the device."""

import re
from pathlib import Path

from fieldmark.extraction.errors import WrongCallError
from fieldmark.extraction.neural.hub import Found, is_folder
from fieldmark.extraction.neural.kinds import DEVICES, KINDS, ROLES, ModelError
from fieldmark.review.project import Project

DEFAULT = "default"
_MODELS, _DEVICE = "models", "device"
_ON_THE_HUB = re.compile(r"(?:https://huggingface\.co/)?((?:\w[\w.-]*/)?\w[\w.-]*)/?", re.ASCII)


def check(role: str, found: Found) -> None:
    """A mirror may not tell a model's type before it is downloaded, or only a part of it."""
    known = "model_type" in found.config and (found.folder or role != "question" or "architectures" in found.config)
    if known and not ROLES[role].fits(found.config):
        raise ModelError(f"{found.name} is not {ROLES[role].wanted}, as the {role} model has to be. Choose another.")


def understood(typed: str) -> str | None:
    """A name on the hub, or a folder's whole path. None stands for the default."""
    typed = typed.strip().strip('"')
    if typed.lower() in ("", DEFAULT):
        return None
    if (folder := Path(typed).expanduser()).is_dir():
        return str(folder.resolve())
    if folder.is_file():
        raise WrongCallError(f"{typed} is a file. Name the folder that holds the model.")
    if name := _ON_THE_HUB.fullmatch(typed):
        return name[1]
    raise WrongCallError(f"There is no folder {typed}. Name a model's folder, or a model on the hub as OWNER/NAME.")


class Choices:
    def __init__(self, project: Project) -> None:
        self._project, self._settings = project, project.settings
        self._beside = project.path.resolve().parent

    def name(self, role: str) -> str | None:
        name: str | None = self._settings.get(_MODELS, {}).get(role, ROLES[role].default)
        return name and self.whole(name)

    def portable(self, name: str) -> str:
        """A folder under the project's own is kept relative to it, so that the two can be moved together."""
        inside = is_folder(name) and Path(name).is_relative_to(self._beside)
        return f"./{Path(name).relative_to(self._beside).as_posix()}" if inside else name

    def whole(self, portable: str) -> str:
        return str(self._beside / portable) if portable.startswith("./") else portable

    def sources(self, kind: str) -> tuple[str, ...]:
        """As a model that starts from them notes them."""
        return tuple(map(self.portable, self.names(kind).values()))

    def names(self, kind: str) -> dict[str, str]:
        """By role, in the order in which the kind's engine takes them."""
        return {role: name for role in KINDS[kind].roles if (name := self.name(role))}

    def choose(self, role: str, name: str | None) -> None:
        with self._project.store.writing():
            others = {other: chosen for other, chosen in self._settings.get(_MODELS, {}).items() if other != role}
            self._settings.set(_MODELS, others | ({role: self.portable(name)} if name else {}))

    @property
    def device(self) -> str:
        device: str = self._settings.get(_DEVICE)
        return device if device in DEVICES else "auto"

    def choose_device(self, device: str) -> None:
        """The learning process takes it up with the next lesson."""
        self._settings.set(_DEVICE, device)
