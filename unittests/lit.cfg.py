"""Lets lit run the GoogleTest programs, so that one run counts every test."""

import os
from pathlib import Path
from typing import Any

import lit.formats

# lit puts both in scope before it runs this file.
config: Any = globals()["config"]
lit_config: Any = globals()["lit_config"]

config.name = "cuport-unit"
config.test_format = lit.formats.GoogleTest(".", "-tests")
config.test_source_root = config.test_exec_root = str(
    Path(lit_config.params["build"]) / "unittests"
)
for variable in ("HOME", "XDG_CACHE_HOME"):
    if variable in os.environ:
        config.environment[variable] = os.environ[variable]
