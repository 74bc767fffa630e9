"""Drives the report of each results folder in Chromium. Run by report.sh.

Usage: report.py SCREENSHOTS RESULTS...
"""

import csv
import math
import re
import shutil
import sys
from pathlib import Path
from urllib.parse import unquote, urlparse

from playwright.sync_api import FloatRect, Locator, Page, ViewportSize, sync_playwright
from replay import OFFLINE, rows

WIDE: ViewportSize = {"width": 1280, "height": 800}
PHONE: ViewportSize = {"width": 390, "height": 844}
# What each page must say first.
ANSWERS = {
    "reproduction": "sa wins on evaluations",
    "sweep": "leads on evaluations",
    "kinds": " on evaluations",
    "interrupted": "So far|unfinished",
    "unsolved": "Nothing was solved",
    "errors": "Every trial ended in an error",
}
CELLS = """table => [...table.querySelectorAll("tbody tr")].map(row => [...row.cells].map(
    cell => [cell.dataset.value ?? null, cell.textContent, cell.matches(".number")]))"""
# The factors between a stored number and its text: none, per cent, milliseconds and microseconds.
SCALES = [1, 100, 1e3, 1e6]


def number(text: str) -> float:
    try:
        return float(text.replace(",", "").replace("∞", "inf"))
    except ValueError:
        return math.nan


def box_of(element: Locator) -> FloatRect:
    box = element.bounding_box()
    assert box, element
    return box


def check_first_screen(page: Page, folder: Path) -> None:
    answer = page.inner_text("#answer")
    assert re.search(ANSWERS[folder.name], answer), answer
    if typical := re.search(r"typical ([\d,.]+) evaluations", answer):
        stored = float(rows(folder / "report/ranking.csv")[0]["typical_evaluations"])
        assert math.isclose(number(typical[1]), stored, rel_tol=0.005), answer
    pictures = page.locator(".headline svg:visible").all()
    assert len(pictures) == 2 or folder.name in ["unsolved", "errors"]
    if page.viewport_size == WIDE:
        for picture in pictures:
            box = box_of(picture)
            # A sweep's 36 rows run past the screen, but its best are in view.
            assert box["y"] + min(box["height"], 400) <= WIDE["height"], box


def check_links(page: Page, folder: Path) -> None:
    """Every link leads somewhere, and every file of the report has a link."""
    unlinked = {path for path in (folder / "report").glob("[!.]*") if path.name != "index.html"}
    for address in page.eval_on_selector_all("a", "links => links.map(link => link.href)"):
        path = Path(unquote(urlparse(address).path))
        assert address.startswith("file:"), address
        assert path.stat().st_size > 0, address
        unlinked.discard(path)
    assert not unlinked, unlinked
    assert page.locator("details:not([open])").count() > 0
    for link in page.locator("nav a").all():
        link.click()
        part = page.locator(link.get_attribute("href") or "")
        assert part.get_attribute("open") is not None
        assert -1 <= box_of(part)["y"] < WIDE["height"]
    assert page.locator("details:not([open])").count() == 0


def check_numbers(page: Page, folder: Path) -> None:
    """Each row of each table is one of its CSV file, and its text is its value rounded."""
    for table in page.locator("table[data-name]").all():
        name, shown = table.get_attribute("data-name"), table.evaluate(CELLS)
        with (folder / f"report/{name}.csv").open(newline="", encoding="utf-8") as file:
            stored = list(csv.reader(file))[1:]
        assert len(shown) == len(stored) or name == "by-puzzle", name
        for row in shown:
            values = {float(value) for value, _, _ in row if value}
            texts = {text for _, text, is_number in row if not is_number}
            assert any(
                values <= set(map(number, fields))
                and texts <= {*fields, *(field.removeprefix("'") for field in fields)}
                for fields in stored
            ), (name, row)
            for value, text, _ in row:
                if value and text[0] not in "<>":
                    read = number(re.split("[ %]", text)[0])
                    assert any(
                        math.isclose(read, float(value) * scale, rel_tol=0.006, abs_tol=0.051)
                        for scale in SCALES
                    ), (name, value, text)
    overall = {
        row["solver"]: row for row in rows(folder / "report/summary.csv") if row["puzzle"] == "all"
    }
    for row in rows(folder / "report/ranking.csv"):
        for key in ["solved", "trials", "typical_seconds"]:
            assert number(row[key]) == number(overall[row["solver"]][key]), row


def check_tables(page: Page) -> None:
    """They sort both ways, and keep their first column in view."""
    table = page.locator("table[data-name=ranking]")
    for is_reversed in [False, True]:
        table.locator("th button").nth(2).click()
        values = [float(row[2][0]) for row in table.evaluate(CELLS)]
        assert values == sorted(values, reverse=is_reversed), values
    for frame in page.locator(".table").all():
        frame.evaluate("frame => { frame.scrollLeft = frame.scrollWidth }")
        assert box_of(frame.locator("td").first)["x"] >= 0
        frame.evaluate("frame => { frame.scrollLeft = 0 }")


def check_maps(page: Page) -> None:
    for figure in page.locator("figure[id^=heat-map]").all():
        cell = figure.locator(".tip:visible").first
        cell.hover()
        # A scroll hides the tip, and its event comes late.
        page.wait_for_timeout(200)
        cell.click()
        assert re.search(r"\d", page.inner_text("#tip"))
        assert page.is_visible("#tip")


def check_page(page: Page, folder: Path, screenshots: Path) -> None:
    address = (folder / "report/index.html").as_uri()
    for size in [WIDE, PHONE]:
        stem = f"{screenshots / folder.name}-{size['width']}"
        page.set_viewport_size(size)
        page.goto(address)
        check_first_screen(page, folder)
        page.screenshot(path=f"{stem}-first.png")
        page.screenshot(path=f"{stem}.png", full_page=True)
        check_links(page, folder)
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]
        check_numbers(page, folder)
        check_tables(page)
        check_maps(page)
        page.emulate_media(color_scheme="dark")
        assert page.evaluate("getComputedStyle(document.body).color") == "rgb(230, 230, 230)"
        page.screenshot(path=f"{stem}-dark.png", full_page=True)
        page.emulate_media(color_scheme="light")
    page.goto(address)
    page.pdf(path=screenshots / f"{folder.name}.pdf")


def main(screenshots: Path, folders: list[Path]) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        page = browser.new_page()
        faults: list[str] = []
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on(
            "request",
            lambda request: None if "/index.html" in request.url else faults.append(request.url),
        )
        for folder in folders:
            check_page(page, folder.resolve(), screenshots)
            assert not faults, faults
            print(f"ok {folder.name}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), [Path(folder) for folder in sys.argv[2:]])
