"""A lesson as a student gets it. The markers and the stub are nbgrader's."""

import re

import nbformat

SOLUTION = re.compile(r"^( *)### BEGIN SOLUTION\n.*?^ *### END SOLUTION$", re.M | re.S)
HIDDEN_TESTS = re.compile(r"^ *### BEGIN HIDDEN TESTS\n.*?^ *### END HIDDEN TESTS$\n?", re.M | re.S)
STUB = r"\1# YOUR CODE HERE\n\1raise NotImplementedError()"


def student_copy(lesson: str) -> str:
    """Take out the solutions, the grader's asserts, and the outputs, which give answers away."""
    notebook = nbformat.reads(lesson, as_version=4)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.source = HIDDEN_TESTS.sub("", SOLUTION.sub(STUB, cell.source))
            cell.outputs, cell.execution_count = [], None
    return nbformat.writes(notebook) + "\n"
