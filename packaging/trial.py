"""Takes the Linux desktop build through a clerk's work, with no Python on the PATH and a home folder of its own.

Run it with a Python that has Fieldmark's libraries, which make the documents and the tiny models.
"""

import argparse
import csv
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pillow_heif
import psutil
from PIL import ImageGrab

ROOT = Path(__file__).resolve().parents[1]
sys.path.append(str(ROOT))

from fieldmark.extraction.neural.kinds import FEWEST  # noqa: E402
from fieldmark.resources import SAMPLES  # noqa: E402
from tests.samples import FIELDS, invoice_lines, invoice_values, make_pdf, make_scan  # noqa: E402

PICTURES = ROOT / "build" / "desktop" / "trial"
PATIENCE_SECONDS = 300
CHECKSUM = '\n[fields.account]\ntype = "code"\nchecksum = "de.vat"\n'
# LibreOffice breaks on another program's libraries only on some systems, so this fails on all.
WARY_OFFICE = '#!/bin/sh\n[ -z "$LD_LIBRARY_PATH$QT_PLUGIN_PATH" ] && exec {} "$@"\n'


class Computer:
    def __init__(self, folder):
        self.home, programs = folder / "Ana Ávila", folder / "programs"
        self.desk = self.home / "Documents"  # Where the file choosers start.
        self.desk.mkdir(parents=True)
        programs.mkdir()
        for program in Path("/usr/bin").iterdir():
            if not re.match("python|pypy|pip[0-9]*$|soffice", program.name):
                (programs / program.name).symlink_to(program)
        if office := shutil.which("soffice"):
            (programs / "soffice").touch(0o755)
            (programs / "soffice").write_text(WARY_OFFICE.format(office), encoding="utf-8")
        of_the_network = re.compile(r"(?i)HF_|SSL_|\w+_proxy$")
        self.environment = {name: value for name, value in os.environ.items() if of_the_network.match(name)} | {
            "HOME": str(self.home),
            "PATH": os.pathsep.join([str(self.home / ".local" / "bin"), str(programs)]),
            "LANG": "C.UTF-8",
            "HF_HOME": os.environ.get("HF_HOME", str(Path.home() / ".cache" / "huggingface")),
            "OMP_NUM_THREADS": os.environ.get("OMP_NUM_THREADS", "2"),
        }

    def start(self, *command, **options):
        return subprocess.Popen(command, cwd=self.desk, env=self.environment, encoding="utf-8", **options)

    def run(self, *command, code=0):
        """Gives all that it printed."""
        process = self.start(*command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        said = process.communicate()[0]
        assert process.returncode == code, f"{command} ended with {process.returncode}:\n{said}"
        assert not re.search("Traceback|Error|Warning|cannot be used", said), f"{command} said:\n{said}"
        return said

    def fieldmark(self, *arguments, code=0):
        return self.run("fieldmark", *arguments, code=code)

    def rows(self, name):
        with (self.desk / name).open(encoding="utf-8-sig", newline="") as file:
            return {row["file"]: row for row in csv.DictReader(file)}

    def values(self, project):
        self.fieldmark("export", project, "all.csv", "--all", "--confidence")
        return self.rows("all.csv")

    def key_in(self, project, fields, values):
        """Makes a project of the documents in the folder of its name, with these values confirmed."""
        (self.desk / "fields.toml").write_text(fields, encoding="utf-8")
        with (self.desk / "keyed.csv").open("w", encoding="cp1252", newline="") as file:
            csv.writer(file).writerows([values[0], *(row.values() for row in values)])
        self.fieldmark("new", project, "--fields", "fields.toml")
        self.fieldmark("add", project, Path(project).stem)
        self.fieldmark("import", project, "keyed.csv")

    @contextmanager
    def screen(self):
        command = "Xvfb", "-displayfd", "1", "-screen", "0", "1440x900x24"
        xvfb = self.start(*command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.environment["DISPLAY"] = f":{xvfb.stdout.readline().strip()}"
        try:
            yield
        except BaseException:
            self.photograph("failed")
            raise
        finally:
            xvfb.terminate()
            del self.environment["DISPLAY"]

    def photograph(self, name):
        PICTURES.mkdir(parents=True, exist_ok=True)
        ImageGrab.grab(xdisplay=self.environment["DISPLAY"]).save(PICTURES / f"{name}.png")

    def window(self, title):
        """Waits for it, and gives it the keyboard."""
        search = "xdotool", "search", "--onlyvisible", "--name", title  # It fails if a window closes meanwhile.
        quietly = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        window = wait_for(lambda: self.start(*search, **quietly).communicate()[0]).split()[0]
        self.run("xdotool", "windowfocus", "--sync", window)
        return window

    def press(self, key, typed=""):
        self.run("xdotool", "type", typed)
        self.run("xdotool", "key", key)


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "It did not happen."
        time.sleep(1)
    return outcome


def is_right(row, number):
    return invoice_values(number).items() <= row.items()


def install(computer, build):
    computer.run(build / "install.sh")
    assert not any(shutil.which(name, path=computer.environment["PATH"]) for name in ("python", "python3"))
    assert "PySide6" in (computer.home / ".local/lib/fieldmark/licences/LIBRARIES.txt").read_text(encoding="utf-8")


def run_the_demo_without_a_display(computer):
    assert "Northmoor" in computer.fieldmark("demo")


def open_the_demo(computer):
    with computer.screen():
        demo = computer.start("fieldmark", "demo")
        computer.window("Demo invoices")
        time.sleep(5)
        computer.photograph("demo")
        computer.press("ctrl+q")
        assert demo.wait(PATIENCE_SECONDS) == 0


def do_the_main_job(computer):
    pile = computer.desk / "invoices"
    files = [make_pdf(pile / f"café {number}.pdf", invoice_lines(number)) for number in range(FEWEST + 2)]
    pillow_heif.register_heif_opener()
    make_scan(pile / "photo.heic", invoice_lines(40))
    keyed = [{"file": file.name} | invoice_values(number) for number, file in enumerate(files[:-1])]
    computer.key_in("invoices.fieldmark", FIELDS, keyed)
    computer.fieldmark("extract", "invoices.fieldmark")
    values = computer.values("invoices.fieldmark")
    assert is_right(values["photo.heic"], 40) and is_right(values[files[-1].name], FEWEST + 1), values
    computer.fieldmark("export", "invoices.fieldmark", "keyed.xlsx")
    computer.fieldmark("import", "invoices.fieldmark", "keyed.xlsx")
    computer.fieldmark("labels", "invoices.fieldmark", "labels")
    assert len(list(computer.desk.glob("labels/*/*.jpg"))) == len(keyed)
    computer.fieldmark("new", "preset.fieldmark", "--preset", "invoice")
    (computer.desk / "fields.toml").write_text(FIELDS + CHECKSUM, encoding="utf-8")
    computer.fieldmark("new", "checksum.fieldmark", "--fields", "fields.toml")


def check_clauses(computer):
    computer.fieldmark("new", "contracts.fieldmark", "--no-fields")
    computer.fieldmark("add", "contracts.fieldmark", SAMPLES / "contracts" / "documents")
    computer.fieldmark("clauses", "contracts.fieldmark", "findings.csv", "--marked", "marked")
    assert computer.rows("findings.csv") and any(computer.desk.glob("marked/*.pdf"))


def read_a_word_file(computer):
    (computer.desk / "letter.rtf").write_bytes(rb"{\rtf1 Dear Portwick}")
    installed = bool(shutil.which("soffice"))
    said = computer.fieldmark("text", "letter.rtf", code=0 if installed else 1)
    assert ("Dear Portwick" if installed else "install LibreOffice") in said


def review_a_scan_in_the_window(computer):
    project, scan = "March 2027.fieldmark", make_scan(computer.desk / "scan.png", invoice_lines(1))
    (computer.desk / "fields.toml").write_text(FIELDS, encoding="utf-8")
    computer.fieldmark("new", project, "--fields", "fields.toml")
    with computer.screen():
        computer.start("gio", "open", project).wait()  # As a double click does.
        process = psutil.Process(int(computer.run("xdotool", "getwindowpid", computer.window("March 2027"))))
        computer.run("xdotool", "search", "--class", "^Fieldmark$")
        computer.press("ctrl+i")
        computer.window("^Add")
        computer.press("Return", scan.name)
        computer.window("March 2027")
        wait_for(lambda: computer.values(project).get(scan.name, {}).get("total") == invoice_values(1)["total"])
        time.sleep(3)  # Nothing outside the window tells when it has shown them.
        computer.photograph("predicted")
        computer.press("Return", "INV-1")
        time.sleep(1)
        computer.photograph("fixed")
        computer.press("ctrl+Return")
        wait_for(lambda: computer.values(project)[scan.name]["status"] == "confirmed")
        computer.press("ctrl+e")
        computer.window("^Export")
        time.sleep(3)
        computer.photograph("exporting")
        computer.press("Return")
        time.sleep(3)
        computer.window("^Export")
        computer.press("ctrl+a")
        computer.press("Return", "March.csv")
        wait_for((computer.desk / "March.csv").exists)
        assert (
            invoice_values(1) | {"file": scan.name, "invoice_number": "INV-1"} == computer.rows("March.csv")[scan.name]
        )
        check_what_is_loaded(process)
        computer.window("March 2027")
        computer.press("ctrl+q")
        assert not psutil.wait_procs([process, *process.children()], PATIENCE_SECONDS)[1]


def check_what_is_loaded(window):
    own, *workers = ([part.path for part in one.memory_maps()] for one in (window, *window.children()))
    assert not [path for path in own if re.search("torch|openvino|mupdf|scipy", path)]
    assert workers and any("fieldmark/_internal/PySide6" in path for path in own)
    assert not [
        path
        for paths in (own, *workers)
        for path in paths
        if path.startswith((sys.prefix, sys.base_prefix + "/lib/python"))
    ]


def train_a_tiny_model(computer):
    from tests.neural import tiny

    model = tiny.model(computer.desk / "tiny", words=re.findall("[A-Za-z]+", " ".join(invoice_lines(0))))
    computer.fieldmark("models", "invoices.fieldmark", "--layout", model)
    assert "with the new model" in computer.fieldmark("train", "invoices.fieldmark")
    computer.fieldmark("extract", "invoices.fieldmark")
    assert is_right(computer.values("invoices.fieldmark")["photo.heic"], 40)


def begin_to_train(computer, project):
    """As far as the first checkpoint."""
    with computer.start("fieldmark", "train", project, stderr=subprocess.PIPE) as training:
        checkpoints = f"{project}-models/*/*/checkpoint*"
        try:
            wait_for(lambda: training.poll() is not None or any(computer.desk.glob(checkpoints)))
        finally:
            training.kill()
        said = training.stderr.read()
    assert training.returncode < 0 or "with the new model" in said, said


def use_the_default_models(computer):
    from tests.prose.deeds import FILLER

    keyed = [{"file": f"{number}.pdf", "area": str(100 + number)} for number in range(FEWEST)]
    for row in keyed:
        make_pdf(computer.desk / "deeds" / row["file"], [*FILLER, f"The land measures {row['area']} acres."])
    computer.key_in("deeds.fieldmark", '[fields.area]\ntype = "number"', keyed)
    computer.fieldmark("models", "invoices.fieldmark", "--layout", "default")
    begin_to_train(computer, "invoices.fieldmark")
    begin_to_train(computer, "deeds.fieldmark")

    computer.fieldmark("new", "property.fieldmark", "--fields", SAMPLES / "property" / "fields.toml")
    computer.fieldmark("add", "property.fieldmark", min((SAMPLES / "property" / "documents").iterdir()))
    computer.fieldmark("extract", "property.fieldmark")
    unaided = computer.values("property.fieldmark")
    computer.fieldmark("models", "property.fieldmark")
    computer.fieldmark("extract", "property.fieldmark")
    assert computer.values("property.fieldmark") != unaided, "The question model gave no answer."


def refuse_a_cluster(computer):
    assert "desktop build" in computer.fieldmark("extract", "invoices.fieldmark", "--cluster", "127.0.0.1:0", code=2)


def remove(computer):
    computer.run(computer.home / ".local/lib/fieldmark/install.sh", "--remove")
    assert not shutil.which("fieldmark", path=computer.environment["PATH"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", nargs="?", type=Path, default=ROOT / "dist" / "Fieldmark")
    parser.add_argument("--default-models", action="store_true", help="also try those, which are 1 GB to download")
    options = parser.parse_args()
    steps = [
        run_the_demo_without_a_display,
        open_the_demo,
        do_the_main_job,
        check_clauses,
        read_a_word_file,
        review_a_scan_in_the_window,
        train_a_tiny_model,
        *[use_the_default_models] * options.default_models,
        refuse_a_cluster,
        remove,
    ]
    with tempfile.TemporaryDirectory() as folder:
        computer = Computer(Path(folder))
        install(computer, options.build.resolve())
        for step in steps:
            print(step.__name__.replace("_", " "), end="... ", flush=True)
            start = time.monotonic()
            step(computer)
            print(f"done in {time.monotonic() - start:.0f} s")
    print(f"All went well. Pictures of the window are in {PICTURES}.")


if __name__ == "__main__":
    main()
