"""Icons, field presets and sample documents."""

from pathlib import Path

ICON = Path(__file__).with_name("icons") / "fieldmark.svg"
SAMPLES = Path(__file__).with_name("samples")
"""Made-up invoices in documents/, with fields.toml, and their true values in truth.csv and truth.items.csv."""
