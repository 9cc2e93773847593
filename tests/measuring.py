"""Time some calls side by side, and print a row of the table of `make bench`."""

from time import perf_counter

import numpy as np


def seconds(*calls, repeats=7):
    """Each call's least time. They take turns, so that a busy spell slows them alike."""
    times = np.empty((repeats, len(calls)))
    for repeat, i in np.ndindex(times.shape):
        start = perf_counter()
        calls[i]()
        times[repeat, i] = perf_counter() - start
    return times.min(axis=0)


def note(work, measured):
    """A row with no target."""
    print(f"| {work} | {measured} | | |", flush=True)


def report(work, value, unit, least=0, most=np.inf):
    target = f"≥\N{NO-BREAK SPACE}{least}" if least else f"≤\N{NO-BREAK SPACE}{most}"
    verdict = "met" if least <= value <= most else "**missed**"
    print(f"| {work} | {value:.3g} {unit} | {target} | {verdict} |", flush=True)
