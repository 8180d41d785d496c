import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays


@st.composite
def problems(draw):
    """Points on a small grid, so rich in ties and repeats, and a start that may be far off."""
    n_columns = draw(st.integers(1, 4))
    shape = (draw(st.integers(1, 25)), n_columns)
    points = draw(arrays(float, shape, elements=st.integers(-6, 6), fill=st.nothing()))
    k = draw(st.integers(1, min(6, len(np.unique(points, axis=0)))))
    return points, draw(arrays(float, (k, n_columns), elements=st.integers(-20, 20)))
