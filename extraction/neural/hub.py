"""From a pretrained model's name to a folder on this computer. Only `look_up` and `fetch` use the network."""

import json
import re
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self, cast

from fieldmark.extraction.errors import FieldmarkError
from fieldmark.extraction.neural.kinds import Config, ModelError

ANSWER_SECONDS = 6
_ABANDONED_SECONDS = 600
_VOCABULARY = re.compile(r"(tokenizer|vocab)\.json|vocab\.txt|(spiece|sentencepiece\.bpe|spm|tokenizer)\.model")
_WEIGHTS = re.compile(r"model(-\d+-of-\d+)?\.safetensors")
_SMALL_PARTS = re.compile(
    r"(config|generation_config|tokenizer_config|special_tokens_map|added_tokens)\.json"
    rf"|model\.safetensors\.index\.json|merges\.txt|{_VOCABULARY.pattern}"
)


class OfflineError(FieldmarkError):
    """The hub does not answer."""


class DeniedError(ModelError):
    """The hub, or something on the way to it, gives no model of that name."""


@dataclass(frozen=True)
class Found:
    """A pretrained model, on this computer or on the hub."""

    name: str
    config: Config
    files: Mapping[str, int]
    """Those that are needed, with their sizes."""
    folder: Path | None = None
    commit: str | None = None

    @property
    def size(self) -> int:
        return sum(self.files.values())


def has_tokenizer(files: Iterable[str]) -> bool:
    return any(map(_VOCABULARY.fullmatch, files))


def is_folder(name: str) -> bool:
    """A folder goes by its whole path, which no name on the hub looks like."""
    return Path(name).is_absolute()


def here(name: str) -> Found | None:
    """None if it is still to be downloaded."""
    if is_folder(name):
        return _in_folder(name, Path(name))
    snapshots = (_cache(name) / "snapshots").glob("*")
    for snapshot in sorted(snapshots, key=lambda one: one.stat().st_mtime, reverse=True):
        with suppress(ModelError):
            found = _in_folder(name, snapshot)
            # Another program may have fetched only the weights. LiLT's layout flow is published without a tokenizer.
            if has_tokenizer(found.files) or found.config.get("model_type") == "lilt":
                return found
    return None


def look_up(name: str) -> Found:
    if found := here(name):
        return found
    from huggingface_hub import HfApi, get_hf_file_metadata, hf_hub_url

    with _explained(name):
        info = HfApi().model_info(name, files_metadata=True, timeout=ANSWER_SECONDS)
        sizes = {file.rfilename: file.size for file in info.siblings or ()}

        def size(file: str) -> int:
            """Mirrors leave the sizes out of their lists."""
            url = hf_hub_url(name, file, revision=info.sha)
            return sizes[file] or get_hf_file_metadata(url, timeout=ANSWER_SECONDS).size or 0

        return Found(name, info.config or {}, {file: size(file) for file in _needed(name, sizes)}, commit=info.sha)


def fetch(found: Found, progress: Callable[[int], None]) -> Found:
    """`progress` is given the bytes that have come so far."""
    from huggingface_hub import hf_hub_download

    done = 0

    class Bar:
        def __init__(self, **_: object) -> None:
            self._bytes = done

        def __enter__(self) -> Self:
            return self

        def __exit__(self, *_: object) -> None:
            pass

        def update(self, count: int) -> None:
            self._bytes += count
            progress(self._bytes)

    with _explained(found.name):
        # The client cannot take up a file that a cancelled download left, and never deletes it.
        for part in (_cache(found.name) / "blobs").glob("*.incomplete"):
            if time.time() - part.stat().st_mtime > _ABANDONED_SECONDS:
                part.unlink()
        for file, size in found.files.items():
            path = hf_hub_download(found.name, file, revision=found.commit, tqdm_class=cast(Any, Bar))
            done += size
    return _in_folder(found.name, Path(path).parent)


def _cache(name: str) -> Path:
    from huggingface_hub.constants import HF_HUB_CACHE

    return Path(HF_HUB_CACHE) / "--".join(["models", *name.split("/")])


def _needed(name: str, files: Iterable[str]) -> list[str]:
    """The weights come last, so that a folder that has them all is whole."""
    files = sorted(files)
    weights = [file for file in files if _WEIGHTS.fullmatch(file)]
    if "config.json" not in files:
        raise ModelError(f"{name} holds no model: it has no config.json. Check the name.")
    if not weights:
        raise ModelError(
            f"{name} has no model.safetensors. Fieldmark loads no other kind of weights, since those can run code. "
            "Choose another model, or convert this one and name its folder."
        )
    if "model.safetensors" in weights:
        weights = ["model.safetensors"]
    elif len(weights) != int(weights[0].removesuffix(".safetensors").rpartition("-")[2]):
        raise ModelError(f"{name} lacks a part of its weights. Copy it again.")
    return [file for file in files if _SMALL_PARTS.fullmatch(file)] + weights


def _in_folder(name: str, folder: Path) -> Found:
    try:
        sizes = {file.name: file.stat().st_size for file in folder.iterdir() if file.is_file()}
        files = {file: sizes[file] for file in _needed(name, sizes)}
        return Found(name, dict(json.loads((folder / "config.json").read_bytes())), files, folder)
    except OSError as error:
        raise ModelError(f"The model in {folder} cannot be read: {error.strerror}. Check the folder.") from None
    except (ValueError, TypeError):
        raise ModelError(f"The config.json of {name} is damaged. Copy the model again.") from None


@contextmanager
def _explained(name: str) -> Iterator[None]:
    from huggingface_hub import errors

    try:
        yield
    except ModelError:
        raise
    except errors.GatedRepoError:
        raise DeniedError(
            f"{name} is given only to those who accept its terms. Do that on its page of the hub, and set HF_TOKEN."
        ) from None
    except (errors.RepositoryNotFoundError, errors.HFValidationError):
        raise DeniedError(f"{name} is neither a folder nor a model on the Hugging Face hub. Check the name.") from None
    except Exception as error:
        if isinstance(error, errors.HfHubHTTPError) and error.response.status_code in (401, 403, 404):
            raise DeniedError(
                f"The Hugging Face hub, or a proxy before it, refuses to give {name}. Check the name, or name a folder."
            ) from None
        if isinstance(error, OSError) and error.errno and not isinstance(error, ConnectionError | TimeoutError):
            raise ModelError(
                f"{name} cannot be stored in {_cache(name).parent}: {error.strerror}. "
                "Make room there, or set HF_HOME to a folder of your own."
            ) from None
        # No route, a proxy's error, a hotel's login page and a broken line each raise something else.
        raise OfflineError(
            "The Hugging Face hub cannot be reached, so no model was downloaded. All else works without one."
        ) from None
