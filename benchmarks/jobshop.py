"""Measure the scheduler's gaps to the best-known makespans, on one core.

    python benchmarks/jobshop.py brandimarte --seconds 3 --runs 3
    python benchmarks/jobshop.py dauzere barnes --seconds 3 --runs 1 --cp-sat
    python benchmarks/jobshop.py large --seconds 10

`large` is a generated instance of 5,000 operations, for which time and memory are measured instead.
"""

import argparse
import resource
import sys
import time
from statistics import fmean

from rlde import jobshop
from rlde.jobshop import exact, rules, sets
from rlde.jobshop.generator import generate

TARGETS = {3: 0.5, 30: 0.2}  # by seconds a run: the greatest mean gap on Brandimarte's set, in percent


def ours(instance: jobshop.Instance, seconds: float, seed: int) -> jobshop.Schedule:
    best = jobshop.schedule(instance, seconds, seed)
    if best.stopped == "interrupted":
        raise KeyboardInterrupt
    return best


def cp_sat(instance: jobshop.Instance, seconds: float, seed: int) -> jobshop.Schedule | None:
    return exact.cp_sat(instance, seconds, seed).schedule


def mean_gap(collection: str, solver, seconds: float, runs: int) -> float:
    gaps, missing = [], 0
    print(f"\n| {collection} | Best known | {solver.__name__}, {seconds:g} s a run |\n|---|---|---|")
    for number in range(1, len(sets.names(collection)) + 1):
        instance, best = sets.load(collection, number), sets.best_known(collection, number)
        makespans = [found.makespan for seed in range(1, runs + 1) if (found := solver(instance, seconds, seed))]
        gaps += [100 * (makespan / best - 1) for makespan in makespans]
        missing += runs - len(makespans)
        print(f"| {instance.name} | {best} | {', '.join(map(str, makespans)) or 'none'} |", flush=True)
    gap = fmean(gaps or [float("nan")])
    print(f"\nMean gap {gap:.2f}% over {len(gaps)} runs; {missing} more found no schedule.")
    return gap


def large_is_within_limits(seconds: float) -> bool:
    jobs = [job[:50] for job in generate("large", 100, 40, 70, 5, 99).jobs]
    instance = jobshop.Instance("large", jobs)
    ours(sets.load("generated", 1), 0.1, 1)  # so that compiling is not timed
    began = time.perf_counter()
    best = ours(instance, seconds, 1)
    took = time.perf_counter() - began
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    print(f"{len(instance.operations):,} operations: {took:.2f} s of {seconds:g}, {megabytes:.0f} MB at most.")
    print(f"Makespan {best.makespan}, lower bound {best.lower_bound}, SPT {rules.spt(instance).makespan}.")
    return took < seconds + 0.5 and megabytes < 500


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", nargs="+", choices=["brandimarte", "dauzere", "barnes", "large"])
    parser.add_argument("--seconds", type=float, default=3)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--cp-sat", action="store_true", help="also run CP-SAT, with the same time")
    options, failed = parser.parse_args(), False
    for collection in options.sets:
        if collection == "large":
            failed |= not large_is_within_limits(options.seconds)
            continue
        gap = mean_gap(collection, ours, options.seconds, options.runs)
        failed |= collection == "brandimarte" and gap > TARGETS.get(options.seconds, gap)
        if options.cp_sat:
            mean_gap(collection, cp_sat, options.seconds, options.runs)
    return failed


if __name__ == "__main__":
    sys.exit(main())
