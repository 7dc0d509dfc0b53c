"""Settings for `build/bin/cuport-lit PATH...`; docs/testing.md lists the substitutions."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path
from typing import Any

import lit.formats

# lit puts both in scope before it runs this file.
config: Any = globals()["config"]
lit_config: Any = globals()["lit_config"]

source = Path(__file__).resolve().parent.parent
build = Path(lit_config.params["build"])
toolkit = build / "lib" / "cuport"

config.name = "cuport"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".cu", ".ll", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(source / "lit-tests")
config.test_exec_root = str(build / "lit-tests")

for variable in ("HOME", "XDG_CACHE_HOME", "DEVICES"):
    if variable in os.environ:
        config.environment[variable] = os.environ[variable]
cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
path = os.pathsep.join(
    [
        str(build / "bin"),
        str(source / "tools"),
        lit_config.params["llvm"],
        os.environ["PATH"],
        str(cache / "cuport" / "conda" / "spirv" / "bin"),
    ]
)
config.environment["PATH"] = path

devices = subprocess.run(
    [source / "tools" / "with-device", "--list"], check=True, text=True, stdout=subprocess.PIPE
).stdout.split()
config.available_features.update(devices)
config.available_features.update(
    program
    for program in ("chromium", "llvm-spirv-19", "mpirun", "nvcc")
    if shutil.which(program, path=path)
)
config.available_features.update(
    library
    for library in ("cublas", "cufft")
    if (build / "lib" / "cuport" / "lib64" / f"lib{library}.so").exists()
)
if (cache / "cuport" / "conda" / "cccl" / "include" / "cuda").exists():
    config.available_features.add("libcudacxx")
# Building a second checkout is quick only if this one filled ccache.
settings = (build / "CMakeCache.txt").read_text(encoding="utf-8")
if (source / ".git").exists() and "CCACHE_BASEDIR" in settings:
    config.available_features.add("cached-checkout")

# `%source` has to come before lit's own `%s`, which these all do.
config.substitutions += [
    ("%each-device", "with-device --each"),
    ("%source", shlex.quote(str(source))),
    ("%build", shlex.quote(str(build))),
    ("%toolkit", shlex.quote(str(toolkit))),
]
