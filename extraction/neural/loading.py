"""Takes models from a folder: never from the network, never a pickle, and never code that comes with them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from transformers import AutoConfig, AutoTokenizer
from transformers.utils import logging

from fieldmark.extraction.neural.hub import has_tokenizer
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


def pretrained(cls: Any, folder: Path, needed: Callable[[str], bool] = lambda name: False, **options: Any) -> Any:
    """In single precision, however the weights are stored. Any that are missing and not `needed` are made up."""
    with opening(folder):
        model, report = cls.from_pretrained(
            folder, use_safetensors=True, dtype="float32", output_loading_info=True, **_SAFELY, **options
        )
    if lacking := sorted(name for name in report["missing_keys"] if needed(name) and "pooler." not in name):
        raise ModelError(f"The model in {folder} lacks some of its weights, such as {lacking[0]}. Choose another.")
    return model


def tokenizer_of(folder: Path, **options: Any) -> Any:
    """Where its files are missing, transformers makes one that knows no words."""
    with opening(folder):
        if not has_tokenizer(file.name for file in folder.iterdir()):
            raise ModelError(f"The model in {folder} lacks its tokenizer's files. Fetch or train it again.")
        tokenizer = AutoTokenizer.from_pretrained(folder, **_SAFELY, **options)
        # Some are saved with the padding and the truncation of their last use.
        tokenizer.backend_tokenizer.no_padding()
        tokenizer.backend_tokenizer.no_truncation()
        return tokenizer
