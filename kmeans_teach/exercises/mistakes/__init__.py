"""The catalogue of mistakes. To add one, write a wrong answer and put it in `like(...)`.

The first entry that fits gives the name. A hint explains the idea and gives no code.
"""

from . import assign, converged, init, move

CATALOGUE = {
    "init": init.MISTAKES,
    "init_plusplus": init.MISTAKES,
    "assign": assign.MISTAKES,
    "move": move.MISTAKES,
    "converged": converged.MISTAKES,
}
