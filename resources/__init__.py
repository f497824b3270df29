"""Icons, field presets and made-up sample documents."""
