"""start.py's decisions, with pip and venv replaced by a recorder."""

import ast
import importlib.util
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[1] / "start.py"


@pytest.fixture
def start(tmp_path, monkeypatch):
    root = tmp_path / "a path with spaces"
    root.mkdir()
    (root / "start.py").write_bytes(SCRIPT.read_bytes())
    (root / "pyproject.toml").write_text("one", encoding="utf-8")
    spec = importlib.util.spec_from_file_location("start", root / "start.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.calls, module.pip_status = [], 0

    def call(command, **_):
        if command[1] == "-m":
            module.calls.append(command[2])
            module.VENV.mkdir(exist_ok=True)
        return module.pip_status if command[2] == "pip" else 0

    monkeypatch.setattr(module.subprocess, "call", call)
    module.run = lambda command, folder=None: module.calls.append(command[2:4])
    return module


def test_a_second_start_installs_nothing(start):
    start.main([])
    start.main(["--no-browser"])
    assert start.calls == ["venv", "pip", ["kmeans_teach", "lab"], ["kmeans_teach", "lab"]]


def test_an_unfinished_install_is_made_again(start):
    start.pip_status = 1
    with pytest.raises(SystemExit, match="same command again"):
        start.main([])
    start.pip_status = 0
    start.main([])
    assert start.calls[:4] == ["venv", "pip", "venv", "pip"]


def test_the_test_tools_are_added_once_and_changed_dependencies_are_installed(start):
    for arguments in [], ["test"], ["test"], []:
        start.main(arguments)
    assert start.calls.count("pip") == 2
    (start.ROOT / "pyproject.toml").write_text("two", encoding="utf-8")
    start.main([])
    assert start.calls.count("pip") == 3


def test_failing_to_add_the_test_tools_offline_leaves_the_course_working(start):
    start.main([])
    start.pip_status = 1
    with pytest.raises(SystemExit):
        start.main(["test"])
    start.main([])
    assert start.calls[3:] == ["pip", ["kmeans_teach", "lab"]]


def test_an_old_python_is_explained(start, monkeypatch):
    ast.parse(SCRIPT.read_text(encoding="utf-8"), feature_version=(3, 5))
    monkeypatch.setattr(sys, "version_info", (3, 8, 10))
    with pytest.raises(SystemExit, match=r"needs Python 3\.10 or newer, and this is 3\.8"):
        start.main([])


def test_a_python_without_venv_is_explained(start, monkeypatch):
    monkeypatch.setitem(sys.modules, "ensurepip", None)
    with pytest.raises(SystemExit, match="apt install python3-venv"):
        start.main([])
