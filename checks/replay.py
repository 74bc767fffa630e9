"""Replays every trial of some results folders, and drives each page in Chromium.

Usage: replay.py SCREENSHOTS RESULTS...
"""

import csv
import json
import os
import shutil
import subprocess
import sys
from functools import partial
from itertools import groupby
from pathlib import Path

from playwright.sync_api import Browser, Page, ViewportSize, sync_playwright

Row = dict[str, str]

WIDE: ViewportSize = {"width": 1280, "height": 800}
PHONE: ViewportSize = {"width": 390, "height": 740}
MAX_BYTES = 2_000_000
ENDINGS = {
    "solved": "solved the puzzle",
    "evaluations": "used up its budget",
    "seconds": "ran out of time",
    "finished": "stopped by itself",
}
OFFLINE = [
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def rows(path: Path) -> list[Row]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def digits(grid: str) -> list[str]:
    """The cells of a stored grid, with a blank as no text."""
    cells = grid.replace("/", " ").split() if " " in grid else list(grid.replace("/", ""))
    return ["" if cell == "." else cell for cell in cells]


def frame(page: Page) -> int:
    return int(page.input_value("#scrub"))


def click_within(page: Page, selector: str, share: float) -> None:
    target = page.locator(selector).first
    box = target.bounding_box()
    assert box is not None
    target.click(position={"x": share * box["width"], "y": box["height"] / 2})


def check_last_frame(page: Page, trial: Row, puzzle: Row) -> None:
    page.keyboard.press("End")
    shown, givens = page.locator("#digits text").all_text_contents(), digits(puzzle["grid"])
    assert shown == digits(trial["grid"]), "the last frame is not the stored grid"
    assert page.locator("#paper .given").count() == sum(map(bool, givens))
    if puzzle["solutions"] == "1":
        wrong = sum(a != b for a, b in zip(shown, digits(puzzle["smallest"]), strict=True))
        assert page.locator("#paper .wrong").count() == wrong
        assert page.text_content("span[data-curve=distance] b") == f"{wrong:,}"
    elif trial["solved"] == "false":
        assert page.locator("#paper .wrong").count() == 0
    if all(shown):
        assert (page.locator("#digits .clash").count() == 0) == (trial["solved"] == "true")
    assert bool(page.inner_text("#broken")) == (page.locator("#digits .clash").count() > 0)
    assert page.text_content("span[data-curve=best] b") == f"{int(trial['best_fitness']):,}"
    assert page.inner_text("h1") == page.title() == f"{trial['solver']} on {trial['puzzle']}"
    assert page.locator("script").count() == 2
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), (
        "the page scrolls sideways"
    )


def check_curves(page: Page, trial: Row, trace: list[Row]) -> None:
    """The lines join only neighbouring frames, and the best grid lies where it was found."""
    frames = json.loads(page.text_content("#playback") or "")["frames"]
    summary, is_solved = page.inner_text("#summary"), trial["solved"] == "true"
    assert ENDINGS[trial["stop"]] in summary, summary
    assert "Fitness counts" in page.inner_text("footer")
    if len(frames) == 1:
        assert "no search to play" in summary or not is_solved
        assert page.locator("#play").is_hidden()
        return
    search = frames if is_solved else frames[:-1]
    for field in ["fitness", "mean", "control", "diversity"]:
        runs = groupby(search, key=lambda frame: frame[field] is not None)
        lines = page.locator(f"polyline[data-curve={field}]").all()
        drawn = [len((line.get_attribute("points") or "").split()) - 1 for line in lines]
        assert drawn == [len(list(run)) for is_known, run in runs if is_known], field
    if not is_solved:
        found = min(
            int(row["evaluations"]) for row in trace if row["best_fitness"] == trial["best_fitness"]
        )
        assert f"found at evaluation {found:,}," in page.inner_text("#status")
        assert f"since evaluation {found:,}," in summary or found == int(trial["evaluations"])
    # However high the search began, it uses the height, and its last few faults have room.
    best = page.locator("polyline[data-curve=best]").get_attribute("points") or ""
    heights = [float(point.split(",")[1]) for point in best.split()]
    if frames[0]["best"] > 3 * frames[-1]["best"] > 30:
        assert heights[-1] - heights[0] > 80, "the search lies flat"
    if frames[-1]["best"] <= 10 and frames[0]["best"] >= 4:
        ticks = page.locator("figure svg").first.locator("text[text-anchor=end]")
        assert ticks.all_text_contents()[:2] == ["0", "2"]


