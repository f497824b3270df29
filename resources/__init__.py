"""Icons, field presets and sample documents."""

from pathlib import Path

ICON = Path(__file__).with_name("icons") / "fieldmark.svg"
