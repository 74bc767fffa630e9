"use strict";

const byId = (id) => document.getElementById(id);
const { width, lowest, givens, solution, frames } = JSON.parse(byId("film").textContent);
const last = frames.length - 1;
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

function drawPanel(panel) {
  const { svg, legends } = panel;
  const box = svg.getBoundingClientRect();
  // A hidden page has no width. It is drawn again when it gets one.
  box.width = Math.max(box.width, 100);
  const [right, bottom] = [box.width - MARGIN.right, box.height - MARGIN.bottom];
  const fields = legends.map((legend) => legend.dataset.curve);
  const values = fields.flatMap((field) => frames.map((frame) => frame[field] ?? 0));
  const [least, most] = [Math.min(0, ...values), Math.max(0, ...values) || 1];
  const end = Math.max(frames[last].evaluations, 2);
  const isLog = byId("log").checked;
  const share = (spent) => (isLog ? Math.log(Math.max(spent, 1)) / Math.log(end) : spent / end);
  const x = (spent) => MARGIN.left + (right - MARGIN.left) * share(spent);
  const y = (value) => bottom - ((bottom - MARGIN.top) * (value - least)) / (most - least);

  svg.replaceChildren();
  const leastStep = values.every(Number.isInteger) ? 1 : 0;
  for (const value of multiples(Math.max(roundUp((most - least) / (box.height / 30)), leastStep), most)) {
    add(svg, "line", { x1: MARGIN.left, x2: right, y1: y(value), y2: y(value) });
    add(svg, "text", { x: MARGIN.left - 5, y: y(value) + 4, "text-anchor": "end" }, written(fields[0], value));
  }
  const ticks = isLog
    ? multiples(1, Math.log10(end)).map((power) => 10 ** power)
    : multiples(roundUp(Math.max(end / (box.width / 70), 1)), end);
  for (const spent of ticks) {
    add(svg, "line", { x1: x(spent), x2: x(spent), y1: MARGIN.top, y2: bottom });
    add(svg, "text", { x: x(spent), y: bottom + 13, "text-anchor": "middle" }, short(spent));
  }
  for (const field of fields) {
    const known = frames.filter((frame) => frame[field] !== null);
    const points = known.map((frame) => `${x(frame.evaluations).toFixed(1)},${y(frame[field]).toFixed(1)}`);
    add(svg, "polyline", { "data-curve": field, points: points.join(" ") });
  }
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
  const where = `Evaluation ${whole(frame.evaluations)}, iteration ${whole(frame.iterations)}.`;
  byId("status").textContent = current === last ? `${where} This is the trial's best grid.` : where;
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
    const gaps = panel.places.map((place) => Math.abs(place - x));
    goTo(x >= panel.places[last] ? last : gaps.indexOf(Math.min(...gaps)));
  };
  panel.svg.onclick = seek;
  panel.svg.onpointermove = (event) => {
    if (event.buttons) seek(event);
  };
}

document.onkeydown = (event) => {
  // Leave the browser its shortcuts, and each control the keys that work it.
  const isForControl = event.target.matches(event.key === " " ? "button, select, #log" : "select");
  if (event.ctrlKey || event.altKey || event.metaKey || isForControl) return;
  const stride = event.shiftKey ? 20 : 1;
  const targets = { ArrowLeft: current - stride, ArrowRight: current + stride, Home: 0, End: last };
  if (event.key === " ") toggle();
  else if (event.key in targets) goTo(targets[event.key]);
  else return;
  event.preventDefault();
};

drawPanels();
