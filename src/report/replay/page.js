"use strict";

const byId = (id) => document.getElementById(id);
const { width, lowest, givens, solution, end, goes_back: goesBack, frames } = JSON.parse(byId("playback").textContent);
const last = frames.length - 1;
// The frames that follow one another in time.
const search = goesBack ? frames.slice(0, last) : frames;
let current = 0;
let timer = null;

function add(parent, tag, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

const whole = new Intl.NumberFormat("en").format;
const short = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 }).format;
function written(field, value) {
  if (value === null) return "–";
  if (field === "diversity") return `${short(100 * value)}%`;
  return Number.isInteger(value) ? whole(value) : short(value);
}

// The grid.

// A digit makes way for its cage's clue.
const [middleX, middleY, size] = byId("grid").classList.contains("caged") ? [0.54, 0.6, 0.76] : [0.5, 0.5, 1];
const cells = givens.map((_, cell) => {
  const [x, y] = [cell % width, Math.floor(cell / width)];
  const paper = add(byId("paper"), "rect", { x, y, width: 1, height: 1 });
  const mark = add(byId("digits"), "g", { transform: `translate(${x + middleX} ${y + middleY}) scale(${size})` });
  add(mark, "circle", { r: 0.4 });
  return { paper, mark, text: add(mark, "text", { y: 0.2 }), code: null };
});

function showGrid(frame) {
  cells.forEach((cell, index) => {
    const code = parseInt(frame.cells.slice(2 * index, 2 * index + 2), 16);
    if (code === cell.code) return;
    const [digit, clashes] = [code >> 1, code & 1];
    const state = givens[index] ? "given" : solution && solution[index] !== digit ? "wrong" : "";
    cell.code = code;
    cell.paper.setAttribute("class", state);
    cell.mark.setAttribute("class", clashes ? `${state} clash` : state);
    cell.text.textContent = digit ? digit - 1 + lowest : "";
  });
}

// The curves.

const MARGIN = { left: 42, right: 14, top: 7, bottom: 18 };
const panels = [...document.querySelectorAll("figure")].map((figure) => ({
  svg: figure.querySelector("svg"),
  legends: [...figure.querySelectorAll("[data-curve]")],
}));

// The least of 1, 2, 5, 10, 20 and so on that is at least this value.
function roundUp(value) {
  const decade = 10 ** Math.floor(Math.log10(value));
  return decade * [1, 2, 5, 10].find((step) => step * decade >= value * 0.999999);
}

function multiples(step, most) {
  return Array.from({ length: Math.floor(most / step + 1e-9) + 1 }, (_, index) => index * step);
}

// The runs of frames in which a field has a value. A line across a gap would invent the values in it.
function runsOf(field) {
  if (field === "best") {
    const ending = { evaluations: end, best: frames[last].best };
    return [[...frames, ending].sort((a, b) => a.evaluations - b.evaluations)];
  }
  const runs = [[]];
  for (const frame of search) {
    if (frame[field] === null) runs.push([]);
    else runs.at(-1).push(frame);
  }
  return runs.filter((run) => run.length > 0);
}

// Fitness falls from hundreds to the last few faults, so its axis is stretched near 0.
function heightScale(field, values, height) {
  const [least, most] = [Math.min(0, ...values), Math.max(0, ...values) || 1];
  if (field === "fitness") {
    const round = [0, 2, 4, ...[10, 100, 1000].flatMap((power) => [1, 2, 3, 4, 6].map((step) => step * power))];
    // A search that stays far from 0 gets the whole height.
    const floor = frames[last].best > 10 ? round.findLast((value) => value < frames[last].best) : 0;
    const share = (value) => (Math.log1p(value) - Math.log1p(floor)) / (Math.log1p(most) - Math.log1p(floor));
    const ticks = [floor];
    for (const value of round) {
      if (value <= most && height * (share(value) - share(ticks.at(-1))) >= 15) ticks.push(value);
    }
    return { share, ticks };
  }
  const step = Math.max(roundUp((most - least) / (height / 22)), values.every(Number.isInteger) ? 1 : 0);
  return { share: (value) => (value - least) / (most - least), ticks: multiples(step, most) };
}

