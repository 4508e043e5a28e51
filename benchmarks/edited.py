"""Builds an AVX2 kernel from an edited copy of its source, so that no search carries switches."""

import shutil
import subprocess
import sys
import sysconfig
from importlib import import_module
from pathlib import Path

SOURCE = Path(__file__).parents[1] / "src"
FLAGS = (
    "-O3 -std=c++17 -DNDEBUG -shared -fPIC -fvisibility=hidden "
    "-mcx16 -mavx2 -mbmi -mbmi2 -mlzcnt -mpopcnt -mtune=icelake-server"
)


def build(kernel: str, folder: Path, name: str, old: str, new: str, defines: str = ""):
    """The module of the kernel in `native/{kernel}`, with the text `old` replaced."""
    shutil.copytree(SOURCE / "inarow/native" / kernel, folder / name, ignore=shutil.ignore_patterns("*.so"))
    files = [path for path in (folder / name).rglob("*.pxi") if old in path.read_text()]
    assert files, f"the source no longer has {old!r}"
    files[0].write_text(files[0].read_text().replace(old, new))
    stub = folder / name / f"{name}_kernel.pyx"
    stub.write_text('include "kernel.pxi"\n')
    directives = "cdivision=True,boundscheck=False,wraparound=False,auto_pickle=False"
    subprocess.run(["cython", "--cplus", "-3", "-X", directives, "-I", SOURCE, stub], check=True)
    includes = [f"-I{SOURCE / 'inarow/native'}", f"-I{sysconfig.get_paths()['include']}"]
    files = [stub.with_suffix(".cpp"), "-o", stub.with_suffix(".so")]
    subprocess.run(["g++", *FLAGS.split(), *defines.split(), *includes, *files], check=True)
    sys.path.insert(0, str(folder))
    return import_module(f"{name}.{stub.stem}")
