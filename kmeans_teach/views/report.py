"""A clustered table for people to read: in a notebook, or as a page to hand in."""

from typing import Any

import numpy as np

from ..tables.clustering import Clustering
from . import theme
from .curves import choice_figure
from .player.page import embedded
from .stills import encoded_png
from .summaries import render

MOST_PROFILE_ROWS = 60


def clustering_html(clustering: Clustering) -> str:
    return render("clustering.html", **_facts(clustering))


def report_page(clustering: Clustering) -> str:
    path, choice = clustering.table.path, clustering.choice
    return render(
        "report.html",
        title=f"Clusters in {path.name if path else 'a table'}",
        player=embedded(clustering.run, show="end"),
        curves=encoded_png(choice_figure(choice)) if choice else None,
        **_facts(clustering),
    )


def _facts(clustering: Clustering) -> dict[str, Any]:
    standings, n_rows = clustering.standings.to_numpy(), len(clustering.run.points)
    telling = np.sort(np.argsort(-np.abs(standings).max(axis=0), kind="stable")[:MOST_PROFILE_ROWS])
    features = clustering.table.features
    return {
        "clustering": clustering,
        "findings": clustering.findings,
        "heading": "",
        "notes": clustering.notes,
        "clusters": [
            {"size": f"{size:,} ({size / n_rows:.0%})", "text": text, "colour": theme.colour(at)}
            for at, (size, text) in enumerate(zip(clustering.run.sizes, clustering.descriptions))
        ],
        "profile": [
            {
                "name": features.columns[at],
                "mean": features.iloc[:, at].mean(),
                "cells": zip(clustering.centres.iloc[:, at], map(_tint, standings[:, at])),
            }
            for at in telling
        ],
    }


def _tint(standing: float) -> str:
    """Orange for high and blue for low, stronger the farther from the mean."""
    strength = round(255 * 0.45 * min(abs(standing) / 1.5, 1))
    return f"{theme.colour(1 if standing > 0 else 4)}{strength:02x}"
