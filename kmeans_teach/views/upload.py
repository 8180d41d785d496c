"""A button that clusters a file from the student's own computer."""

from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from typing import Any

import ipywidgets as widgets

from ..tables.clustering import Clustering, cluster_table
from .summaries import render


class TableUpload(widgets.VBox):
    def __init__(self, n_cluster: int | None, options: dict[str, Any]) -> None:
        self.result: Clustering | None = None
        self._arguments = {"n_cluster": n_cluster, **options}
        self.button, self.answer = widgets.FileUpload(), widgets.HTML()
        self.answer.add_class("jp-RenderedHTMLCommon")  # tables look as they do in a cell's output
        self.button.observe(lambda _: self._cluster(), "value")
        super().__init__([self.button, self.answer])

    def _cluster(self) -> None:
        uploads = self.button.value
        if isinstance(uploads, dict):  # ipywidgets 7
            uploads = [{"name": name, **file} for name, file in uploads.items()]
        for upload in uploads:
            self.result, self.answer.value = None, "Clustering ..."
            with TemporaryDirectory() as folder:
                path = Path(folder, PurePath(upload["name"]).name)
                path.write_bytes(upload["content"])
                try:
                    self.result = cluster_table(path, **self._arguments)
                    self.answer.value = self.result._repr_html_()
                except (ValueError, TypeError) as problem:
                    self.answer.value = render("notes.html", heading=str(problem), notes=[])

    def __repr__(self) -> str:
        return "<upload button>"


def upload_table(n_cluster: int | None = None, **options: Any) -> TableUpload:
    """Show an upload button. The file goes to cluster_table, and `.result` holds the outcome."""
    return TableUpload(n_cluster, options)
