"""facecluster models, the manual page, completion, and the set-up's own logic."""

import json
import os
import re
import shutil
import threading
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from support import BUILD, MODELS, ROOT, facecluster, needs_models, read_cast, run

DETECTOR = "face_detection_yunet_2023mar.onnx"


class Mirror(SimpleHTTPRequestHandler):
    """Serves a folder. Under /moved it redirects, as model hubs do."""

    def do_GET(self):
        self.server.requests.append(self.path)
        if self.path.startswith("/moved/"):
            self.send_response(302)
            self.send_header("Location", self.path.removeprefix("/moved"))
            self.end_headers()
        else:
            with suppress(ConnectionError):  # the client hangs up on a file that is too long
                super().do_GET()

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror(tmp_path):
    folder = tmp_path / "mirror"
    folder.mkdir()
    for model in MODELS.glob("face*"):
        shutil.copyfile(model, folder / model.name)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Mirror, directory=folder)) as server:
        server.folder, server.requests = folder, []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def states(result):
    return [model["state"] for model in json.loads(result.stdout)["models"]]


@needs_models
def test_models_are_fetched_once_and_mended_when_damaged(mirror, tmp_path):
    fetch = ("models", "--from", f"{mirror.url}/moved/", "--to", tmp_path / "to", "--json")
    assert states(facecluster(*fetch)) == ["fetched"] * 3
    mirror.requests.clear()
    assert states(facecluster(*fetch)) == ["verified"] * 3
    assert mirror.requests == []

    (tmp_path / "to" / DETECTOR).write_bytes(b"damaged")
    check = facecluster("models", "--check", "--to", tmp_path / "to", check=False)
    assert check.returncode == 1
    assert DETECTOR in check.stderr
    assert states(facecluster(*fetch)) == ["fetched", "verified", "verified"]
    assert (tmp_path / "to" / DETECTOR).read_bytes() == (MODELS / DETECTOR).read_bytes()


@needs_models
def test_models_go_to_the_users_data_folder(mirror, tmp_path):
    variables = {"XDG_DATA_HOME": str(tmp_path), "FACECLUSTER_MODEL_MIRROR": mirror.url}
    facecluster("models", "--from", mirror.url, env=os.environ | variables)
    assert len(list((tmp_path / "facecluster" / "models").iterdir())) == 3


@pytest.mark.parametrize(
    ("size", "cause"), [(None, "404"), (0, "SHA-256"), (232589, "SHA-256"), (9_000_000, "SHA-256")]
)
def test_a_wrong_download_is_refused_and_leaves_no_file(size, cause, mirror, tmp_path):
    (mirror.folder / DETECTOR).unlink(missing_ok=True)
    if size is not None:
        (mirror.folder / DETECTOR).write_bytes(bytes(size))
    result = facecluster("models", "--from", mirror.url, "--to", tmp_path / "to", check=False)
    assert result.returncode == 1
    assert cause in result.stderr
    assert mirror.url in result.stderr
    assert list((tmp_path / "to").iterdir()) == []


def test_the_manual_has_every_verb_and_option():
    manual = run("man", "--warnings", "-l", BUILD / "tools" / "data" / "facecluster.1")
    assert manual.stderr == ""
    for verb in ("recluster", "name", "find", "forget", "join", "evaluate", "render", "models"):
        assert f"facecluster {verb} " in manual.stdout
    options = re.findall(r"^  (--[a-z-]+)", facecluster("--help").stdout, re.MULTILINE)
    assert "--method" in options
    assert [option for option in options if option not in manual.stdout] == []


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("recl", ["recluster"]),
        ("fi", ["find", "film.mp4"]),
        ("film.mp4 --feat", ["--features"]),
        ("film.mp4 --detector h", ["haar"]),
        ("film.mp4 --method = cs", ["csvfc"]),
        ("models --sy", ["--system"]),
    ],
)
def test_bash_completes(line, expected, tmp_path):
    (tmp_path / "film.mp4").touch()
    script = f"""
        source "$0"
        COMP_WORDS=(facecluster {line})
        COMP_CWORD={len(line.split())}
        _facecluster facecluster "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"
        echo "${{COMPREPLY[@]}}"
    """
    completion = ROOT / "tools" / "data" / "facecluster.bash"
    assert run("bash", "-c", script, completion, cwd=tmp_path).stdout.split() == expected


@pytest.fixture
def run_script(tmp_path, mirror):
    """scripts/run in a checkout without models or ../shared, with the build already done."""
    checkout = tmp_path / "a checkout"
    shutil.copytree(ROOT / "scripts", checkout / "scripts")
    with (checkout / "scripts" / "setup.sh").open("a") as setup:
        setup.write("install_packages() { :; }; configure() { :; }; compile() { :; }\n")
    (checkout / "build" / "tools").mkdir(parents=True)
    shutil.copy(BUILD / "config.h", checkout / "build")
    shutil.copy(BUILD / "tools" / "facecluster", checkout / "build" / "tools")
    (checkout / "build" / "gst").symlink_to(BUILD / "gst")
    (checkout / "build" / "deps").symlink_to(BUILD / "deps")
    variables = {"XDG_DATA_HOME": str(tmp_path), "FACECLUSTER_MODEL_MIRROR": mirror.url}
    script = partial(run, checkout / "scripts" / "run", cwd=tmp_path, env=os.environ | variables)

    command = checkout / "build" / "tools" / "facecluster"
    if run(command, "models", "--check", env=os.environ | variables, check=False).returncode == 0:
        pytest.skip("the models are installed for the whole system")
    return script


def test_run_without_models_says_so_and_asks_for_them_once(run_script, mirror, demo, tmp_path):
    shutil.rmtree(mirror.folder)
    shutil.copy(demo.video, tmp_path / "a film.mp4")
    assert "--detector haar --features gray" in run_script("a film.mp4").stderr
    cast = read_cast(tmp_path / "a film.cast")
    assert cast["settings"]["features"] == "gray"
    assert len(cast["people"]) == 2

    json.loads(run_script("recluster", "a film.cast", "--json").stdout)
    assert len(mirror.requests) <= 1  # none, in a build without OpenVINO


@needs_models
def test_run_without_arguments_fetches_the_models_and_casts_the_demo(run_script, tmp_path):
    run_script()
    cast = read_cast(tmp_path / "demo.cast")
    assert cast["settings"]["features"] == "embedding"
    assert len(cast["people"]) == 2


def test_the_count_has_every_outcome_a_crash_and_a_missing_report(tmp_path):
    cases = "".join(
        f"<testcase>{mark}</testcase>" for mark in ("", "", "<failure/>", "<error/>", "<skipped/>")
    )
    (tmp_path / "a.xml").write_text(f"<testsuite>{cases}</testsuite>")
    programs = [("OK", "1..1\nok 1"), ("FAIL", "1..1\nnot ok 1"), ("ERROR", "1..2\nBail out!")]
    lines = [json.dumps({"result": result, "stdout": output}) for result, output in programs]
    (tmp_path / "log.json").write_text("\n".join(lines))
    count = ("python3", ROOT / "scripts" / "count_tests.py", "a.xml", "missing.xml", "log.json")
    result = run(*count, cwd=tmp_path, check=False)
    assert (result.returncode, result.stdout) == (1, "2 passed, 4 failed, 1 skipped\n")
