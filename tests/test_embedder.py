"""A user's own ONNX embedder, through a description file."""

import numpy as np
import onnx
import pytest
from make_demo import COLLINS, HOPPER, Actor, Shot, make_film
from onnx import TensorProto, helper, numpy_helper
from support import facecluster, needs_models, read_cast, read_faces

pytestmark = needs_models

FACTS = {
    "network": "tiny.onnx",
    "channels": "rgb",
    "mean": 127.5,
    "scale": 127.5,
    "dimensions": 588,
    "threshold": 0.8,
}


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    turns = [(COLLINS, "peru"), (HOPPER, "navy"), (COLLINS, "silver"), (HOPPER, "green")]
    shots = [Shot(12, [Actor(who, (160, 120, 110))], colour) for who, colour in turns]
    return make_film(tmp_path_factory.mktemp("film") / "film.mp4", shots, (320, 240)).video


def write_network(path, shape=("batch", 3, 112, 112), weights=1.0):
    """Has an ArcFace model's input, and embeds a face as its 14x14 thumbnail less its mean."""
    cell = [8, min(8, shape[-1])]
    nodes = [
        helper.make_node("AveragePool", ["face"], ["small"], kernel_shape=cell, strides=cell),
        helper.make_node("GlobalAveragePool", ["small"], ["mean"]),
        helper.make_node("Sub", ["small", "mean"], ["centred"]),
        helper.make_node("Mul", ["centred", "weights"], ["weighted"]),
        helper.make_node("Add", ["weighted", "bias"], ["biased"]),
        helper.make_node("Flatten", ["biased"], ["vector"]),
    ]
    constants = {"weights": np.reshape(weights, (-1, 1, 1)), "bias": 0.001}
    graph = helper.make_graph(
        nodes,
        "tiny",
        [helper.make_tensor_value_info("face", TensorProto.FLOAT, shape)],
        [helper.make_tensor_value_info("vector", TensorProto.FLOAT, None)],
        [numpy_helper.from_array(np.array(v, np.float32), name) for name, v in constants.items()],
    )
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)]), str(path))


def describe(folder, **changes):
    lines = [f"{key}={value}" for key, value in (FACTS | changes).items() if value is not None]
    path = folder / "tiny.ini"
    path.write_text("\n".join(["[embedder]", *lines, ""]))
    return path


def refusal(film, folder, *options):
    result = facecluster(film, "-o", folder / "out.cast", *options, check=False)
    assert result.returncode == 1
    assert not (folder / "out.cast" / "cast.json").exists()
    return result.stderr


def test_own_embedder_groups_the_people(film, tmp_path):
    write_network(tmp_path / "tiny.onnx")
    facecluster(film, "-o", tmp_path / "out.cast", "--embedder-model", describe(tmp_path))
    person = {int(face["frame"]): face["person"] for face in read_faces(tmp_path / "out.cast")}
    assert person[6] == person[30] != person[18] == person[42]
    assert len(read_cast(tmp_path / "out.cast")["people"]) == 2


def test_the_vectors_are_the_own_embedders(film, tmp_path):
    write_network(tmp_path / "tiny.onnx", weights=0.0)  # every face gets the same vector
    facecluster(film, "-o", tmp_path / "out.cast", "--embedder-model", describe(tmp_path))
    assert len(read_cast(tmp_path / "out.cast")["people"]) == 1


@pytest.mark.parametrize("shape", [(1, 112, 112, 3), (1, 1, 112, 112), (1, 3, 96, 96)])
def test_wrong_input_shape_is_refused_by_name(shape, film, tmp_path):
    write_network(tmp_path / "tiny.onnx", shape)
    message = refusal(film, tmp_path, "--embedder-model", describe(tmp_path))
    assert "tiny.onnx" in message
    assert ",".join(map(str, shape)) in message


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"dimensions": 512}, "588"),
        ({"network": "gone.onnx"}, "gone.onnx"),
        ({"network": "tiny.ini"}, "tiny.ini"),
        ({"channels": "yuv"}, "channels"),
        ({"threshold": None}, "threshold"),
        ({"treshold": 0.5}, "treshold"),
        ({"landmarks": "1;2;3"}, "landmarks"),
    ],
)
def test_wrong_description_is_refused_with_its_cause(changes, cause, film, tmp_path):
    write_network(tmp_path / "tiny.onnx")
    assert cause in refusal(film, tmp_path, "--embedder-model", describe(tmp_path, **changes))


def test_bare_onnx_file_asks_for_a_description(film, tmp_path):
    write_network(tmp_path / "tiny.onnx")
    assert "description" in refusal(film, tmp_path, "--embedder-model", tmp_path / "tiny.onnx")


@pytest.mark.parametrize("detector", ["yunet", "haar"])
def test_missing_device_is_named_with_those_there_are(detector, film, tmp_path):
    message = refusal(film, tmp_path, "--device", "GPU.9", "--detector", detector)
    assert "GPU.9" in message
    assert "CPU" in message
