"""The passwords of locked files. They are only ever held in memory."""

from dataclasses import dataclass, field


@dataclass
class Passwords:
    for_all: str | None = field(default=None, repr=False)
    by_file: dict[int, str] = field(default_factory=dict, repr=False)

    def of(self, file: int) -> str | None:
        return self.by_file.get(file, self.for_all)