def check_touch(browser: Browser, address: str) -> None:
    """A finger that scrolls from a curve leaves the frame alone. One that slides along it seeks."""
    context = browser.new_context(viewport=PHONE, has_touch=True, is_mobile=True)
    page = context.new_page()
    page.goto(address)
    session, curve = context.new_cdp_session(page), page.locator("figure svg").first
    for across, down in [(1, -6), (6, 0)]:
        curve.scroll_into_view_if_needed()
        box = curve.bounding_box()
        assert box is not None
        for step in range(12):
            point = {"x": box["x"] + 200 + across * step, "y": box["y"] + 100 + down * step}
            kind = "touchMove" if step else "touchStart"
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        page.wait_for_timeout(500)
        assert (frame(page) == 0) == (down != 0), "a scroll seeks, or a slide does not"
    context.close()


def check_keys_after_clicks(page: Page) -> None:
    for control in ["#forward", "#log", "#log", "#scrub", "#speed"]:
        page.click(control)
        page.keyboard.press("Escape")
        page.keyboard.press("Home")
        page.keyboard.press("ArrowRight")
        assert frame(page) == 1, control
        page.keyboard.press("Space")
        assert page.inner_text("#play") == "Pause", control
        page.keyboard.press("Space")
        assert page.inner_text("#play") == "Play", control
    assert page.input_value("#speed") == "25"
    assert not page.is_checked("#log")


def check_controls(page: Page) -> None:
    page.keyboard.press("End")
    last, cursor = frame(page), page.locator(".cursor").first
    at_end = cursor.get_attribute("transform")
    assert last > 100
    for key, expected in [
        ("ArrowLeft", last - 1),
        ("Home", 0),
        ("ArrowRight", 1),
        ("Shift+ArrowRight", 21),
    ]:
        page.keyboard.press(key)
        assert frame(page) == expected, key
    assert cursor.get_attribute("transform") != at_end

    for toggle in [partial(page.keyboard.press, "Space"), partial(page.click, "#play")]:
        page.keyboard.press("Home")
        toggle()
        page.wait_for_function("Number(document.getElementById('scrub').value) > 2")
        toggle()
        paused = frame(page)
        page.wait_for_timeout(200)
        assert frame(page) == paused < last, "it does not pause"
    page.click("#forward")
    assert frame(page) == paused + 1
    page.click("#back")
    assert frame(page) == paused

    click_within(page, "#scrub", 0.5)
    assert 0.4 * last < frame(page) < 0.6 * last
    before = frame(page)
    page.keyboard.press("ArrowRight")
    assert frame(page) == before + 1, "a key steps twice when the slider has the focus"
    places = []
    for is_log in [False, True]:
        page.set_checked("#log", is_log)
        click_within(page, "figure svg", 0.6)
        places.append(frame(page))
    assert 0 < places[1] < places[0] < last
    page.set_checked("#log", False)


def replay(folder: Path, trial: Row) -> Path:
    out = folder / "replay.html"
    choice = [f"--{key}={trial[key]}" for key in ["solver", "puzzle", "replicate"]]
    subprocess.run(
        [os.environ["SUDOKU_BENCH"], "replay", folder, *choice, "--out", out], check=True
    )
    assert out.stat().st_size < MAX_BYTES
    return out


def main(screenshots: Path, folders: list[Path]) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        page = browser.new_page()
        faults: list[str] = []
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on(
            "request",
            lambda request: (
                None if request.url.endswith("/replay.html") else faults.append(request.url)
            ),
        )
        for folder in folders:
            puzzles = {puzzle["puzzle"]: puzzle for puzzle in rows(folder / "puzzles.csv")}
            traces = rows(folder / "traces.csv")
            for number, trial in enumerate(rows(folder / "trials.csv")):
                address = replay(folder, trial).resolve().as_uri()
                key = ["solver", "puzzle", "replicate"]
                trace = [row for row in traces if all(row[part] == trial[part] for part in key)]
                is_driven = number == 0 and int(trial["evaluations"]) > 1000
                if is_driven:
                    check_touch(browser, address)
                for size in [WIDE, PHONE]:
                    page.emulate_media(color_scheme="light" if size is WIDE else "dark")
                    page.set_viewport_size(size)
                    page.goto(address)
                    if is_driven:
                        check_controls(page)
                        check_keys_after_clicks(page)
                    check_last_frame(page, trial, puzzles[trial["puzzle"]])
                    check_curves(page, trial, trace)
                    page.screenshot(
                        path=screenshots / f"{folder.name}-{number}-{size['width']}.png",
                        full_page=True,
                    )
                assert not faults, faults
    print("ok")


if __name__ == "__main__":
    main(Path(sys.argv[1]), [Path(folder) for folder in sys.argv[2:]])
