"""Takes models from a folder: never from the network, never a pickle, and never code that comes with them."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from transformers import AutoConfig, AutoTokenizer
from transformers.utils import logging

from fieldmark.extraction.neural.kinds import ModelError

logging.set_verbosity_error()
logging.disable_progress_bar()

_SAFELY = {"local_files_only": True, "trust_remote_code": False}


@contextmanager
def opening(folder: Path) -> Iterator[None]:
    """The libraries raise errors of many kinds for a folder that is damaged or holds something else."""
    if not folder.is_dir():
        raise ModelError(f"The model in {folder} is gone. Fetch or train it again.")
    try:
        yield
    except (ModelError, MemoryError):
        raise
    except Exception as error:
        cause = (str(error).strip().splitlines() or [type(error).__name__])[0][:200].rstrip(".")
        raise ModelError(f"The model in {folder} cannot be used: {cause}. Fetch or train it again.") from None


def configuration_of(folder: Path) -> Any:
    with opening(folder):
        return AutoConfig.from_pretrained(folder, **_SAFELY)


def pretrained(cls: Any, folder: Path, **options: Any) -> Any:
    """In single precision, however the weights are stored."""
    with opening(folder):
        return cls.from_pretrained(folder, use_safetensors=True, dtype="float32", **_SAFELY, **options)


def tokenizer_of(folder: Path, **options: Any) -> Any:
    with opening(folder):
        return AutoTokenizer.from_pretrained(folder, **_SAFELY, **options)
