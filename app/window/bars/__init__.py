"""The bars above and below the pages."""
