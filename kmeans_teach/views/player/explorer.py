"""The live player: ipywidgets controls above a view that the browser draws."""

from collections.abc import Callable
from typing import Any

import anywidget
import ipywidgets as widgets
import numpy as np
import traitlets
from IPython.display import display

from ...quality.diagnosis import diagnose
from ...run import Run
from ...steps import RandomState
from ..stills import encoded_png, plot, scatter
from ..summaries import render
from .experiment import EXAMPLES, Experiment
from .page import SCRIPT, STYLE
from .payload import Screen

BY_HAND = "by hand"
LIVE_WIDGET = "application/vnd.jupyter.widget-view+json"


def explore(
    data: Any = None,
    n_cluster: int | None = None,
    max_iter: int | None = None,
    random_state: RandomState = None,
    verbose: bool = False,
    **options: Any,
) -> "Explorer":
    """Open the player on data, on a Run, or on a choice of examples.

    It takes the arguments of kmeans, your own steps included. Its `.run` is the run on show.
    """
    source = next(iter(EXAMPLES.values()))[0]() if data is None else data
    experiment = Experiment.begin(source, n_cluster, max_iter, random_state, verbose, options)
    return Explorer(experiment, offer_examples=data is None)


class View(anywidget.AnyWidget):
    _esm, _css = SCRIPT, STYLE
    backdrop = traitlets.Dict().tag(sync=True)
    film = traitlets.Dict().tag(sync=True)
    # State, not a message: the browser holds state back while the kernel is busy and then sends
    # only the newest, so a fast drag builds no backlog.
    drag = traitlets.Dict().tag(sync=True)


class Explorer(widgets.VBox):
    def __init__(self, experiment: Experiment, offer_examples: bool) -> None:
        self.experiment, self._screen = experiment, Screen(experiment.data)
        self._updating_controls, self._n_films = False, 0
        self.view = View(backdrop=self._screen.backdrop_payload())
        self.view.observe(lambda change: self._dragged(**change.new), "drag")
        self.view.on_msg(lambda _, content, __: self._edited(**content))
        controls = self._make_controls(offer_examples)
        self.findings = widgets.HTML()
        row = widgets.Box(controls, layout={"flex_flow": "row wrap"})
        super().__init__([row, self.view, self.findings])
        self.add_class("kt-explorer")
        self._show_run("start")

    @property
    def run(self) -> Run | None:
        """The run on show. After an exception it holds the steps so far, or is None."""
        return self.experiment.run

    def _make_controls(self, offer_examples: bool) -> list[widgets.Widget]:
        experiment = self.experiment
        k, rounds = experiment.n_cluster, experiment.max_iter
        self.examples = widgets.Dropdown(description="data", options=list(EXAMPLES))
        self.n_cluster = widgets.IntSlider(k, 1, max(10, k), description="n_cluster")
        self.max_iter = widgets.IntSlider(rounds, 1, max(100, rounds), description="max_iter")
        self.start = widgets.Dropdown(description="start", options=[*experiment.methods, BY_HAND])
        self.new_start = widgets.Button(description="New start")
        self.restore = widgets.Button(description="Restore points")
        self.diagnose = widgets.Button(
            description="Diagnose", tooltip="What is wrong with this run?"
        )
        self.diagnose.on_click(lambda _: self._show_findings())
        self._on_change(self.examples, experiment.load_example, "start", refit=True)
        self._on_change(self.n_cluster, self._set_n_cluster, "end")
        self._on_change(self.max_iter, lambda value: setattr(experiment, "max_iter", value), "end")
        self._on_change(self.start, self._set_method, "start")
        self.new_start.on_click(lambda _: self._draw_new_start())
        self.restore.on_click(lambda _: self._restore_points())
        controls = [self.n_cluster, self.max_iter, self.start, self.new_start]
        controls += [self.restore, self.diagnose]
        return [self.examples, *controls] if offer_examples else controls

    def _on_change(
        self, control: widgets.Widget, apply: Callable[[Any], None], show: str, **extra: Any
    ) -> None:
        def changed(change: Any) -> None:
            if not self._updating_controls:
                apply(change.new)
                self._rerun(show, **extra)

        control.observe(changed, "value")

    def _set_n_cluster(self, n_cluster: int) -> None:
        self.experiment.n_cluster, self.experiment.start = n_cluster, None

    def _set_method(self, method: str) -> None:
        if method == BY_HAND:
            self.experiment.hold_start()
            self.experiment.by_hand = True
        else:
            self.experiment.method, self.experiment.start = method, None

    def _draw_new_start(self) -> None:
        self.experiment.new_start()
        self._rerun("play")

    def _restore_points(self) -> None:
        self.experiment.data = self.experiment.original
        self._rerun("end")

    def _show_findings(self) -> None:
        if self.run:
            self.findings.value = "Looking ..."
            self.findings.value = diagnose(self.run, self.experiment.seed)._repr_html_()

    def _dragged(self, start: list[list[float]], show: str, request: float) -> None:
        self.experiment.start, self.experiment.n_cluster = np.array(start), len(start)
        self.experiment.by_hand = True
        self._rerun(show, answers=request)

    def _edited(self, add: list[float] | None = None, remove: int = 0, seen: int = 0) -> None:
        if add is not None:
            self.experiment.add_point(add)
        elif seen == self.view.backdrop.get("serial", 0):  # else the rows have shifted since
            self.experiment.remove_point(int(self._screen.backdrop.rows[remove]))
        self._rerun("end")

    def _rerun(self, show: str, **extra: Any) -> None:
        self.experiment.rerun()
        self._show_run(show, **extra)

    def _show_run(self, show: str, **extra: Any) -> None:
        experiment = self.experiment
        self._n_films += 1
        with self.view.hold_sync():
            if self._screen.backdrop.data is not experiment.data:
                self._screen = Screen(experiment.data)
                self.view.backdrop = {**self._screen.backdrop_payload(), "serial": self._n_films}
            film = self._screen.film_payload(experiment.run) if experiment.run else {}
            extra |= {"error": experiment.error, "show": show, "serial": self._n_films}
            self.view.film = film | extra
        self.findings.value = ""
        self.diagnose.disabled = self.run is None
        self._updating_controls = True
        self.n_cluster.value = experiment.n_cluster
        self.start.value = BY_HAND if experiment.by_hand else experiment.method
        self.restore.disabled = experiment.data is experiment.original
        self._updating_controls = False

    def __repr__(self) -> str:
        return "<k-means player>"

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        ax = plot(self.run) if self.run else scatter(self.experiment.data, title="init failed")
        return {
            LIVE_WIDGET: {"version_major": 2, "version_minor": 0, "model_id": self.model_id},
            "image/png": encoded_png(ax.figure),
            "text/plain": repr(self),
        }

    def _ipython_display_(self, **_: Any) -> None:
        """Show the widget, then a still that the running widget hides.

        They are two outputs because JupyterLab does not fall back to a picture within one.
        """
        still = self._repr_mimebundle_()
        live = {LIVE_WIDGET: still.pop(LIVE_WIDGET), "text/plain": ""}
        still["text/html"] = render("still.html", encoded=still["image/png"])
        display(live, still, raw=True)
