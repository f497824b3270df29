"""The screens on which a project is begun and its fields are changed."""
