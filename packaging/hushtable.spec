# PyInstaller's recipe. Run `start.py --bundle`, which builds llama.cpp and the icon first.
import os
import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

from hushtable.diagnostics.report import LIBRARIES

HERE = Path(SPECPATH)
WORK = HERE.parent / "build" / "bundle"
OURS = ("hushtable", "hushtable_models", "hushtable_kernel", "hushtable_methods")
# Found by name at run time, or imported only by compiled modules or by the code that a model writes.
NAMED = (*OURS, "sqlglot.dialects", "sqlglot.generators", "sqlglot.parsers", "chardet", "scipy.stats", "sklearn",
         "statsmodels.tsa.statespace")
UNUSED = ("debugpy", "jedi", "tkinter", "readline", "mypy", "pytest", "hypothesis", "setuptools",
          "hf_xet", "pyarrow.flight", "pyarrow._flight", "pyarrow.substrait", "pyarrow._substrait",
          "PySide6.QtQml", "PySide6.QtQuick", "PySide6.QtSql", "PySide6.QtTest", "PySide6.QtNetwork")
# A graphics driver needs the system's own, which may be newer. The native llama.cpp gives way too.
LEFT_OUT = ("libstdc++.so", "libgcc_s.so", "libvulkan", "libarrow_flight", "libarrow_python_flight",
            "libggml", "libllama", "libmtmd", "ggml", "llama", "libqgtk3", "libQt6Qml", "libQt6Quick")

modules = [m for name in NAMED for m in collect_submodules(name, lambda m: ".tests" not in m)]
app = Analysis(
    [str(HERE / "bundled_app.py")],
    pathex=[str(HERE.parent / name) for name in ("desktop_app", "models", "kernel")],
    hiddenimports=[*modules, "hushtable_kernel.inside.__main__", "psycopg", "psycopg_binary",
                   "jupyter_client.provisioning", "ipykernel.debugger", "llguidance", "llguidance.llamacpp",
                   "llguidance.numpy", "socksio"],
    datas=[
        *(file for name in (*OURS, "chardet", "docx", "pptx") for file in collect_data_files(name)),
        *(file for name in ("hushtable", "jupyter_client", *LIBRARIES) for file in copy_metadata(name)),
    ],
    excludes=UNUSED,
    # An exported notebook carries the source of the methods that it uses. Word's and PowerPoint's
    # templates are found by a path through their modules' folders, which must then exist.
    module_collection_mode=dict.fromkeys(("hushtable_methods", "docx", "pptx"), "pyz+py"),
)
binaries = [b for b in app.binaries if not Path(b[0]).name.startswith(LEFT_OUT)]
binaries += [(f"llama_cpp/lib/{file.name}", str(file), "BINARY") for file in (WORK / "llama").iterdir()]
# An installation's own record holds the path that it was made from.
datas = [d for d in app.datas if not Path(d[0]).name.startswith((*LEFT_OUT, "direct_url.json", "RECORD"))]
(WORK / "binaries.txt").write_text("\n".join(source for _, source, _ in binaries))

icon = str(WORK / ("icon.icns" if sys.platform == "darwin" else "icon.ico"))
archive = PYZ(app.pure)


def program(name, console):
    return EXE(archive, app.scripts, exclude_binaries=True, name=name, console=console, icon=icon,
               argv_emulation=False, upx=False)


programs = [program("hushtable", console=sys.platform == "linux")]
if sys.platform == "win32":  # A program there has either a console or none.
    programs.append(program("hushtable-cli", console=True))
folder = COLLECT(*programs, binaries, datas, name="hushtable", upx=False)
if sys.platform == "darwin":
    kinds = ["csv", "tsv", "xlsx", "xlsm", "xlsb", "xls", "ods", "parquet", "hushtable"]
    BUNDLE(folder, name="Hushtable.app", icon=icon, bundle_identifier="app.hushtable",
           version=version("hushtable"), info_plist={
               "LSMinimumSystemVersion": os.environ["MACOSX_DEPLOYMENT_TARGET"], "CFBundleDocumentTypes": [
               {"CFBundleTypeExtensions": kinds, "CFBundleTypeRole": "Viewer", "LSHandlerRank": "Alternate"}]})
