"""Setting up a project's fields, and changing them later without losing a decision."""
