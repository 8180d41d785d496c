"""Set up the course in .venv if needed, then run it.

python3 start.py          open the lessons in JupyterLab
python3 start.py test     run the tests and check every lesson
python3 start.py ...      anything else goes to the kmeans-teach command
"""

# No f-strings or new syntax here: an old Python has to get as far as the message for it.
import hashlib
import importlib.util
import os
import signal
import subprocess
import sys
from pathlib import Path

OLDEST_PYTHON = (3, 10)
ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
COURSE_EXTRAS = "lab,fast,scale"
TEST_EXTRAS = COURSE_EXTRAS + ",dev"


def main(arguments: "list[str]") -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(
            "The course needs Python {}.{} or newer, and this is {}.{}.\n"
            "Install a newer one from https://www.python.org/downloads/ and run start.py with it."
            "".format(*(OLDEST_PYTHON + sys.version_info[:2]))
        )
    if arguments[:1] in (["-h"], ["--help"]):
        print(__doc__)
        return 0
    if arguments[:1] == ["test"]:
        set_up(TEST_EXTRAS)
        options = ["--nbval", "--nbval-current-env", "--nbval-cell-timeout", "120"]
        options += ["-n", "2", "--dist", "loadscope"]
        return run([str(PYTHON), "-m", "pytest", *options, *arguments[1:]], ROOT)
    set_up(COURSE_EXTRAS)
    if not arguments or arguments[0].startswith("-"):
        arguments = ["lab", str(ROOT / "my-lessons"), *arguments]
    return run([str(PYTHON), "-m", "kmeans_teach", *arguments])


def set_up(extras: str) -> None:
    """Install unless a finished install of the same dependencies, in this place, is on record."""
    receipt = VENV / ("installed-" + fingerprint(os.fsencode(ROOT)))
    dependencies = fingerprint((ROOT / "pyproject.toml").read_bytes())
    installed = receipt.read_text(encoding="utf-8") if receipt.exists() and python_runs() else ""
    if {dependencies, *extras.split(",")} <= set(installed.split(",")):
        return
    if installed:
        receipt.unlink()
    else:
        # An interrupted pip can leave a package half there and still call it installed.
        make_environment()
    say("Installing the course. This needs the network once, and takes a few minutes.")
    install = ["-m", "pip", "install", "--disable-pip-version-check", "-e", ".[" + extras + "]"]
    status = subprocess.call([str(PYTHON), *install], cwd=str(ROOT), stdout=sys.stderr)
    if status != 0:
        if installed and status == 1:  # pip gave up by itself, so what worked before still does
            receipt.write_text(installed, encoding="utf-8")
        sys.exit(
            "The install did not finish; pip says why above. "
            "Check your network connection, then run the same command again."
        )
    receipt.write_text(dependencies + "," + extras, encoding="utf-8")
    say("Installed. From now on the course starts at once and needs no network.")


def fingerprint(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def python_runs() -> bool:
    """An upgrade of the system's Python can leave .venv without its interpreter or packages."""
    try:
        probe = [str(PYTHON), "-I", "-c", "import kmeans_teach"]
        return subprocess.call(probe, stderr=subprocess.DEVNULL) == 0
    except OSError:
        return False


def make_environment() -> None:
    if not all(importlib.util.find_spec(module) for module in ("venv", "ensurepip")):
        sys.exit(
            "This Python lacks its venv module, which the course is installed with.\n"
            "On Debian or Ubuntu, add it with: sudo apt install python3-venv\n"
            "Then run start.py again."
        )
    say("Making a private Python environment in {}".format(VENV))
    if subprocess.call([sys.executable, "-m", "venv", "--clear", str(VENV)]) != 0:
        sys.exit("Could not make {}. Check that you may write there, and try again.".format(VENV))


def run(command: "list[str]", folder: "Path | None" = None) -> int:
    """Run a command as if .venv were activated, and wait for it."""
    path = str(PYTHON.parent) + os.pathsep + os.environ.get("PATH", "")
    process = subprocess.Popen(command, cwd=folder, env=dict(os.environ, PATH=path))
    # Ctrl+C reaches the command from the terminal, and JupyterLab asks before it stops.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: process.terminate())
    return process.wait()


def say(message: str) -> None:
    print("==> " + message, file=sys.stderr, flush=True)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit("\nStopped. Run the same command again to finish setting up.")
