"""The pages in Chromium, from disk and from a web server, at desktop and phone size."""

import re

import pytest

import visdiar
from browsing import BROWSER, chromium, served, visiting
from stored_results import HOSTILE, cost, enter, hostile_site, write_corpus
from toy_corpus import write_corpus as write_filmed_corpus
from visdiar import Store, Turns
from visdiar.formats import write_turns
from visdiar.report import compare, write_comparison, write_site

expect = pytest.importorskip("playwright.sync_api").expect
pytestmark = pytest.mark.skipif(not BROWSER, reason="needs Chromium, or VISDIAR_TEST_BROWSER")

REFERENCE = Turns([(0, 40, "Ana"), (40, 80, "Ben"), (90, 120, "Ana")])
FLAWED = Turns(
    [
        (0, 10, "Ana"),
        (14, 40, "Ana"),
        (40, 55, "Ben"),
        (55, 75, "Ana"),
        (75, 86, "Ben"),
        (90, 120, "Ana"),
    ]
)


LONG = "Participant with a long name, number 2", "Participant with a long name, number 1"
RECORD_TEXT = """() => {
    const pen = CanvasRenderingContext2D.prototype, write = pen.fillText;
    window.written = [];
    pen.fillText = function (text, x, y) { x || written.push(text); write.call(this, text, x, y); };
}"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("pages")


@pytest.fixture(scope="module")
def server(folder):
    with served(folder) as address:
        yield address


@pytest.fixture(params=["file 1280", "file 360", "http 1280", "http 360"])
def visit(request, browser, folder, server):
    scheme, width = request.param.split()

    def visit(path):
        url = server + path.relative_to(folder).as_posix()
        return visiting(browser, url if scheme == "http" else path, int(width))

    return visit


@pytest.fixture(scope="module")
def filmed(folder):
    """A board with video, whose people are listed in another order than that of their names."""
    corpus = write_filmed_corpus(folder / "filmed", recordings=1)
    manifest = corpus / "dataset.toml"
    text = re.sub(
        'name = "([AB])"', lambda m: f'name = "{LONG[m[1] == "B"]}"', manifest.read_text()
    )
    manifest.write_text(text)
    write_turns(corpus / "r0.rttm", {"r0": Turns([(0, 3, LONG[1]), (3, 6, LONG[0])])})
    enter(corpus / "results", visdiar.load_protocol(corpus), "a")
    steps = []
    store, site = Store(corpus / "results"), corpus / "site"
    write_site(store, site, video=True, show_restricted=True, progress=steps.append)
    assert steps == ["Video 1/1 of toy: r0"]
    yield next(site.glob("toy-*"))
    write_site(store, site, show_restricted=True)
    assert not list(site.rglob("*.mp4"))


@pytest.fixture(scope="module")
def board(folder):
    protocol = write_corpus(folder / "corpus", {f"m{i}": REFERENCE for i in range(6)})
    results, online = folder / "results", {"latency": 0.0}
    enter(results, protocol, "slow", 0.09, cost=cost(600))
    enter(results, protocol, "quick", 0.5, cost=cost(1), method=online)
    enter(results, protocol, "flawed", outputs={each.id: FLAWED for each in protocol.tests})
    enter(results, protocol, "ears", 0.7, cost=cost(0.1), method={"inputs": ["audio"], **online})
    enter(results, protocol, "dice", 0.9, cost=cost(0.001), method={"chance": True})
    write_site(Store(results), folder / "site")
    [board] = (folder / "site").glob("talks-*")
    write_comparison(compare(Store(results), "slow", "flawed"), board / "pair.html")
    return board


def systems(page):
    return page.locator(".board tr[data-group]:visible a").all_inner_texts()


def view(page):
    """The start and end of what the timeline shows, and its cursor, once it has been drawn."""
    page.wait_for_selector("#timeline[data-to]")
    page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
    shown = page.locator("#timeline").evaluate("(figure) => ({ ...figure.dataset })")
    return [float(shown[key]) for key in ("from", "to", "cursor")]


def point(page, share):
    """Where the lanes are a share of the way across."""
    lanes = page.get_by_role("application")
    lanes.scroll_into_view_if_needed()
    box = lanes.bounding_box()
    left = 64 if box["width"] < 600 else 110
    return box["x"] + left + share * (box["width"] - left), box["y"] + 60


def test_sorting_stays_within_groups_and_filters_combine(visit, board):
    with visit(board / "index.html") as page:
        assert systems(page) == ["slow", "flawed", "quick", "ears"]
        page.get_by_role("button", name="Speed").click()
        assert systems(page) == ["quick", "slow", "flawed", "ears"]
        page.keyboard.press("Enter")
        assert systems(page) == ["slow", "quick", "flawed", "ears"]
        page.locator(".board").get_by_role("button", name="Miss").click()
        assert systems(page) == ["flawed", "slow", "quick", "ears"]

        page.get_by_label("Online only").check()
        assert systems(page) == ["quick", "ears"]
        page.get_by_label("Inputs").select_option(label="Video")
        assert systems(page) == ["quick"]
        expect(page.get_by_text("best one-at-a-time")).to_be_visible()

        page.get_by_role("link", name="quick").click()
        page.go_back()
        expect(page.get_by_label("Online only")).to_be_checked()
        assert systems(page) == ["quick"]
        page.get_by_label("Online only").uncheck()
        assert systems(page) == ["flawed", "slow", "quick"]
        page.get_by_role("button", name="Rank").click()
        assert systems(page) == ["slow", "flawed", "quick"]

        for text, count in ("submitted", 0), ("DICE", 1), ("best", 2):
            page.get_by_label("Find").fill(text)
            assert page.locator(".board [data-name]:visible").count() == count
            expect(page.locator("[name=count]")).to_have_text(f"{count} of 7 rows")


def test_the_timeline_zooms_pans_and_seeks(visit, board):
    [result] = board.glob("flawed-*.html")
    with visit(result) as page:
        page.get_by_role("link", name="m2").click()
        assert view(page) == [0, 120, 0]
        assert page.locator("[name=recording] :checked").inner_text() == "m2"
        told = {12: "Ana (missed)", 30: "Ana", 65: "Ana (confusion)", 83: "Ben (false alarm)"}
        for time, words in told.items():
            page.mouse.click(*point(page, time / 120))
            assert view(page)[2] == pytest.approx(time, abs=0.5)
            assert page.locator("#readout").inner_text().endswith(f"flawed: {words}")

        page.get_by_role("button", name="Worst stretch").click()
        start, end, _ = view(page)
        assert (start, end) == pytest.approx((55, 75), abs=2)
        said = page.locator("[name=stretch]").inner_text()
        assert re.fullmatch(r"Worst stretch 1 of \d \(flawed\): \d\d\.\d s of errors from .*", said)
        page.get_by_role("button", name="Zoom in").click()
        assert view(page)[:2] == pytest.approx([start + 5, end - 5])
        page.mouse.move(*point(page, 0.75))
        page.mouse.down()
        page.mouse.move(*point(page, 0.25))
        page.mouse.up()
        assert view(page)[:2] == pytest.approx([start + 10, end], abs=0.1)
        page.keyboard.down("Control")
        page.mouse.wheel(0, -300)
        page.keyboard.up("Control")
        page.wait_for_function("(({ from, to }) => to - from < 5)(timeline.dataset)")

        for key in "0", "Home", "ArrowRight", "+":
            page.keyboard.press(key)
        assert view(page) == pytest.approx([1.2, 61.2, 2.4])
        page.locator("[name=b]").select_option(label="quick")
        expect(page.locator("#readout")).to_contain_text("quick: Ana")


def test_two_fingers_zoom(browser, board):
    with visiting(browser, board / "timeline.html", 360, has_touch=True) as page:
        view(page)
        screen = page.context.new_cdp_session(page)
        for kind, reach in ("touchStart", 0.1), ("touchMove", 0.2), ("touchMove", 0.4):
            places = point(page, 0.5 - reach), point(page, 0.5 + reach)
            fingers = [{"x": x, "y": y, "id": i} for i, (x, y) in enumerate(places)]
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
        assert view(page)[:2] == pytest.approx([45, 75], abs=1)


@pytest.mark.parametrize(("scheme", "colour"), [("light", "#a8326e"), ("dark", "#d1558f")])
def test_a_comparison_links_to_a_disagreement_and_paints_it(browser, board, scheme, colour):
    with visiting(browser, board / "pair.html", color_scheme=scheme) as page:
        count = """(canvas, colour) => {
            const { width, height } = canvas;
            const { data } = canvas.getContext("2d").getImageData(0, 0, width, height);
            const wanted = new Uint32Array(new Uint8Array([...colour, 255]).buffer)[0];
            return new Uint32Array(data.buffer).filter((pixel) => pixel === wanted).length;
        }"""
        page.locator("a[href*='from=']").first.click()
        page.wait_for_function("timeline.dataset.from > 50")
        painted = page.get_by_role("application").evaluate(count, list(bytes.fromhex(colour[1:])))
        assert painted > 0.8 * 16 * 1000


def test_no_page_is_wider_than_a_phone_and_tables_need_no_script(browser, board):
    for path in [board.parent / "index.html", *board.glob("*.html")]:
        with visiting(browser, path, 360) as page:
            assert page.evaluate("document.documentElement.scrollWidth") <= 360, path.name
    with visiting(browser, board / "index.html", java_script_enabled=False) as page:
        assert systems(page) == ["slow", "flawed", "quick", "ears"]
        expect(page.locator("#filters")).to_be_hidden()


def test_hostile_names_run_nothing(browser, tmp_path):
    site = hostile_site(tmp_path)
    for path in [site / "pair.html", *site.glob("*/timeline.html")]:
        with visiting(browser, path, 360) as page:
            expect(page.locator("#readout")).to_contain_text(f"Reference: {HOSTILE[0]}")
            assert page.locator("[name=recording] option").all_inner_texts() == sorted(HOSTILE)
            assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_table_is_easy_to_hit_and_keeps_its_names_in_view(visit, board):
    with visit(board / "index.html") as page:
        for button in page.locator(".board th button").all():
            box = button.bounding_box()
            assert min(box["width"], box["height"]) >= 24
            assert "↕" in button.evaluate("(b) => getComputedStyle(b, '::after').content")
        page.locator(".scroll").first.evaluate("(box) => box.scrollTo(2000, 0)")
        assert page.get_by_role("link", name="slow").bounding_box()["x"] >= 0
        assert page.get_by_text("Chance", exact=True).first.bounding_box()["x"] >= 0
        assert "×" not in page.locator("[data-name=dice]").inner_text()
        assert "<code>" not in page.inner_text("main")


def test_the_timeline_keeps_its_place_and_leaves_the_page_its_wheel(visit, board):
    with visit(board / "pair.html") as page:
        link = page.locator("a[href*='from=']").first
        for _ in range(2):
            link.click()
            page.wait_for_function("timeline.dataset.from > 50")
            page.get_by_role("button", name="Whole").click()
            assert view(page)[:2] == [0, 120]
        page.keyboard.press("+")
        place = view(page)
        assert place[1] - place[0] == 60
        page.locator("[name=a]").select_option(label="flawed")
        expect(page.locator("#readout")).to_contain_text("A: flawed")
        assert view(page) == place
        page.mouse.move(*point(page, 0.5))
        scrolled = page.evaluate("scrollY")
        page.mouse.wheel(0, -200)
        page.wait_for_function(f"scrollY < {scrolled}")
        assert view(page) == place


def test_video_has_names_seeks_and_can_be_left_behind_while_it_plays(visit, filmed):
    with visit(filmed / "timeline.html") as page:
        page.evaluate(RECORD_TEXT)
        page.wait_for_function("document.querySelector('video').seekable.length")
        page.wait_for_function("document.querySelector('video').seekable.end(0) > 0")
        video = page.locator("video")
        assert video.get_attribute("controls") is None
        expect(page.locator("#pictures")).to_have_text(f"From left to right: {LONG[0]} | {LONG[1]}")
        # The reference ends at 6 s, and nothing says how long the recording is.
        assert view(page)[1] == pytest.approx(video.evaluate("(v) => v.duration"), abs=0.1)
        assert view(page)[1] == pytest.approx(12, abs=0.1)
        page.mouse.click(*point(page, 0.5))
        page.wait_for_function("!document.querySelector('video').seeking")
        assert video.evaluate("(video) => video.currentTime") == pytest.approx(6, abs=0.1)
        assert view(page)[2] == pytest.approx(6, abs=0.1)
        names = "".join(page.evaluate("written")).rpartition("Reference")[2]
        assert names.startswith("".join(LONG))

        for name in "Zoom in", "Zoom in", "Play":
            page.get_by_role("button", name=name).click()
        page.wait_for_function("timeline.dataset.cursor > 6.1")
        page.evaluate("for (const _ of Array(9)) document.forms[0].earlier.click()")
        start, _, cursor = view(page)
        page.wait_for_function(f"timeline.dataset.cursor > {cursor + 0.1}")
        assert view(page)[0] == start == 0


def test_a_large_corpus_loads_a_few_recordings_at_a_time(browser, tmp_path):
    references = {f"c{i:02}": Turns([(0, 10 + i, f"P{i}")]) for i in range(60)}
    references["c58"] = Turns([(i / 4, (i + 1) / 4, f"face {i}") for i in range(400)])
    enter(tmp_path / "results", write_corpus(tmp_path / "corpus", references), "a")
    write_site(Store(tmp_path / "results"), tmp_path / "site")
    [path] = tmp_path.glob("site/*/timeline.html")
    assert '"times"' not in path.read_text("utf-8")
    with visiting(browser, path, address="#recording=57") as page:
        expect(page.locator("#readout")).to_contain_text("Reference: P57 · a: P57")
        assert page.locator("script[src]").count() == 2
        page.locator("[name=recording]").select_option(label="c58")
        expect(page.locator("#readout")).to_contain_text("face 0")
        assert page.get_by_role("application").bounding_box()["height"] < 900
