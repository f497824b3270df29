"""PyInstaller's recipe, for Linux, Windows and macOS. build.py runs it where the wheel is installed."""

import re
import shutil
import sys
from importlib.metadata import distribution, version
from pathlib import Path

from PIL import Image
from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.config import CONF
from PyInstaller.utils.hooks import collect_data_files, collect_dynamic_libs, collect_submodules, copy_metadata
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from fieldmark.resources import ICON

HERE, WORK = Path(CONF["specpath"]), Path(CONF["workpath"])
sys.path.append(str(HERE))

from notices import write_notices  # noqa: E402

UNUSED_MODULES = [
    *("onnxruntime", "pymupdf.layout", "pymupdf4llm"),  # PyMuPDF's layout analysis.
    *("openvino.tools", "openvino.torch", "openvino_telemetry"),  # Converting models, and reporting on it.
    *("hf_xet", "pip", "setuptools", "readline", "tkinter", "PySide6.QtNetwork"),
    "__main__",  # PyInstaller would add it, and then take its analysis for outdated on every run.
]
UNUSED_FILES = re.compile(
    r"""pymupdf/(layout|mupdf-devel)/ | (.*/)?(_tgif|_features)\.
    | torch/(include|test|share)/ | torch/bin/(?!torch_shm_manager) | torch/lib/.*(_test|_with_compiler|_custom_ops)\.
    | (.*/)?(lib)?openvino_(c|intel_npu_plugin|(gguf|jax|paddle|pytorch|tensorflow|tensorflow_lite)_frontend)\.
    | openvino/frontend/(jax|paddle|pytorch|tensorflow)/ | cv2/data/.*\.xml | .*\.(pyi|pyc)$
    # Qt's parts for embedded screens, the network, QML and kinds of picture that the window is never given.
    | (.*/)?(lib)?Qt6?(EglFS|EglFs|Network|Pdf|Qml|Quick|VirtualKeyboard)
    | PySide6/.*plugins/(egldeviceintegrations|generic|networkinformation|tls)/
    | PySide6/.*plugins/.*/(lib)?q(eglfs|linuxfb|minimalegl|vkkhrdisplay|vnc|tvirtualkeyboardplugin)\.
    | PySide6/.*plugins/imageformats/(lib)?q(pdf|tga|tiff|wbmp|webp)\.
    | PySide6/.*translations/(?!qtbase_)""",
    re.VERBOSE,
)
# Of Linux's own libraries, only Python's and those that some desktops lack. A copy of any other would clash with the
# fonts, themes and graphics drivers of a newer system.
SYSTEM_LIBRARIES = re.compile(
    r"""lib(python[\d.]+ | bz2 | crypto | ffi | mpdec | sqlite3 | ssl
    | xcb-(cursor|icccm|image|keysyms|render-util|shape|util))\.so""",
    re.VERBOSE,
)
PROJECT_TYPE = "org.fieldmark.project"
MAC_PROPERTIES = {
    "NSHighResolutionCapable": True,
    "CFBundleDocumentTypes": [
        {
            "CFBundleTypeName": "Fieldmark project",
            "CFBundleTypeRole": "Editor",
            "CFBundleTypeIconFile": "fieldmark.icns",
            "LSHandlerRank": "Owner",
            "LSItemContentTypes": [PROJECT_TYPE],
        }
    ],
    "UTExportedTypeDeclarations": [
        {
            "UTTypeIdentifier": PROJECT_TYPE,
            "UTTypeDescription": "Fieldmark project",
            "UTTypeConformsTo": ["public.data", "public.database"],
            "UTTypeTagSpecification": {"public.filename-extension": ["fieldmark"]},
        }
    ],
}


def draw_icons():
    drawing = QImageReader(str(ICON))
    drawing.setScaledSize(QSize(1024, 1024))
    drawing.read().save(str(WORK / "fieldmark.png"))
    for suffix in ("ico", "icns"):
        Image.open(WORK / "fieldmark.png").save(WORK / f"fieldmark.{suffix}")


def ocr_models():
    """RapidOCR is never imported. Its __init__.py only lets the folder be found."""
    rapidocr = distribution("rapidocr")
    files = [file for file in rapidocr.files if file.suffix == ".onnx" or file.as_posix() == "rapidocr/__init__.py"]
    return [(str(rapidocr.locate_file(file)), str(file.parent)) for file in files]


def is_needed(name, source, kind):
    # A link's source is its target's name in the build, which for a library of the system has no folder.
    of_the_system = not Path(source).is_relative_to(sys.prefix) if kind == "BINARY" else "/" not in source
    if sys.platform == "linux" and of_the_system:
        return bool(SYSTEM_LIBRARIES.match(name))
    return not UNUSED_FILES.match(Path(name).as_posix())


def program(name, console):
    icon = {"win32": WORK / "fieldmark.ico", "darwin": WORK / "fieldmark.icns"}.get(sys.platform)
    return EXE(archive, scripts, exclude_binaries=True, name=name, console=console, icon=icon and str(icon))


draw_icons()
found = Analysis(
    [str(HERE / "launch.py")],
    # Engines and checksums are imported by their names.
    hiddenimports=[*collect_submodules("fieldmark"), *collect_submodules("stdnum")],
    binaries=collect_dynamic_libs("openvino", search_patterns=["*.so", "*.so.*", "*.dll", "*.dylib"]),
    datas=[
        *copy_metadata("fieldmark"),
        *collect_data_files("fieldmark"),
        *collect_data_files("kernels"),  # Transformers imports it.
        *collect_data_files("unicode_rbnf"),
        *collect_data_files("openvino", includes=["libs/cache.json"]),
        *ocr_models(),
    ],
    excludes=UNUSED_MODULES,
    module_collection_mode={"fieldmark": "pyz+py"},  # The licence gives everyone who gets the program its source.
)
scripts = found.scripts
if sys.platform == "linux":
    # That hook would load Qt into every command and worker. PySide's wheel finds its plugins without it.
    scripts = [script for script in scripts if script[0] != "pyi_rth_pyside6"]
files = [entry for entry in found.binaries + found.datas if is_needed(*entry)]
archive = PYZ(found.pure)

# Only Windows tells programs for the console from those for a window. The second is named as Python's is.
programs = [program("fieldmark", console=sys.platform != "darwin")]
if sys.platform == "win32":
    programs.append(program("fieldmarkw", console=False))

*hooks, launcher = scripts
notices = write_notices(WORK / "licences", [*found.pure, *hooks, *files])
if sys.platform == "darwin":
    inside = [(str(file.relative_to(WORK)), str(file), "DATA") for file in notices.rglob("*") if file.is_file()]
    BUNDLE(
        COLLECT(*programs, files, inside, name="Fieldmark"),
        name="Fieldmark.app",
        icon=str(WORK / "fieldmark.icns"),
        bundle_identifier="org.fieldmark.Fieldmark",
        version=version("fieldmark"),
        info_plist=MAC_PROPERTIES,
    )
else:
    built = Path(COLLECT(*programs, files, name="Fieldmark").name)
    shutil.copytree(notices, built / "licences")
    if sys.platform == "linux":
        shutil.copytree(HERE / "linux", built / "desktop")
        (built / "desktop" / "install.sh").rename(built / "install.sh")
        shutil.copy(ICON, built / "desktop")
        shutil.copy(WORK / "fieldmark.png", built / "desktop")
