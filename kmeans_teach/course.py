"""Handing out the lessons. Students work on copies, and a copy is never overwritten."""

from collections.abc import Iterator
from pathlib import Path

from .exercises.student_copy import student_copy

PACKAGE = Path(__file__).parent


def lesson_paths() -> list[Path]:
    """Find the lessons: inside the package in a wheel, beside it in a checkout."""
    folder = PACKAGE / "notebooks"
    return sorted((folder if folder.is_dir() else PACKAGE.parent / "notebooks").glob("*.ipynb"))


def write_lessons(folder: Path, solutions: bool = False) -> Iterator[tuple[Path, bool]]:
    """Write each lesson that the folder lacks. Yield every path, and whether it was written."""
    folder.mkdir(parents=True, exist_ok=True)
    for lesson in lesson_paths():
        copy, text = folder / lesson.name, lesson.read_text(encoding="utf-8")
        yield copy, _write_new(copy, (text if solutions else student_copy(text)).encode("utf-8"))


def _write_new(path: Path, content: bytes) -> bool:
    try:
        file = path.open("xb")
    except FileExistsError:
        return False
    try:
        with file:
            file.write(content)
    except BaseException:
        path.unlink()  # half a lesson would be taken for the student's work next time
        raise
    return True
