"""What nbval cannot see in the committed notebooks."""

import re

import nbformat
import pytest

from kmeans_teach.course import lesson_paths


@pytest.fixture(params=lesson_paths(), ids=lambda path: path.stem)
def path(request):
    return request.param


def test_a_lesson_is_small_valid_and_fully_executed(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    assert path.stat().st_size <= 1_500_000
    assert "widgets" not in notebook.metadata
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    outputs = [output for cell in code for output in cell.outputs]
    assert not [out for out in outputs if out.output_type == "error" or out.get("name") == "stderr"]


def test_only_timings_are_exempt_from_nbval(path):
    for cell in nbformat.read(path, as_version=4).cells:
        assert "NBVAL" not in cell.source
        if cell.metadata.get("tags"):
            assert cell.metadata.tags == ["nbval-ignore-output"]
            assert re.search(r"timeit|seconds", cell.source)


def test_links_lead_to_lessons_and_code_names_no_address(path):
    for cell in nbformat.read(path, as_version=4).cells:
        if cell.cell_type == "code":
            assert not re.search(r"https?:|load_dataset|fetch_", cell.source)
        else:
            for target in re.findall(r"\]\(([^)]+\.ipynb)\)", cell.source):
                assert path.with_name(target).exists()
