"""The list of all that a desktop build holds, with the licences' texts. It goes by the files that are really in it."""

import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections import defaultdict
from dataclasses import dataclass
from importlib.metadata import distributions
from pathlib import Path

HERE = Path(__file__).resolve().parent
_LICENCE_FILE = re.compile(r"(?i)(^|/)(licen[cs]es/|[^/]*(licen[cs]e|copying|notice)[^/]*(?<!\.py)(?<!\.pyc)$)")
_NATIVE = re.compile(r"\.(so(\.[\d.]+)?|dll|dylib|onnx)$")
_PYTHON_MODULE = re.compile(r"\.(cpython-|abi3)")
_NOT_FOR_US = re.compile(r"(?i)non-?commercial|\bNC\b|^GPL-2\.0-only$")
_HEADING = """\
Fieldmark is free software under the GNU Affero General Public License, version 3 or later. Its source is in the folder
"fieldmark" among the program's libraries. licences.md says more about the libraries and the models.

This build holds the following. The texts of each one's licences are in the folder of its name, and those of common
licences in "common". Under each stand the native libraries and the models that it brings.
"""


@dataclass(frozen=True)
class Library:
    name: str
    version: str
    licence: str
    texts: tuple[Path, ...]


def write_notices(folder, entries):
    """`entries` are PyInstaller's: a name in the build, the file that it is made from, and its kind."""
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(HERE / "licences", folder / "common")
    shutil.copy(HERE.parent / "docs" / "licences.md", folder)
    lines = [_HEADING]
    for library, files in sorted(_bundled(entries).items(), key=lambda item: item[0].name.lower()):
        if _NOT_FOR_US.search(library.licence) or not (library.licence or library.texts):
            sys.exit(f"{library.name} has no licence that suits Fieldmark's ({library.licence}). Leave it out.")
        lines.append(f"{library.name} {library.version}: {library.licence}")
        lines += sorted({f"    {file}" for file in files if _NATIVE.search(file) and not _PYTHON_MODULE.search(file)})
        (folder / library.name).mkdir(exist_ok=True)
        for number, text in enumerate(library.texts, 1):
            # Torch has dozens that are all called LICENSE, at paths too long for Windows.
            name = f"{number}-{text.parent.name}-{text.name}" if len(library.texts) > 1 else text.name
            shutil.copy(text, folder / library.name / name)
    (folder / "LIBRARIES.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")
    return folder


def _bundled(entries):
    """The names of each library's files."""
    owners = {}
    for wheel in distributions():
        home = Path(wheel.locate_file("")).resolve()
        owners |= dict.fromkeys((os.path.normcase(home / file) for file in wheel.files), _of_wheel(wheel))
    files = defaultdict(list)
    for _, source, kind in entries:
        if kind != "SYMLINK" and (path := Path(source or "-").resolve()).is_file():
            files[owners.get(os.path.normcase(path)) or _of_system(path, kind)].append(path.name)
    return files


def _of_wheel(wheel):
    about = wheel.metadata
    classes = [one.rpartition(" :: ")[2] for one in about.get_all("Classifier", ()) if one.startswith("License ::")]
    # The older field holds either a licence's name or its whole text.
    named = "" if "\n" in about.get("License", "") else about.get("License", "")
    texts = tuple(Path(wheel.locate_file(file)) for file in wheel.files if _LICENCE_FILE.search(file.as_posix()))
    return Library(wheel.name, wheel.version, about.get("License-Expression") or named or ", ".join(classes), texts)


def _of_system(path, kind):
    """What no wheel brought is Python's own, or on Linux a library of the system."""
    if sys.platform != "linux" or kind != "BINARY" or path.name.startswith("libpython"):
        places = Path(sysconfig.get_path("stdlib"), "LICENSE.txt"), Path(sys.base_prefix, "LICENSE.txt")
        return Library("Python", platform.python_version(), "PSF-2.0", tuple(filter(Path.is_file, places)))
    if shutil.which("dpkg-query") and (found := _answer("dpkg-query", "--search", f"*/{path.name}")):
        package = found.partition(": ")[0]
        name, version = _answer("dpkg-query", "--show", "--showformat=${Package} ${Version}", package).split()
        return Library(name, version, "see its copyright file", (Path("/usr/share/doc", name, "copyright"),))
    if shutil.which("rpm") and (found := _answer("rpm", "-qf", "--qf", "%{NAME} %{VERSION} %{LICENSE}", path)):
        texts = map(Path, _answer("rpm", "-qf", "--licensefiles", path).splitlines())
        return Library(*found.split(maxsplit=2), tuple(filter(Path.is_file, texts)))
    sys.exit(f"The licence of {path} is unknown, since neither a wheel, dpkg nor rpm brought it.")


def _answer(*command):
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    return "" if done.returncode else done.stdout
