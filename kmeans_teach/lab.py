"""Opening JupyterLab on a folder of lessons."""

import os
from pathlib import Path
from typing import Any

from .course import lesson_paths


def lab_application() -> Any:
    try:
        from jupyterlab.labapp import LabApp
    except ImportError:
        raise ValueError(
            "JupyterLab is not installed. Install it with: python -m pip install jupyterlab"
        ) from None
    return LabApp


def split_folder(arguments: list[str]) -> tuple[str | None, list[str]]:
    """Tell the folder from JupyterLab's options, whose values may follow after a space."""
    switches = {*lab_application().flags, "allow-root", "y"}
    for position, argument in enumerate(arguments):
        before = arguments[position - 1] if position else ""
        is_value = (
            before.startswith("-") and "=" not in before and before.strip("-") not in switches
        )
        if not argument.startswith("-") and not is_value:
            return argument, arguments[:position] + arguments[position + 1 :]
    return None, arguments


def open_lab(folder: Path, options: list[str]) -> None:
    """Serve the folder on this computer alone, behind JupyterLab's own token, until stopped."""
    from traitlets.config import Config

    settings = Config()
    settings.ServerApp.root_dir = str(folder.resolve())
    settings.ServerApp.ip = "127.0.0.1"
    settings.ServerApp.allow_root = hasattr(os, "geteuid") and os.geteuid() == 0
    settings.LabApp.default_url = f"/lab/tree/{lesson_paths()[0].name}"
    # These three would otherwise reach for the network.
    settings.LabApp.news_url = None
    settings.LabApp.check_for_updates_class = "jupyterlab.NeverCheckForUpdate"
    settings.LabApp.extension_manager = "readonly"
    lab_application().launch_instance(argv=options, config=settings)
