// A click on a heading sorts the rows of each group by that column. Empty cells stay last.
for (const heading of document.querySelectorAll(".table th")) {
  heading.addEventListener("click", () => {
    const sign = heading.ariaSort === "ascending" ? -1 : 1;
    for (const other of heading.parentElement.cells) other.ariaSort = null;
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
    const number = (cell) => Number(cell.dataset.value?.replace("inf", "Infinity"));
    const compare = heading.matches(".number")
      ? (a, b) => isNaN(number(a)) - isNaN(number(b)) || sign * (number(a) - number(b)) || 0
      : (a, b) => sign * a.textContent.localeCompare(b.textContent, "en", { numeric: true });
    const cell = (row) => row.cells[heading.cellIndex];
    for (const group of heading.closest("table").tBodies) {
      group.append(...[...group.rows].sort((a, b) => compare(cell(a), cell(b))));
    }
  });
}

// In a table of groups it takes two columns to name a row, so both stay in view if there is room.
for (const frame of document.querySelectorAll(".table:has(tbody + tbody)")) {
  frame.addEventListener("scroll", () => {
    const [first, second] = [...frame.querySelectorAll("th")].map((heading) => heading.offsetWidth);
    frame.style.setProperty("--first", `${first}px`);
    frame.classList.toggle("paired", first + second < 0.65 * frame.clientWidth);
  });
}
