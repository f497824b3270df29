"""Set up Fieldmark in this folder's .venv, as far as that is still needed, and run it.

python run.py demo     open the demo
python run.py test     run every check; further arguments go to pytest
python run.py ...      any other fieldmark command; with none, open the window
"""

import ctypes
import hashlib
import importlib.util
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

# This file keeps to old syntax, so that an old Python gets as far as this message.
if not (3, 11) <= sys.version_info < (3, 15):
    sys.exit(
        f"Fieldmark's pinned libraries need Python 3.11 to 3.14, and this is {sys.version.split()[0]}. "
        "Get one of those from https://www.python.org/downloads/ and run this again with it."
    )

WINDOWS = os.name == "nt"
ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if WINDOWS else "bin")
PYTHON = PROGRAMS / ("python.exe" if WINDOWS else "python")
LINKS = "build/__editable__.fieldmark-*"
SOURCES = ("app", "extraction", "resources", "review")

CHECKS = (
    ("ruff", "check"),
    ("ruff", "format", "--check"),
    ("mypy",),
    ("lint-imports", "--no-logo"),
    ("pytest", "--numprocesses", "2", "--dist", "worksteal"),
)

# What Qt's wheels link to and do not bring, with the package for apt and for pacman.
QT_LIBRARIES = {
    "libEGL.so.1": ("libegl1", "libglvnd"),
    "libGL.so.1": ("libgl1", "libglvnd"),
    "libX11-xcb.so.1": ("libx11-xcb1", "libx11"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig"),
    "libgthread-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libwayland-cursor.so.0": ("libwayland-cursor0", "wayland"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb"),
    "libxcb-sync.so.1": ("libxcb-sync1", "libxcb"),
    "libxcb-xfixes.so.0": ("libxcb-xfixes0", "libxcb"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
}


def say(message):
    print(message, file=sys.stderr, flush=True)


def succeeds(*command):
    """Runs a step of the set-up. Its output goes to standard error, which leaves standard output to results."""
    return subprocess.call(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr) == 0


def loads(library):
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def library_commands(libraries):
    """The commands that install the libraries on this Linux, if its package manager is known."""
    apt, pacman = (sorted({QT_LIBRARIES[library][index] for library in libraries}) for index in (0, 1))
    # RPM packages can be asked for by the library that they hold.
    rpm = [f"{library}()(64bit)" for library in libraries]
    ways = (
        apt_commands(apt),
        [["dnf", "install", "-y", *rpm]],
        [["zypper", "--non-interactive", "install", *rpm]],
        [["pacman", "-S", "--needed", "--noconfirm", *pacman]],
    )
    return next((commands for commands in ways if shutil.which(commands[0][0])), [])


def apt_commands(packages):
    return [["apt-get", "update"], ["apt-get", "install", "-y", "--no-install-recommends", *packages]]


def install_on_system(what, commands):
    """Runs the commands if that takes no password, and otherwise prints them."""
    sudo = ["sudo"] if os.geteuid() else []
    allowed = not sudo or (
        shutil.which("sudo") and subprocess.run(["sudo", "-n", "true"], capture_output=True).returncode == 0
    )
    if commands and allowed:
        say(f"Installing {what}...")
        # One dead package source fails the update, yet seldom the installation after it.
        outcomes = [succeeds(*sudo, *command) for command in commands]
        if outcomes[-1]:
            return
    remedy = " && ".join(shlex.join(sudo + command) for command in commands) or "(your system's package manager)"
    say(f"This computer lacks {what}. Install with:\n\n    {remedy}\n")


def ensure_qt_libraries():
    missing = [library for library in QT_LIBRARIES if not loads(library)]
    if missing:
        install_on_system(f"libraries that the window needs ({', '.join(missing)})", library_commands(missing))


def make_venv():
    if not importlib.util.find_spec("ensurepip") and shutil.which("apt-get"):
        package = f"python3.{sys.version_info.minor}-venv"
        install_on_system("Python's venv module", apt_commands([package]))
    say(f"Setting up in {VENV}. The first time, this takes a few minutes.")
    # A venv whose Python has since been removed cannot be mended.
    if not succeeds(sys.executable, "-m", "venv", *([] if PYTHON.exists() else ["--clear"]), VENV):
        sys.exit(f"Could not make {VENV}. The cause is above.")


def pip_install(step, state, *arguments):
    """Installs, unless the same step has already succeeded in the same state."""
    stamp, digest = VENV / f"fieldmark-{step}.stamp", hashlib.sha256(repr(state).encode()).hexdigest()
    if stamp.exists() and stamp.read_text() == digest:
        return
    stamp.unlink(missing_ok=True)
    pip = PYTHON, "-m", "pip", "install", "--disable-pip-version-check", "--no-compile"
    if not succeeds(*pip, "--constraint", "constraints.txt", *arguments):
        sys.exit("Could not install what Fieldmark needs. The cause is above. Mend it and run this again.")
    # Unlike pip, this uses every core and takes in our linked files. Without it, PYTHONDONTWRITEBYTECODE would have
    # each worker process compile all that it imports.
    succeeds(PYTHON, "-m", "compileall", "-qq", "-j", "0", *(ROOT.glob(LINKS) if step == "links" else [VENV]))
    stamp.write_text(digest)


def source_files():
    """The editable install is a tree of links, which misses new files. Windows' hard links also miss replaced ones."""
    files = (path for folder in SOURCES for path in (ROOT / folder).rglob("*") if "__pycache__" not in path.parts)
    return sorted((path, WINDOWS and path.stat().st_mtime_ns) for path in files if path.is_file())


def set_up(testing):
    import tomllib

    first_time = not (PYTHON.exists() and any(VENV.glob("fieldmark-*.stamp")))
    if first_time:
        make_venv()
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    project, pins = settings["project"], (ROOT / "constraints.txt").read_bytes()
    wanted = {"libraries": settings["build-system"]["requires"] + project["dependencies"]}
    if testing:
        wanted["tools"] = project["optional-dependencies"]["dev"]
    for step, requirements in wanted.items():
        pip_install(step, (requirements, pins, str(VENV)), "--only-binary", ":all:", *requirements)
    links = "--quiet", "--no-deps", "--no-build-isolation", "--config-settings", "editable_mode=strict"
    if not any(ROOT.glob(LINKS)):
        (VENV / "fieldmark-links.stamp").unlink(missing_ok=True)
    pip_install("links", (project, settings["tool"]["setuptools"], source_files()), *links, "--editable", ".")
    display = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    if sys.platform == "linux" and (first_time or testing or display):
        ensure_qt_libraries()


def test(pytest_arguments):
    failed = []
    for program, *arguments in CHECKS:
        name = " ".join([program, *arguments])
        say(f"\n== {name}")
        if subprocess.call([PROGRAMS / program, *arguments, *(pytest_arguments * (program == "pytest"))], cwd=ROOT):
            failed.append(name)
    say(f"\nFailed: {', '.join(failed)}" if failed else "\nAll checks passed.")
    return int(bool(failed))


def main(arguments):
    testing = arguments[:1] == ["test"]
    set_up(testing)
    if testing:
        return test(arguments[1:])
    command = [str(PROGRAMS / "fieldmark"), *arguments]
    # Windows has no true exec: the prompt would come back while Fieldmark still runs.
    return subprocess.call(command) if WINDOWS else os.execv(command[0], command)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
