import ast
import re
import runpy
import shutil
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
SCRIPT = runpy.run_path(str(ROOT / "run.py"))


def names(requirements):
    return {re.match(r"[\w.-]+", line)[0].lower().replace("_", "-") for line in requirements}


def sources(pattern):
    files = (path for folder in SCRIPT["SOURCES"] for path in (ROOT / folder).rglob(pattern))
    return [path for path in files if path.is_file() and "__pycache__" not in path.parts]


def test_every_imported_library_is_a_dependency():
    imported = set()
    for path in sources("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                modules = [alias.name for alias in node.names] if isinstance(node, ast.Import) else [node.module]
                imported |= {module.partition(".")[0] for module in modules}
    libraries, providers = imported - sys.stdlib_module_names - {"fieldmark"}, packages_distributions()
    assert "numpy" in libraries
    declared = names([*PROJECT["dependencies"], *PROJECT["optional-dependencies"]["cluster"]])
    assert [name for name in libraries if not names(providers[name]) & declared] == []


def test_every_dependency_is_pinned():
    pins = [line for line in (ROOT / "constraints.txt").read_text("utf-8").splitlines() if not line.startswith("#")]
    assert names(PROJECT["dependencies"] + PROJECT["optional-dependencies"]["dev"]) - names(pins) == set()


def test_the_licence_of_every_dependency_is_listed():
    listed = names(re.findall(r"\w[\w-]*", (ROOT / "docs" / "licences.md").read_text(encoding="utf-8")))
    assert names(PROJECT["dependencies"] + PROJECT["optional-dependencies"]["cluster"]) - listed == set()


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="Git says which files belong to the project")
def test_the_wheel_holds_every_source_file_and_resource_and_nothing_else(tmp_path):
    tracked = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, encoding="utf-8").split("\0")
    tracked = [name for name in tracked if (ROOT / name).is_file()]
    for name in tracked:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name)
    build = "from setuptools.build_meta import build_wheel; build_wheel('.')"
    subprocess.run([sys.executable, "-c", build], cwd=tmp_path, check=True, stdout=subprocess.DEVNULL)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        held = {name for name in wheel.namelist() if ".dist-info/" not in name}
    own = {f"fieldmark/{name}" for name in tracked if name.partition("/")[0] in SCRIPT["SOURCES"]}
    assert held == own | {"fieldmark/__init__.py", "fieldmark/py.typed"}


def takes_the_systems_encoding(call):
    """Ruff already refuses the built-in `open`."""
    owner, _, name = ast.unparse(call.func).rpartition(".")
    keywords = {keyword.arg for keyword in call.keywords}
    modes = [one.value for one in call.args if isinstance(one, ast.Constant) and isinstance(one.value, str)]
    is_file = name == "open" and len(modes) == len(call.args) and owner != "pymupdf"
    is_text = name in ("read_text", "write_text", "TextIOWrapper") or (is_file and "b" not in "".join(modes[-1:]))
    return (is_text or (owner == "subprocess" and "text" in keywords)) and "encoding" not in keywords


def test_no_text_is_read_or_written_in_the_systems_encoding():
    """On Windows that is not UTF-8."""
    calls = [
        f"{path.relative_to(ROOT)}:{node.lineno}"
        for path in sources("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call) and takes_the_systems_encoding(node)
    ]
    assert calls == []


@pytest.mark.parametrize(
    "code", ["path.open()", "path.open('w')", "path.read_text()", "subprocess.run(one, text=True)"]
)
def test_the_systems_encoding_is_noticed(code):
    assert takes_the_systems_encoding(ast.parse(code).body[0].value)


def test_no_two_files_differ_only_in_their_capitals():
    paths = [path.as_posix() for path in sources("*")]
    assert len({path.casefold() for path in paths}) == len(paths)


@pytest.mark.parametrize("version", [(3, 10, 14), (3, 15, 0)])
def test_a_python_without_the_pinned_libraries_is_told_which_one_is_needed(monkeypatch, version):
    ast.parse((ROOT / "run.py").read_bytes(), feature_version=(3, 6))
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match=r"Python 3\.11 to 3\.14"):
        patch.setattr(sys, "version_info", version)
        runpy.run_path(str(ROOT / "run.py"))


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux needs system libraries")
@pytest.mark.parametrize(
    ("program", "command"),
    [
        ("apt-get", "sudo apt-get update && sudo apt-get install -y --no-install-recommends libxcb-cursor0"),
        ("dnf", "sudo dnf install -y 'libxcb-cursor.so.0()(64bit)'"),
        ("pacman", "sudo pacman -S --needed --noconfirm xcb-util-cursor"),
    ],
)
def test_a_user_who_may_not_install_libraries_is_given_the_command(tmp_path, monkeypatch, capsys, program, command):
    (tmp_path / program).touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("os.geteuid", lambda: 1000)
    SCRIPT["install_on_system"]("a library", SCRIPT["library_commands"](["libxcb-cursor.so.0"]))
    assert command in capsys.readouterr().err
