"""Builds a file of kernels for the reference and for each target, and compares what they write."""

import os
import re
import signal
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
TEST_DEVICES = ("pocl3", "pocl7", "intel", "oclgrind")
BUILD_SECONDS = 600
REJECTED_BUILD = r"of kernel(\d+): (CL_BUILD_PROGRAM_FAILURE(?:\n.*){0,4})"
ROUTINE_LOG = re.compile(r"^cuport: (device|built|loaded|launch|passing over) .*\n", re.MULTILINE)
# Undefined behaviour in a kernel stops the reference.
HOST_FLAGS = (
    *("-std=c++17", "-ffp-contract=off", "-fsanitize-undefined-trap-on-error", "-x", "c++"),
    "-fsanitize=signed-integer-overflow,shift,integer-divide-by-zero,bounds,float-cast-overflow",
)


class BuildError(Exception):
    pass


class InvalidKernelError(Exception):
    """The reference does not give one defined result."""


@dataclass(frozen=True)
class Target:
    """nvcc, or one form of cuport's on one device."""

    device: str
    form: str

    def __str__(self) -> str:
        return f"{self.device}:{self.form}" if self.form else self.device

    @property
    def running_form(self) -> str:
        """`kept` is the thread form as cuport-translate prints it."""
        return "thread" if self.form == "kept" else self.form

    def compiler(self, cuport: Path) -> list[str | Path]:
        if self == NVCC:
            return ["nvcc", "-arch=native"]
        return [cuport, "--kept-source"] if self.form == "kept" else [cuport]

    def command(self, program: Path) -> list[str | Path]:
        prefix: list[str | Path] = ["env"]
        if self.device in TEST_DEVICES:
            prefix = [HERE.parent / "with-device", self.device, "env"]
        elif self != NVCC:
            prefix.append(f"CUPORT_DEVICE={self.device}")
        # No kernel comes twice, so it would only fill the user's caches.
        caches = ["CUPORT_CACHE_MB=0", f"POCL_CACHE_DIR={program.parent}", "CUDA_CACHE_DISABLE=1"]
        return [
            *prefix,
            *caches,
            "CUPORT_LOG=1",
            f"CUPORT_FORM={self.running_form or 'auto'}",
            program,
        ]


NVCC = Target("nvcc", "")


@dataclass(frozen=True)
class Outcome:
    kind: str  # right, wrong, crashed, unbuilt, or rejected by the OpenCL driver
    detail: str = ""
    form: str = ""  # The one that ran, which need not be the one asked for.

    @property
    def is_failure(self) -> bool:
        return self.kind != "right"


@dataclass(frozen=True)
class Written:
    words: list[str]
    form: str


def build(compiler: Sequence[str | Path], source: Path, program: Path) -> Path:
    command: list[str | Path] = [*compiler, "-w", f"-I{HERE}", source, "-o", program]
    try:
        result = subprocess.run(command, capture_output=True, text=True, timeout=BUILD_SECONDS)
    except subprocess.TimeoutExpired:
        raise BuildError(f"{compiler[0]} did not finish") from None
    if result.returncode != 0:
        raise BuildError(result.stderr.strip() or f"{compiler[0]}: status {result.returncode}")
    return program


def run(command: Sequence[str | Path], seeds: list[int]) -> dict[int, Written | Outcome]:
    """A kernel that ends the program costs the later ones nothing."""
    results: dict[int, Written | Outcome] = {}
    while remaining := [seed for seed in seeds if seed not in results]:
        ran = subprocess.run(
            [*command, *map(str, remaining)], capture_output=True, text=True, errors="replace"
        )
        forms = dict(re.findall(r"launch kernel(\d+) .* as '(\w+)", ran.stderr))
        for seed, words in re.findall(r"^(\d+)(.*) end$", ran.stdout, re.MULTILINE):
            results[int(seed)] = Written(words.split(), forms.get(seed, ""))
        # The runtime falls back to another variant, which would hide the fault.
        for seed, log in re.findall(REJECTED_BUILD, ran.stderr):
            results[int(seed)] = Outcome("rejected", log)
        if stopped := [seed for seed in remaining if seed not in results]:
            message = ROUTINE_LOG.sub("", ran.stderr).strip()
            if ran.returncode < 0:
                message = f"{signal.strsignal(-ran.returncode)}\n{message}"
            results[stopped[0]] = Outcome("crashed", message, forms.get(str(stopped[0]), ""))
    return results


def judge(expected: Written, actual: Written | Outcome) -> Outcome:
    if isinstance(actual, Outcome):
        return actual
    if actual.words == expected.words:
        return Outcome("right", form=actual.form)
    wanted, got = (dict(word.split("=") for word in it.words) for it in (expected, actual))
    places = [place for place in wanted | got if wanted.get(place) != got.get(place)]
    first = places[0]
    values = f"0x{got.get(first, 0)}, not 0x{wanted.get(first, 0)}"
    return Outcome("wrong", f"{len(places)} words differ; {first} is {values}", actual.form)


def reference_results(source: Path, seeds: list[int]) -> Mapping[int, Written]:
    try:
        program = build([os.environ.get("CXX", "c++"), *HOST_FLAGS], source, source.with_suffix(""))
    except BuildError as error:
        raise InvalidKernelError(f"the reference does not build: {error}") from None
    forward, backward = run([program], seeds), run(["env", "REVERSED=1", program], seeds)
    results = {}
    for seed, words in forward.items():
        if isinstance(words, Outcome):
            raise InvalidKernelError(f"kernel {seed} stops the reference: {words.detail}")
        if words != backward[seed]:
            raise InvalidKernelError(f"kernel {seed} has a race")
        results[seed] = words
    return results


def compare(code: str, targets: list[Target], compiler: Path) -> dict[tuple[int, Target], Outcome]:
    seeds = [int(seed) for seed in re.findall(r"^LAUNCH\((\d+),", code, re.MULTILINE)]
    if not seeds:
        raise InvalidKernelError("the file has no LAUNCH line")
    outcomes: dict[tuple[int, Target], Outcome] = {}
    with tempfile.TemporaryDirectory(prefix="random-kernels-") as folder:
        source = Path(folder, "kernels.cu")
        source.write_text(code, encoding="utf-8")
        expected = reference_results(source, seeds)
        for target in targets:
            command = target.compiler(compiler)
            program = Path(folder, "built" + "".join(map(str, command[1:])))
            try:
                if not program.exists():
                    build(command, source, program)
            except BuildError as error:
                outcomes |= {(seed, target): Outcome("unbuilt", str(error)) for seed in seeds}
                continue
            for seed, actual in run(target.command(program), seeds).items():
                outcomes[seed, target] = judge(expected[seed], actual)
    return outcomes
