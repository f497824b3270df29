import runpy
from importlib.metadata import distribution
from pathlib import Path

import pytest


@pytest.fixture
def write_notices(monkeypatch):
    def write(folder, entries, libraries):
        monkeypatch.setattr("importlib.metadata.distributions", lambda: map(distribution, libraries))  # All take long.
        return runpy.run_path(str(Path(__file__).parents[2] / "packaging" / "notices.py"))["write_notices"](
            folder, entries
        )

    return write


def entry(library, part):
    file = next(file for file in distribution(library).files if part in file.name)
    return str(file), str(file.locate()), "DATA"


def test_a_build_lists_the_libraries_that_it_holds_with_their_models_and_licences(write_notices, tmp_path):
    entries = [entry("rapidocr", "det_small.onnx"), entry("click", "core.py"), ("runpy", runpy.__file__, "PYMODULE")]
    folder = write_notices(tmp_path / "licences", entries, ["click", "rapidocr", "rich"])
    listed = (folder / "LIBRARIES.txt").read_text(encoding="utf-8")
    assert f"rapidocr {distribution('rapidocr').version}: Apache-2.0\n    PP-OCRv6_det_small.onnx\n" in listed
    assert {path.name for path in folder.iterdir() if path.is_dir()} == {"click", "common", "Python", "rapidocr"}
    assert any("Baidu" in text.read_text(encoding="utf-8") for text in (folder / "rapidocr").iterdir())


@pytest.mark.parametrize("licence", ["PolyForm-Noncommercial-1.0.0", "CC-BY-NC-4.0", "GPL-2.0-only", ""])
def test_a_library_with_an_unfit_licence_stops_the_build(write_notices, tmp_path, monkeypatch, licence):
    about = tmp_path / "unfit-1.dist-info"
    about.mkdir()
    (about / "METADATA").write_text(f"Name: unfit\nVersion: 1\nLicense: {licence}\n", encoding="utf-8")
    (about / "RECORD").write_text("unfit.py,,\n", encoding="utf-8")
    (tmp_path / "unfit.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(SystemExit, match="unfit has no licence that suits"):
        write_notices(tmp_path / "licences", [entry("unfit", "unfit.py")], ["unfit"])
