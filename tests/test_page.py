"""index.html in a real browser."""

import shutil
import time

import pytest
from support import facecluster, needs_models, read_cast, read_faces

HOSTILE_NAMES = [
    "=1+1",
    "<b>",
    "a --> b",
    'Zoë "Z", Jr.',
    "</script><script>document.title='run'</script>",
    "'t Hart & <img src=x onerror=\"document.title='run'\">",
]

pytestmark = [
    needs_models,
    pytest.mark.skipif(not shutil.which("chromedriver"), reason="needs chromium-driver"),
]


def open_browser():
    from selenium import webdriver
    from selenium.webdriver.chrome.service import Service

    options = webdriver.ChromeOptions()
    for flag in (
        "--headless=new",
        "--no-sandbox",
        "--disable-dev-shm-usage",
        "--disable-background-networking",
        "--host-resolver-rules=MAP * ~NOTFOUND",
        "--window-size=1280,1400",
    ):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


def wait_for(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)


class Page:
    def __init__(self, browser, cast, downloads):
        self.browser, self.cast, self.downloads = browser, cast, downloads
        self.open()

    def open(self):
        self.browser.get((self.cast / "index.html").as_uri())

    def all(self, selector):
        return self.browser.find_elements("css selector", selector)

    def texts(self, selector):
        return [element.get_attribute("textContent") for element in self.all(selector)]

    def click(self, selector, index=0):
        element = self.all(selector)[index]
        self.browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
        element.click()

    def type_name(self, index, name):
        self.all("article input")[index].send_keys(name + "\n")

    def save_and_recluster(self):
        saved = self.downloads / "corrections.csv"
        self.browser.execute_cdp_cmd(
            "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(saved.parent)}
        )
        self.click("#save")
        # Chromium reserves the name with an empty file, then moves the whole download over it.
        wait_for(lambda: saved.exists() and saved.stat().st_size)
        saved.rename(self.cast / saved.name)
        assert facecluster("recluster", self.cast).stderr == ""
        self.open()
        return read_cast(self.cast)["people"]


def tracks_of(person):
    return sorted(track for appearance in person["appearances"] for track in appearance["tracks"])


@pytest.fixture(scope="module")
def browser():
    with open_browser() as browser:
        yield browser


@pytest.fixture(scope="module")
def made(demo, tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    video = shutil.copy(demo.video, folder / "<i>take #1 100%.mp4")
    facecluster(video, "-o", folder / "made.cast")
    return folder / "made.cast"


@pytest.fixture
def page(browser, made, tmp_path):
    """A copy beside the original, so that its way to the video holds."""
    cast = shutil.copytree(made, made.with_name("copy.cast"))
    browser.get_log("browser")
    yield Page(browser, cast, tmp_path)
    shutil.rmtree(cast)
    assert [entry for entry in browser.get_log("browser") if entry["source"] != "network"] == []


def test_shows_each_person_with_portrait_lane_tracks_and_timecodes(page):
    people = read_cast(page.cast)["people"]
    assert page.browser.title == "Cast of <i>take #1 100%.mp4"
    assert page.texts("#sheet b") == ["Person 1", "Person 2"]
    assert page.texts("#sheet small") == [f"{person['screen_time']:.1f} s" for person in people]
    assert len(page.all("#timeline canvas")) == 2
    assert len(page.all(".track img")) == len({face["track"] for face in read_faces(page.cast)})
    wait_for(lambda: all(image.get_property("naturalWidth") for image in page.all("#sheet img")))
    assert "00:00:00:00 – 00:00:01:15" in page.texts(".appearances button")


def test_gives_away_no_folder_names(page):
    assert str(page.cast.parent) not in (page.cast / "index.html").read_text()


@pytest.mark.parametrize("first", range(0, len(HOSTILE_NAMES), 2))
def test_typed_names_stay_text_through_the_file_and_back(page, first):
    names = HOSTILE_NAMES[first : first + 2]
    for index, name in enumerate(names):
        page.type_name(index, name)
    assert [person["name"] for person in page.save_and_recluster()] == names
    assert page.texts("#sheet b") == names
    assert page.browser.title.startswith("Cast of")
    assert not page.all("i, b b, img[src=x]")


def test_merging_by_pointing_keeps_the_name(page):
    page.type_name(1, "Grace")
    page.click("article .merge", 1)
    page.click("#chooser-people .card")
    assert page.texts("#sheet b") == ["Grace"]
    assert [person["name"] for person in page.save_and_recluster()] == ["Grace"]


def test_one_name_for_two_people_merges_them(page):
    page.type_name(0, "Grace")
    page.type_name(1, "Grace")
    assert page.texts("#sheet b") == ["Grace"]
    assert [person["name"] for person in page.save_and_recluster()] == ["Grace"]


@pytest.mark.parametrize("index", range(3))
def test_a_moved_track_goes_alone_and_leaves_the_name(page, index):
    first, second = map(tracks_of, read_cast(page.cast)["people"])
    page.type_name(0, "Ada")
    page.click(".track", index)
    page.click("#chooser-people .card")
    moved = first.pop(index)
    people = {person["name"]: tracks_of(person) for person in page.save_and_recluster()}
    assert people == {"Ada": first, None: sorted([*second, moved])}


@pytest.mark.parametrize("action", [0, 1], ids=["move", "split"])
def test_a_track_becomes_a_new_person_and_earlier_rows_stay(page, action):
    facecluster("name", page.cast, 2, "Grace")
    page.open()
    page.click(".track")
    page.click("#chooser-actions button", action)
    people = page.save_and_recluster()
    assert len(people) == 3
    assert [person["id"] for person in people if person["name"] == "Grace"] == [2]


def test_the_source_plays_from_an_appearance(page):
    appearances = read_cast(page.cast)["people"][0]["appearances"]
    page.click(".appearances button", len(appearances) - 1)
    played = "const {played} = document.querySelector('video'); return played.length && played"
    wait_for(lambda: page.browser.execute_script(f"{played}.length"))
    start = page.browser.execute_script(f"{played}.start(0)")
    assert start == pytest.approx(appearances[-1]["start"], abs=0.05)


def test_a_page_sent_on_alone_says_that_the_video_is_missing(page, tmp_path):
    page.browser.get(shutil.copy(page.cast / "index.html", tmp_path / "cast.html").as_uri())
    assert len(page.all("#sheet img")) == 2
    page.click("#timeline canvas")
    wait_for(lambda: "not at hand" in page.texts("#playing")[0])
