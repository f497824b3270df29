"""Icons, field presets and sample documents."""

from pathlib import Path

ICON = Path(__file__).with_name("icons") / "fieldmark.svg"
SAMPLES = Path(__file__).with_name("samples")
"""A folder for each demo: made-up documents in documents/, with fields.toml, and their true values in truth.csv."""
