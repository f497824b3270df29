"""The figures as Markdown."""

from collections.abc import Sequence
from dataclasses import dataclass, field


def lasting(seconds: float) -> str:
    return f"{1000 * seconds:.0f} ms" if seconds < 0.9995 else f"{seconds:.1f} s"


def megabytes(size: float) -> str:
    return f"{size:.0f} MB"


def _table(title: str, rows: Sequence[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([f"## {title}", "", lines[0], "|---" * len(rows[0]) + "|", *lines[1:]])


@dataclass
class Report:
    targets: list[Sequence[str]] = field(default_factory=list)
    tables: dict[str, list[Sequence[str]]] = field(default_factory=dict)
    """By title. The first row holds the headings."""

    def target(self, work: str, beside: str, result: str, target: str, met: bool) -> None:
        self.targets.append((work, beside, result, target, "yes" if met else "**no**"))

    def at_most(self, work: str, beside: str, ours: float, theirs: float, limit: float, unit=lasting) -> None:
        ratio = ours / theirs
        result = f"{unit(ours)} to {unit(theirs)}: {ratio:.1f}x"
        self.target(work, beside, result, f"at most {limit:g}x", ratio <= limit)

    def memory(self, work: str, size: float, limit: int) -> None:
        self.target(work, "", megabytes(size), f"under {limit} MB", size < limit)

    def markdown(self) -> str:
        tables = {"Targets": [("work", "beside", "result", "target", "met"), *self.targets], **self.tables}
        return "\n\n".join(_table(title, rows) for title, rows in tables.items())