function drawPanel(panel) {
  const { svg, legends } = panel;
  const box = svg.getBoundingClientRect();
  // A hidden page has no size. It is drawn again when it gets one.
  [box.width, box.height] = [Math.max(box.width, 100), Math.max(box.height, 50)];
  const [right, bottom] = [box.width - MARGIN.right, box.height - MARGIN.bottom];
  const fields = legends.map((legend) => legend.dataset.curve);
  const values = fields.flatMap((field) => frames.map((frame) => frame[field] ?? 0));
  const heights = heightScale(fields[0], values, bottom - MARGIN.top);
  const isLog = byId("log").checked;
  const share = (spent) => (isLog ? Math.log(Math.max(spent, 1)) / Math.log(Math.max(end, 2)) : spent / (end || 1));
  const x = (spent) => MARGIN.left + (right - MARGIN.left) * share(spent);
  const y = (value) => bottom - (bottom - MARGIN.top) * heights.share(value);

  svg.replaceChildren();
  for (const value of heights.ticks) {
    add(svg, "line", { x1: MARGIN.left, x2: right, y1: y(value), y2: y(value) });
    add(svg, "text", { x: MARGIN.left - 5, y: y(value) + 4, "text-anchor": "end" }, written(fields[0], value));
  }
  const ticks = isLog
    ? multiples(1, Math.log10(end || 1)).map((power) => 10 ** power)
    : multiples(roundUp(Math.max(end / (box.width / 70), 1)), end);
  for (const spent of ticks) {
    add(svg, "line", { x1: x(spent), x2: x(spent), y1: MARGIN.top, y2: bottom });
    add(svg, "text", { x: x(spent), y: bottom + 13, "text-anchor": "middle" }, short(spent));
  }
  for (const field of fields) {
    for (const run of runsOf(field)) {
      const points = run.map((frame) => `${x(frame.evaluations).toFixed(1)},${y(frame[field]).toFixed(1)}`);
      // With its first point twice, a run of one frame is a dot.
      add(svg, "polyline", { "data-curve": field, points: [points[0], ...points].join(" ") });
    }
  }
  const best = frames[last][fields[0]];
  if (goesBack && best !== null) add(svg, "circle", { cx: x(frames[last].evaluations), cy: y(best), r: 4 });
  panel.places = frames.map((frame) => x(frame.evaluations));
  panel.cursor = add(svg, "line", { class: "cursor", y1: 0, y2: bottom });
}

function drawPanels() {
  panels.forEach(drawPanel);
  show(current);
}

// The player.

function show(index) {
  current = Math.max(0, Math.min(last, index));
  const frame = frames[current];
  showGrid(frame);
  for (const { cursor, places, legends } of panels) {
    cursor.setAttribute("transform", `translate(${places[current]} 0)`);
    for (const legend of legends) {
      legend.querySelector("b").textContent = written(legend.dataset.curve, frame[legend.dataset.curve]);
    }
  }
  const moment = `${whole(frame.evaluations)}, iteration ${whole(frame.iterations)}.`;
  const where = current === last && goesBack ? `The trial's best grid, found at evaluation ${moment}` : `Evaluation ${moment}`;
  byId("status").textContent = where;
  byId("broken").textContent = frame.broken && `Broken: ${frame.broken}.`;
  byId("scrub").value = current;
  byId("scrub").setAttribute("aria-valuetext", where);
}

function setPlaying(isPlaying) {
  clearInterval(timer);
  timer = isPlaying ? setInterval(advance, 1000 / byId("speed").value) : null;
  byId("play").textContent = isPlaying ? "Pause" : "Play";
}

function advance() {
  show(current + 1);
  if (current === last) setPlaying(false);
}

function toggle() {
  if (timer === null && current === last) show(0);
  setPlaying(timer === null);
}

function goTo(index) {
  setPlaying(false);
  show(index);
}

byId("play").onclick = toggle;
byId("back").onclick = () => goTo(current - 1);
byId("forward").onclick = () => goTo(current + 1);
byId("scrub").oninput = (event) => goTo(Number(event.target.value));
byId("speed").onchange = () => setPlaying(timer !== null);
byId("log").onchange = drawPanels;
window.onresize = drawPanels;

for (const panel of panels) {
  const seek = (event) => {
    const x = event.clientX - panel.svg.getBoundingClientRect().left;
    const gaps = panel.places.slice(0, search.length).map((place) => Math.abs(place - x));
    goTo(gaps.lastIndexOf(Math.min(...gaps)));
  };
  let start = null;
  panel.svg.onclick = seek;
  panel.svg.addEventListener("pointerdown", (event) => (start = event));
  panel.svg.onpointermove = (event) => {
    if (!event.buttons || !start) return;
    // A finger that moves up or down is about to scroll the page.
    const [across, down] = [event.clientX - start.clientX, event.clientY - start.clientY].map(Math.abs);
    if (event.pointerType === "mouse" || across > Math.max(2 * down, 10)) seek(event);
  };
}

// A control keeps Space only if Tab took the reader to it. A click must not change what the keys do.
let isTabbing = false;
document.addEventListener("pointerdown", () => (isTabbing = false));
document.onkeydown = (event) => {
  isTabbing ||= event.key === "Tab";
  const isForControl = isTabbing && event.key === " " && event.target.matches("button, select, #log");
  if (event.ctrlKey || event.altKey || event.metaKey || isForControl) return;
  if (event.key === " " && !isTabbing) event.target.blur();
  const stride = event.shiftKey ? 20 : 1;
  const targets = { ArrowLeft: current - stride, ArrowRight: current + stride, Home: 0, End: last };
  if (event.key === " ") toggle();
  else if (event.key in targets) goTo(targets[event.key]);
  else return;
  event.preventDefault();
};

drawPanels();
