"""Makes the desktop build for this operating system, in dist/. Further arguments go to `pip install`.

python packaging/build.py
"""

import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
WORK, DIST = ROOT / "build" / "desktop", ROOT / "dist"
PYTHON = WORK / "venv" / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
PIP = (PYTHON, "-m", "pip", "--disable-pip-version-check")
SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))


def run(*command):
    # Whatever PYTHONPATH offers would be frozen in the place of the wheel.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    if subprocess.call(command, cwd=WORK, env=environment):
        sys.exit("The desktop build failed. The cause is above.")


def install_libraries(pip_arguments):
    """In an environment of the build's own, since PyInstaller also takes along what a library imports if it can."""
    if not PYTHON.exists():
        run(sys.executable, "-m", "venv", "--clear", WORK / "venv")
    groups = SETTINGS["dependency-groups"]
    wanted = [*SETTINGS["project"]["dependencies"], *groups["building"], *groups["desktop"]]
    run(*PIP, "install", "--no-compile", "--constraint", ROOT / "constraints.txt", *pip_arguments, *wanted)


def install_wheel():
    """From a copy of the source. Setuptools would add what it built from the checkout earlier, deleted files too."""
    with tempfile.TemporaryDirectory() as temporary:
        copy = Path(temporary)
        for name in ("pyproject.toml", "README.md", "LICENSE"):
            shutil.copy(ROOT / name, copy)
        for folder in SETTINGS["tool"]["setuptools"]["package-dir"].values():
            shutil.copytree(ROOT / folder, copy / folder, dirs_exist_ok=True)
        run(*PIP, "wheel", "--quiet", "--no-deps", "--no-build-isolation", "--wheel-dir", copy, copy)
        run(*PIP, "install", "--quiet", "--no-deps", "--no-compile", "--force-reinstall", *copy.glob("*.whl"))


def make_windows_installer():
    places = (os.environ.get(name, "") for name in ("PROGRAMFILES(X86)", "PROGRAMFILES"))
    path = [os.environ["PATH"], *(str(Path(place, "Inno Setup 6")) for place in places)]
    if not (compiler := shutil.which("iscc", path=os.pathsep.join(path))):
        print("Inno Setup 6 was not found, so no installer was made. The folder works without one.")
        return
    values = {
        "Version": SETTINGS["project"]["version"],
        "Built": DIST / "Fieldmark",
        "Icon": WORK / "fieldmark" / "fieldmark.ico",
    }
    run(compiler, *(f"/D{name}={value}" for name, value in values.items()), HERE / "windows" / "fieldmark.iss")


def main(pip_arguments):
    if {"-h", "--help"} & set(pip_arguments):
        print(__doc__)
        return
    WORK.mkdir(parents=True, exist_ok=True)
    install_libraries(pip_arguments)
    install_wheel()
    places = "--workpath", WORK, "--distpath", DIST
    run(PYTHON, "-P", "-m", "PyInstaller", "--noconfirm", *places, HERE / "fieldmark.spec")
    if sys.platform == "win32":
        make_windows_installer()
    print(f"The desktop build is in {DIST}.")


if __name__ == "__main__":
    main(sys.argv[1:])
