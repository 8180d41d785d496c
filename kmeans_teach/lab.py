"""Opening JupyterLab on a folder of lessons."""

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
    defaults = {
        "ServerApp.root_dir": folder.resolve(),
        "ServerApp.ip": "127.0.0.1",
        "ServerApp.allow_root": True,
        "LabApp.default_url": f"/lab/tree/{lesson_paths()[0].name}",
        # These three would otherwise reach for the network.
        "LabApp.news_url": None,
        "LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
        "LabApp.extension_manager": "readonly",
    }
    # JupyterLab refuses a setting that is given twice.
    given = {_setting(option) for option in options if option.startswith("--")}
    ours = [f"--{name}={value}" for name, value in defaults.items() if _setting(name) not in given]
    lab_application().launch_instance(argv=[*ours, *options])


def _setting(option: str) -> str:
    return option.split("=")[0].split(".")[-1].strip("-").replace("-", "_")
