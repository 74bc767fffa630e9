"""Replays every trial of some results folders, and drives each page in Chromium.

Usage: replay.py SCREENSHOTS RESULTS...
"""

import csv
import os
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import Page, ViewportSize, sync_playwright

Row = dict[str, str]

WIDE: ViewportSize = {"width": 1200, "height": 800}
PHONE: ViewportSize = {"width": 360, "height": 740}
MAX_BYTES = 2_000_000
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
        assert page.inner_text("span[data-curve=distance] b") == f"{wrong:,}"
    elif trial["solved"] == "false":
        assert page.locator("#paper .wrong").count() == 0
    if all(shown):
        assert (page.locator("#digits .clash").count() == 0) == (trial["solved"] == "true")
    assert page.inner_text("span[data-curve=best] b") == f"{int(trial['best_fitness']):,}"
    assert page.inner_text("h1") == page.title() == f"{trial['solver']} on {trial['puzzle']}"
    assert page.locator("script").count() == 2
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), (
        "the page scrolls sideways"
    )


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

    for toggle in [lambda: page.keyboard.press("Space"), lambda: page.click("#play")]:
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
            for number, trial in enumerate(rows(folder / "trials.csv")):
                address = replay(folder, trial).resolve().as_uri()
                for size in [WIDE, PHONE]:
                    page.set_viewport_size(size)
                    page.goto(address)
                    if number == 0:
                        check_controls(page)
                    check_last_frame(page, trial, puzzles[trial["puzzle"]])
                    page.screenshot(
                        path=screenshots / f"{folder.name}-{number}-{size['width']}.png",
                        full_page=True,
                    )
                assert not faults, faults
    print("ok")


if __name__ == "__main__":
    main(Path(sys.argv[1]), [Path(folder) for folder in sys.argv[2:]])
