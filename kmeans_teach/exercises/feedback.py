"""What a check tells the student."""

import sys
from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True, eq=False, repr=False)
class Counterexample:
    """The smallest case found on which the function went wrong."""

    arguments: dict[str, Any]
    got: Any  # None if the function returned nothing
    expected: Any  # for a random start, one right result among many

    def __repr__(self) -> str:
        rows = dict(self.arguments)
        if self.got is not None:
            rows["your result"] = self.got
        rows["a right result" if "random_state" in rows else "right result"] = self.expected
        width = max(map(len, rows))
        return "\n".join(f"{name:>{width}}: {_brief(value)}" for name, value in rows.items())


@dataclass(frozen=True, eq=False, repr=False)
class Feedback:
    """The verdict on one function. It is true when the function passed."""

    step: str
    passed: bool
    message: str
    mistake: str | None = None  # the short name of a known mistake
    counterexample: Counterexample | None = None
    details: str = ""  # the line that raised, and what the function printed

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        parts = [self.message, self.counterexample, self.details]
        return "\n".join(str(part) for part in parts if part)

    def _repr_html_(self) -> str:
        from ..views.verdicts import feedback_html

        return feedback_html(self)


@dataclass(frozen=True, repr=False)
class Checklist:
    """The verdicts on several functions. It is true when all of them passed."""

    verdicts: list[Feedback]

    def __bool__(self) -> bool:
        return all(self.verdicts)

    def __repr__(self) -> str:
        left = [verdict.step for verdict in self.verdicts if not verdict]
        return f"Still to do: {', '.join(left)}." if left else "All done."


def _brief(value: Any) -> str:
    """Write numbers as a student would type them, and cut anything long."""
    if isinstance(value, list | tuple) and all(np.isscalar(item) for item in value):
        value = np.array(value)
    if isinstance(value, np.ndarray | np.generic | float):
        text = np.array2string(
            np.asarray(value),
            max_line_width=sys.maxsize,
            separator=", ",
            threshold=60,
            formatter={"float": lambda number: f"{number + 0.0:.6g}", "int": str},
        )
    else:
        text = repr(value)
    text = " ".join(text.split())
    return text if len(text) <= 400 else f"{text[:400]} ..."
