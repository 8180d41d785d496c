"""kt.check: run a student's function on many cases, and explain the first thing that is wrong."""

import re
from copy import copy
from functools import partial
from itertools import islice

from ..supplied import StepFunction, UnusableResult, own_lines
from .evidence import Evidence, Mistake
from .exercise import Attempt, Exercise, Failure
from .feedback import Checklist, Counterexample, Feedback
from .four_steps import STEPS
from .mistakes import CATALOGUE
from .nudges import find_nudge
from .short_exercises import SHORT_EXERCISES
from .trial import MOST_PRINTED, PATIENCE_SECONDS, Arguments, Endless, Trial, borrowed_globals
from .trial import attempt as attempt_function

EXERCISES = STEPS | SHORT_EXERCISES
MOST_SHRINKS, MOST_CANDIDATES = 60, 150


def check(function: StepFunction, step: str | None = None) -> Feedback:
    """Test your init, assign, move or converged, and say what is wrong with it, if anything.

    The step is read from the function's name, unless you give it. The result is true when the
    function passed, so `assert check(assign)` is a test.
    """
    if not callable(function):
        raise TypeError("check needs a function. Pass its name without brackets: check(assign)")
    exercise = _exercise_for(function, step)
    with borrowed_globals():
        try:
            return _examine(exercise, function)
        except Endless as endless:
            sentence = f"It was stopped after {PATIENCE_SECONDS} seconds. Does each loop in it end?"
            return _explain(exercise, Failure("endless", sentence, endless.trial))


def check_all(*functions: StepFunction) -> Checklist:
    """Check several functions, and list the ones that are still to do."""
    return Checklist([check(function) for function in functions])


def _exercise_for(function: StepFunction, step: str | None) -> Exercise:
    name = getattr(function, "__name__", "this function")
    if step is None:
        words = [word.lower() for word in re.findall("[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]
        named = [step for step in STEPS if any(word.startswith(step) for word in words)]
        if name not in EXERCISES and len(named) != 1:
            raise ValueError(
                f"The name {name!r} does not tell which step it is. "
                f'Say which of {list(STEPS)}, as in check(function, "assign").'
            )
        step = name if name in EXERCISES else named[0]
    if step not in EXERCISES:
        raise ValueError(f"step is {step!r}. Choose one of {list(STEPS)}.")
    return EXERCISES[step]


class _Failed(Exception):
    def __init__(self, failure: Failure) -> None:
        self.failure = failure


def _examine(exercise: Exercise, function: StepFunction) -> Feedback:
    attempt = partial(attempt_function, exercise.name, function)
    trials = [attempt(case) for case in exercise.cases()]
    if all(map(_is_unwritten, trials)):
        advice = "It returns nothing. If you have written it, end it with `return`."
        if trials[0].error:
            advice = "Replace the line `raise NotImplementedError()` with your code."
        return Feedback(exercise.name, False, f"{exercise.name}: not written yet. {advice}")
    failures = [failure for trial in trials if (failure := _judge(exercise, trial))]
    if not failures:
        failure = _judge_across_calls(exercise, attempt)
        if failure is None:
            return Feedback(exercise.name, True, f"{exercise.name}: right. It passed every case.")
        failures = [failure]
    evidence = Evidence(exercise, trials, failures, attempt)
    known = CATALOGUE.get(exercise.name, [])
    mistake = next((mistake for mistake in known if mistake.recognise(evidence)), None)
    failure = _shrink(exercise, attempt, failures[0])
    nudge = None if mistake else find_nudge(function, failure.trial, evidence)
    return _explain(exercise, failure, mistake, nudge)


def _is_unwritten(trial: Trial) -> bool:
    if trial.error:
        return isinstance(trial.error, NotImplementedError)
    return (trial.result is None or trial.result is Ellipsis) and not trial.changed


def _judge(exercise: Exercise, trial: Trial) -> Failure | None:
    if trial.error:
        kind = type(trial.error).__name__
        return Failure(
            kind, f"It raised {kind}: {str(trial.error)[:MOST_PRINTED].rstrip('. ')}.", trial
        )
    try:
        if objection := exercise.objection_to(trial):
            return Failure("wrong", objection, trial)
    except UnusableResult as problem:
        return Failure("unusable", f"It {problem}", trial)
    if trial.changed:
        name = exercise.parameters[trial.changed[0]]
        return Failure("changed", f"It changed the array `{name}` that it was given.", trial)
    return None


def _judge_across_calls(exercise: Exercise, attempt: Attempt) -> Failure | None:
    def judged_attempt(case: Arguments) -> Trial:
        trial = attempt(case)
        if failure := _judge(exercise, trial):
            raise _Failed(failure)
        return trial

    try:
        return exercise.across_calls(judged_attempt)
    except _Failed as failed:
        return failed.failure


def _shrink(exercise: Exercise, attempt: Attempt, failure: Failure) -> Failure:
    for _ in range(MOST_SHRINKS):
        cases = islice(exercise.smaller(failure.trial.arguments), MOST_CANDIDATES)
        outcomes = (_judge(exercise, attempt(case)) for case in cases)
        smaller = next((found for found in outcomes if found and found.kind == failure.kind), None)
        if smaller is None:
            break
        failure = smaller
    return failure


def _explain(
    exercise: Exercise, failure: Failure, mistake: Mistake | None = None, nudge: str | None = None
) -> Feedback:
    trial, sentences = failure.trial, [mistake.hint] if mistake else []
    if not mistake or failure.kind not in ("wrong", "unusable"):
        sentences.append(failure.sentence)
    if nudge:
        sentences.append(nudge)
    arguments = dict(zip(exercise.parameters, trial.arguments))
    if arguments.get("tol") == 0:
        del arguments["tol"]
    got = trial.result
    if isinstance(got, list | tuple) and trial.values is not None:
        got = trial.values
    seeded = [0 if value is None else value for value in trial.arguments]
    details = own_lines(trial.error) if trial.error else ""
    if trial.printed:
        lines = trial.printed[:MOST_PRINTED].splitlines()[:5]
        details += "\nIt printed, to begin with:\n" + "\n".join(lines)
    return Feedback(
        exercise.name,
        False,
        f"{exercise.name}: not yet. {' '.join(sentences)}",
        mistake.name if mistake else None,
        Counterexample(
            {name: copy(value) for name, value in arguments.items()}, got, exercise.answer(*seeded)
        ),
        details.strip(),
    )
