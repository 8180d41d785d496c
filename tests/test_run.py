import pickle

import numpy as np
import pandas as pd
import pytest

import kmeans_teach as kt


def test_predict_matches_columns_by_name(flowers, traced_run):
    assert np.array_equal(traced_run.predict(flowers.iloc[:, ::-1]), traced_run.labels)
    with pytest.raises(ValueError, match="no column 'sepal_width'"):
        traced_run.predict(flowers[["sepal_length", "petal_width"]])
    with pytest.raises(ValueError, match="list of rows"):
        traced_run.predict([5.0, 3.4])


def test_to_frame_keeps_the_index_and_an_existing_cluster_column():
    data = pd.DataFrame({"cluster": [0.0, 1, 9]}, index=["a", "b", "c"])
    frame = kt.kmeans(data, 2, init=[0, 9]).to_frame()
    assert frame["cluster"].equals(data["cluster"])
    assert frame["cluster_2"].to_dict() == {"a": 0, "b": 0, "c": 1}


def test_a_run_cannot_be_changed_by_accident():
    data = np.array([[0.0], [6.0]])
    run = kt.kmeans(data, 1)
    data[0] = 99
    assert run.points[0, 0] == 0
    for array in run.points, run.centroids, run.labels, run.history[1].labels:
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 1


def test_a_run_survives_pickling(traced_run):
    assert (
        pickle.loads(pickle.dumps(traced_run)).history[3].inertia == traced_run.history[3].inertia
    )


def test_a_run_displays_briefly_and_names_stay_text():
    run = kt.kmeans(pd.DataFrame({"<b>x": [0, 6]}), 1)
    assert repr(run) == "Run(2 points, k = 1, inertia 18, converged after 2 rounds)"
    assert "&lt;b&gt;x" in run._repr_html_()
