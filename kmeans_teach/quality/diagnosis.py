"""Why a run went wrong: the student's code, bad luck, or data that k-means does not suit."""

from dataclasses import replace

from .. import steps
from ..arguments import generator
from ..exercises.checker import check
from ..lloyd import kmeans
from ..run import Run, checked_run
from ..starts import STARTS, GivenStart
from ..steps import RandomState
from .findings import Finding, Findings
from .troubles import Examination


def diagnose(run: Run, random_state: RandomState = None) -> Findings:
    """Look for what spoiled a run. A cause comes before its symptoms; a healthy run has none."""
    wrong_steps = _wrong_steps(checked_run(run))
    if wrong_steps:
        return Findings(wrong_steps)
    if run.data.in_memory is not run.data:
        return _diagnose_sample(run, random_state)
    examined = Examination(run, generator(random_state))
    stop, cause = examined.stopped_early(), examined.trouble_with_data()
    # A run that had plenty of rounds and still wanders is a symptom of its data.
    found = [cause, stop] if run.n_iter >= 100 else [stop, cause]
    return Findings(
        finding for finding in [*found, None if stop else examined.bad_start()] if finding
    )


def _diagnose_sample(run: Run, random_state: RandomState) -> Findings:
    """Judge a run on Dask data by how its centroids do on the sample."""
    k = len(run.centroids)
    sampled = kmeans(run.data.start_points(k), k, 1, init=run.centroids)
    sampled = replace(sampled, converged=run.converged, n_iter=run.n_iter, max_iter=run.max_iter)
    return Findings(
        Finding(
            one.kind,
            f"{one.evidence} These figures are for a sample of {len(sampled.points):,} points.",
            one.remedy.replace("run.points", "run.data.in_memory.points"),
        )
        for one in diagnose(sampled, random_state)
    )


def _wrong_steps(run: Run) -> list[Finding]:
    findings = []
    for name, function in run.steps._asdict().items():
        if function in (getattr(steps, name), *STARTS.values()) or isinstance(function, GivenStart):
            continue
        feedback = check(function, name)
        # A start need not be a fair draw to be a fine start; only a known slip counts against it.
        if not feedback and (name != "init" or feedback.mistake):
            evidence = f"Your {name} is wrong.\n{feedback!r}"
            findings.append(Finding("your_code", evidence, f'kt.check(run.steps.{name}, "{name}")'))
    if run.fault and not findings:
        findings.append(Finding("your_code", run.fault, "kt.explore(run)"))
    return findings
