#!/usr/bin/env python3
"""Runs random kernels through cuport, and compares their results with an independent reference."""

import argparse
import os
import shutil
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from compare import HERE, NVCC, InvalidKernelError, Outcome, Target, compare
from kernel import generate, source_of
from regular import generate_regular
from shrink import shrink
from statements import FEATURES
from tree import Node

BUILD = HERE.parent.parent / "build"
MESSAGE_LINES = 6

Outcomes = dict[tuple[int, Target], Outcome]


def parse_target(spelling: str) -> Target:
    device, _, form = spelling.partition(":")
    if (
        not device
        or form not in ("", "thread", "block", "kept")
        or (device == NVCC.device and form)
    ):
        raise argparse.ArgumentTypeError(
            "expected DEVICE, DEVICE:thread, DEVICE:block, DEVICE:kept or nvcc"
        )
    return Target(device, form)


def positive(spelling: str) -> int:
    if int(spelling) < 1:
        raise argparse.ArgumentTypeError("expected a number above zero")
    return int(spelling)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("targets", nargs="+", type=parse_target, help="DEVICE[:thread|:block|:kept], or nvcc")
    add("--seed", type=positive, default=1, help="the first kernel's seed")
    add("--count", type=positive, default=20, help="the number of kernels")
    add("--without", choices=FEATURES, action="append", default=[], help="a feature to leave out")
    add("--regular", action="store_true", help="loops and tiles of the kind that get optimized")
    add("--file", type=Path, help="run this saved file instead")
    add("--shrink", action="store_true", help="make the smallest failing kernel smaller")
    add("--seconds", type=positive, help="start no more batches, or shrinking steps, after this")
    add("--batch", type=positive, default=20, help="kernels to a compile")
    add("-j", "--jobs", type=positive, default=1, help="batches at a time")
    add("--compiler", default=shutil.which("cuport-cc") or BUILD / "bin" / "cuport-cc")
    add("--out", type=Path, default=BUILD / "random-kernels", help="folder for failing kernels")
    options = parser.parse_args()
    options.without = frozenset(options.without)
    options.deadline = time.monotonic() + (options.seconds or float("inf"))
    return options


def make_kernel(seed: int, options: argparse.Namespace) -> Node:
    return generate_regular(seed) if options.regular else generate(seed, options.without)


def save(path: Path, code: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    partial.write_text(code, encoding="utf-8")
    os.replace(partial, path)


def report(outcomes: Outcomes) -> None:
    for (seed, target), outcome in outcomes.items():
        if outcome.is_failure:
            detail = "\n    ".join(outcome.detail.splitlines()[:MESSAGE_LINES])
            print(f"kernel {seed} on {target}: {outcome.kind}: {detail}", flush=True)


def run_batch(seeds: range, options: argparse.Namespace) -> Outcomes:
    if time.monotonic() > options.deadline:
        return {}
    kernels = {seed: make_kernel(seed, options) for seed in seeds}
    outcomes = compare(source_of(list(kernels.values())), options.targets, options.compiler)
    if len(seeds) > 1 and any(outcome.kind == "unbuilt" for outcome in outcomes.values()):
        half = len(seeds) // 2
        return run_batch(seeds[:half], options) | run_batch(seeds[half:], options)
    for (seed, _), outcome in outcomes.items():
        if outcome.is_failure:
            save(options.out / f"{seed}.cu", source_of([kernels[seed]]))
    report(outcomes)
    return outcomes


def shrink_smallest(failures: Outcomes, options: argparse.Namespace) -> None:
    seed, target = min(failures, key=lambda key: len(str(make_kernel(key[0], options))))
    kernel = make_kernel(seed, options)
    path = options.out / f"{seed}-small.cu"
    print(f"Shrinking kernel {seed} on {target} into {path}", flush=True)

    def still_fails() -> bool:
        try:
            outcome = compare(source_of([kernel]), [target], options.compiler)[seed, target]
        except InvalidKernelError:
            return False
        return outcome.kind == failures[seed, target].kind

    for _ in shrink(kernel, still_fails):
        save(path, source_of([kernel]))
        if time.monotonic() > options.deadline:
            break


def run(options: argparse.Namespace) -> bool:
    outcomes: Outcomes = {}
    if options.file:
        code = options.file.read_text(encoding="utf-8-sig", errors="replace")
        outcomes = compare(code, options.targets, options.compiler)
        report(outcomes)
    else:
        seeds = range(options.seed, options.seed + options.count)
        batches = [seeds[i : i + options.batch] for i in range(0, len(seeds), options.batch)]
        with ThreadPoolExecutor(options.jobs) as pool:
            for finished in pool.map(lambda batch: run_batch(batch, options), batches):
                outcomes |= finished

    for target in options.targets:
        kinds = Counter(outcome.kind for key, outcome in outcomes.items() if key[1] == target)
        others = "".join(f", {kinds[kind]} {kind}" for kind in sorted(kinds) if kind != "right")
        forms = Counter(outcome.form for key, outcome in outcomes.items() if key[1] == target)
        for form in sorted(forms.keys() - {"", target.running_form}):
            others += f"; {forms[form]} ran in the {form} form"
        print(f"{target}: {kinds['right']} of {kinds.total()} right{others}")
    failures = {key: outcome for key, outcome in outcomes.items() if outcome.is_failure}
    if failures and not options.file:
        print(f"The failing kernels are in {options.out}")
        if options.shrink:
            shrink_smallest(failures, options)
    return not failures


def main() -> int:
    try:
        return 0 if run(parse_options()) else 1
    except (InvalidKernelError, OSError) as error:
        print(f"random-kernels: {error}", file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
