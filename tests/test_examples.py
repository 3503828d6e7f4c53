"""The examples, built and run against an installed copy as a user's programs are."""

import os
import re
import sys

import pytest
from support import BUILD, MODELS, ROOT, needs_models, run

EXAMPLES = ROOT / "examples"


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The environment that finds a staged install, and nothing of the build."""
    stage = tmp_path_factory.mktemp("stage")
    run("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", stage)
    libraries = next(stage.rglob("libgstfacecluster-1.0.so")).parent
    return os.environ | {
        "STAGE": str(stage),
        "FACECLUSTER_MODEL_DIR": str(MODELS),
        "GI_TYPELIB_PATH": str(libraries / "girepository-1.0"),
        "GST_PLUGIN_PATH": str(libraries / "gstreamer-1.0"),
        "GST_REGISTRY": str(stage / "registry.bin"),
        "LD_LIBRARY_PATH": f"{libraries}:{libraries / 'facecluster'}",
        "PKG_CONFIG_PATH": str(libraries / "pkgconfig"),
    }


@pytest.fixture(scope="module")
def programs(installed, tmp_path_factory):
    package = "gstreamer-facecluster-1.0"
    prefix = run("pkg-config", "--variable=prefix", package, env=installed).stdout.strip()
    query = ["pkg-config", "--cflags", "--libs", package]
    flags = run(*query, env=installed).stdout.split()
    staged = f"--define-variable=prefix={installed['STAGE']}{prefix}"
    flags += run(*query, staged, env=installed).stdout.split()
    program = tmp_path_factory.mktemp("example") / "list-faces"
    run("cc", "-Wall", "-Werror", EXAMPLES / "list-faces.c", "-o", program, *flags)
    return {"c": program, "python": EXAMPLES / "list_faces.py"}


@needs_models
@pytest.mark.parametrize("language", ["c", "python"])
def test_example_lists_the_faces_and_the_people(language, programs, installed, demo):
    output = run(programs[language], demo.video, env=installed).stdout
    assert output.splitlines()[-1] == "2 people"

    _, x, y, width, _, _ = demo.truth.read_text().splitlines()[1].split(",")
    left, top = re.search(r"^frame 0: track 1 at (\d+),(\d+)$", output, re.MULTILINE).groups()
    assert (int(left), int(top)) == pytest.approx((int(x), int(y)), abs=int(width) / 4)
    assert len(re.findall("^frame 100:", output, re.MULTILINE)) == 2


@needs_models
def test_python_example_runs_after_another_cpp_module(programs, installed, demo):
    script = "import runpy, scipy.spatial; runpy.run_path(%r, run_name='__main__')"
    result = run(sys.executable, "-c", script % str(programs["python"]), demo.video, env=installed)
    assert result.stdout.splitlines()[-1] == "2 people"


@needs_models
def test_a_program_with_another_openvino_is_never_called_into(programs, installed, demo, tmp_path):
    (tmp_path / "other.c").write_text("void get_openvino_version (void) { __builtin_trap (); }")
    libraries = "-Wl,--no-as-needed", "-lstdc++", "-lgcc_s"
    run("cc", "-shared", "-fPIC", "other.c", "-o", "other.so", *libraries, cwd=tmp_path)
    result = run(programs["c"], demo.video, env=installed | {"LD_PRELOAD": tmp_path / "other.so"})
    assert result.stdout.splitlines()[-1] == "2 people"


@pytest.mark.parametrize("language", ["c", "python"])
def test_example_fails_with_a_message_on_a_missing_file(language, programs, installed):
    result = run(programs[language], "missing.mp4", env=installed, check=False)
    assert result.returncode == 1
    assert re.search("not found|model|OpenVINO", result.stderr)
    assert "Traceback" not in result.stderr


def test_openvino_is_installed_only_in_our_own_folder(installed):
    found = run("find", installed["STAGE"], "-name", "libopenvino*", "-o", "-name", "libtbb*")
    if not found.stdout:
        pytest.skip("this build has no private OpenVINO")
    assert {os.path.basename(os.path.dirname(path)) for path in found.stdout.split()} == {
        "facecluster"
    }
    assert "tensorflow" not in found.stdout
