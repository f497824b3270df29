"""Between text and a T5's tokens."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

from fieldmark.extraction.document import TICKED, UNTICKED

_SENTINEL = re.compile(r"\[SENT(\d+)\]")
_NUMBERED = re.compile(r"\[(\d+)\](?!:)")
_STAND_INS = {TICKED: "(yes)", UNTICKED: "(no)"}


class Spelling:
    """[SENT3] goes in as [3]. That is fewer tokens, and a small T5 copies a digit far better than a spare token."""

    def __init__(self, tokenizer: Any) -> None:
        self.tokenizer = tokenizer
        self._letters: dict[str, str] = {}

    def spelled(self, text: str) -> str:
        """An English vocabulary has no ã or ñ, and writes a and n for them."""
        for letter in set(text) - self._letters.keys():
            plain = "".join(one for one in unicodedata.normalize("NFKD", letter) if not unicodedata.combining(one))
            self._letters[letter] = next(filter(self._can_spell, (letter, _STAND_INS.get(letter, plain))), " ")
        return "".join(map(self._letters.__getitem__, text))

    def _can_spell(self, text: str) -> bool:
        return text.isprintable() and self.tokenizer.unk_token_id not in self.tokenizer.encode(text)

    def encode(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(_SENTINEL.sub(r"[\1]", self.spelled(text))))

    def decode(self, ids: Sequence[int]) -> str:
        """A T5 has a few more rows than its tokenizer has tokens."""
        known = [one if one < len(self.tokenizer) else self.tokenizer.unk_token_id for one in ids]
        return _NUMBERED.sub(r"[SENT\1]", self.tokenizer.decode(known, clean_up_tokenization_spaces=False))
