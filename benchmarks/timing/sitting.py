"""Times the real window on one project, in a process of its own, and prints the figures as JSON."""

import json
import sys
from pathlib import Path

if __name__ == "__main__":
    # The window's workers import this file, and must not be slowed down with Qt.
    from timing.window import Trial

    trial = Trial(Path(sys.argv[1]))
    for part in sys.argv[2:]:
        getattr(trial, part)()
    print(json.dumps(trial.end()))
