"""The player as part of a page that needs neither Python nor a network."""

from pathlib import Path
from typing import Any

from ...run import Run
from ...sampling import in_memory
from ..summaries import render
from .payload import Screen

SCRIPT = Path(__file__).with_name("player.js").read_text(encoding="utf-8")
STYLE = Path(__file__).with_name("player.css").read_text(encoding="utf-8")


def save_html(run: Run, path: str | Path) -> None:
    """Write the player for a run as one HTML file that works offline."""
    page = render("page.html", title="k-means, step by step", player=embedded(in_memory(run)))
    Path(path).write_text(page, encoding="utf-8")


def embedded(run: Run, show: str = "start") -> dict[str, Any]:
    """Collect what the template player.html needs."""
    screen = Screen(run.data)
    film = {**screen.film_payload(run), "error": run.fault, "show": show}
    state = {"backdrop": screen.backdrop_payload(), "film": film}
    return {"script": SCRIPT, "style": STYLE, "state": state}
