"""The kmeans-teach command."""

import argparse
import sys
from pathlib import Path

from .course import write_lessons
from .lab import open_lab, split_folder

DEFAULT_FOLDER = "my-lessons"


def main(arguments: list[str] | None = None) -> int:
    parser = _parser()
    options, unknown = parser.parse_known_args(arguments)
    if unknown and options.command != "lab":
        parser.error(f"unrecognized arguments: {' '.join(unknown)}")
    try:
        if options.command == "lab":
            _lab(unknown)
        else:
            _lessons(options.folder, options.solutions)
    except ValueError as problem:
        print(problem, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="kmeans-teach", description="Learn k-means in Jupyter.")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser(
        "lab",
        help="open the lessons in JupyterLab",
        usage="kmeans-teach lab [DIR] [JupyterLab's options]",
        description=f"Put any missing lessons in DIR (default: {DEFAULT_FOLDER}) and open it.",
        allow_abbrev=False,
    )
    lessons = commands.add_parser("lessons", help="write the lessons into a folder")
    lessons.add_argument("folder", type=Path, metavar="DIR")
    lessons.add_argument("--solutions", action="store_true", help="keep solutions and outputs")
    return parser


def _lab(arguments: list[str]) -> None:
    name, lab_options = split_folder(arguments)
    folder = Path(name or DEFAULT_FOLDER)
    _lessons(folder)
    print(f"Opening JupyterLab in {folder.resolve()}. Press Ctrl+C twice to stop.", flush=True)
    open_lab(folder, lab_options)


def _lessons(folder: Path, solutions: bool = False) -> None:
    try:
        for path, written in write_lessons(folder, solutions):
            print(f"Wrote {path}" if written else f"Skipped {path}: it exists already")
    except OSError as error:
        raise ValueError(
            f"Cannot write the lessons into {folder} ({error.strerror}). Choose another folder."
        ) from None
