"""Starts Fieldmark on a project as its command does, and prints a line once the first page is painted sharp."""

import gc
import os


def listen() -> None:
    from PySide6.QtWidgets import QApplication

    [bench] = (widget.bench for widget in QApplication.topLevelWidgets() if hasattr(type(widget), "bench"))

    def painted(_painter: object) -> None:
        if bench.pictures.has("pages"):
            print("painted", flush=True)
            os._exit(0)

    bench.pages.painted.listen(painted)


if __name__ == "__main__":
    from fieldmark.app.cli import main

    # The window calls it once it is built. Reaching for the window itself would load Qt earlier than Fieldmark does.
    freeze, gc.freeze = gc.freeze, lambda: (freeze(), listen())
    main()
