"""What diagnose reports."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    kind: str
    evidence: str
    remedy: str  # a line of Python to try next

    @property
    def message(self) -> str:
        return f"{self.evidence}\nTry: {self.remedy}"


class Findings(list[Finding]):
    """What is wrong with a run, most important first."""

    def __repr__(self) -> str:
        return "\n\n".join(f"{one.kind}: {one.message}" for one in self) or "No trouble found."

    def _repr_html_(self) -> str:
        from ..views.summaries import render

        return render("findings.html", findings=self)
