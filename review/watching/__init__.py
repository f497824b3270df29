"""A watched folder: new files in it are taken into the open project. They are only ever read."""
