import pytest
import support  # noqa: F401  (sets the environment and the import path)


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The demo film, with .video and .truth: two people in 250 frames of 640x360."""
    import make_demo

    return make_demo.make_film(tmp_path_factory.mktemp("demo") / "demo.mp4")
