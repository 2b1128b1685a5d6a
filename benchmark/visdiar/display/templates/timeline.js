// The timeline's controls. The address holds the choice of recording and systems, to link to.
const figure = document.getElementById("timeline");
const [overview, canvas] = figure.querySelectorAll("canvas");
const controls = figure.querySelector("form").elements;
const readout = document.getElementById("readout");
const video = figure.querySelector("video");
const SHORTEST = 1, NOBODY = unpack({ times: "" });
let view = null, stretch = -1, drawing = false;

/** A system's data by recording. Pages on disk may not fetch, but they may load a script. */
function load(key) {
  return (timelines[key] ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: `turns/${key}.js` });
    script.onload = () => resolve(timelines[key]);
    script.onerror = () => reject(new Error(`The file turns/${key}.js is missing.`));
    document.head.append(script);
  }));
}

async function open() {
  const index = controls.recording.selectedIndex, recording = recordings[index];
  const chosen = () => [controls.a, controls.b].filter((each) => each.value).map((each) => each.selectedOptions[0]);
  const options = chosen();
  const systems = (await Promise.all(options.map((option) => load(option.value)))).map((all) => all[index]);
  const stale = index !== controls.recording.selectedIndex || `${options.map((o) => o.value)}` !== `${chosen().map((o) => o.value)}`;
  if (stale) return;

  const { start } = recording, end = Math.max(...systems.map((system) => system.end));
  const place = view?.index === index && view.end === end ? view : { from: start, to: end, cursor: start };
  const people = recording.lanes.map((lane) => unpack(lane)), scored = unpack(recording.scored);
  const tracks = systems.map((system, i) => {
    const errors = system.errors.map((each, kind) => unpack(each, MISS + kind));
    const lanes = system.lanes.map((lane, j) => judged(unpack(lane), people[j] ?? NOBODY, scored, errors));
    return { name: options[i].text, lanes, errors, overviews: {} };
  });
  tracks.unshift({ name: "Reference", lanes: people });
  view = { ...place, index, start, end, tracks, scored, worst: systems[0].worst };
  stretch = -1;
  controls.worst.disabled = !view.worst.length;
  if (video) {
    video.hidden = !recording.video;
    if (!recording.video) video.pause();
    else if (video.getAttribute("src") !== recording.video) video.src = recording.video;
  }
  redraw();
}

function redraw() {
  if (drawing || !view) return;
  drawing = true;
  requestAnimationFrame(() => {
    drawing = false;
    draw();
  });
}

function draw() {
  if (canvas.clientWidth <= gutter(canvas)) return;
  drawOverview(overview, view);
  drawLanes(canvas, view);
  const { from, to, cursor } = view;
  Object.assign(figure.dataset, { from, to, cursor });
  controls.span.value = `${clock(from)} to ${clock(to)}`;

  const words = { [MISS]: " (missed)", [FALSE_ALARM]: " (false alarm)", [CONFUSION]: " (confusion)" };
  const active = view.tracks.map(({ name, lanes }) => {
    const present = lanes.filter((lane) => kindAt(lane, cursor) !== undefined);
    const people = present.map((lane) => lane.name + (words[kindAt(lane, cursor)] ?? ""));
    return `${name}: ${people.join(", ") || "nobody"}`;
  });
  const time = clock(cursor, 1) + (kindAt(view.scored, cursor) === undefined ? " (not scored)" : "");
  readout.textContent = [time, ...active].join(" · ");
}

const within = (value, low, high) => Math.max(low, Math.min(value, high));
const span = () => view.to - view.from;

function show(from, length = span()) {
  length = Math.min(Math.max(length, SHORTEST), view.end - view.start);
  view.from = within(from, view.start, view.end - length);
  view.to = view.from + length;
  redraw();
}

function zoom(factor, about) {
  about ??= view.from < view.cursor && view.cursor < view.to ? view.cursor : view.from + span() / 2;
  factor = Math.max(factor, SHORTEST / span());
  show(about - (about - view.from) * factor, span() * factor);
}

function follow(time) {
  view.cursor = within(time, view.start, view.end);
  // A video reports a time a little off the one it was sent to.
  const outside = view.cursor < view.from - 0.01 || view.cursor > view.to + 0.01;
  show(outside ? view.cursor - span() / 10 : view.from);
}

function seek(time) {
  follow(time);
  if (video && !video.hidden) video.currentTime = view.cursor - view.start;
}

function visit(from, to) {
  show(from, to - from);
  seek(view.from);
}

const actions = {
  in: () => zoom(1 / 2),
  out: () => zoom(2),
  earlier: () => show(view.from - span() / 2),
  later: () => show(view.from + span() / 2),
  whole: () => show(view.start, Infinity),
  worst: () => view.worst.length && visit(...view.worst[(stretch = (stretch + 1) % view.worst.length)]),
};
const keys = {
  "+": actions.in, "=": actions.in, "-": actions.out, 0: actions.whole, w: actions.worst,
  PageUp: actions.earlier, PageDown: actions.later,
  ArrowLeft: () => seek(view.cursor - span() / 50),
  ArrowRight: () => seek(view.cursor + span() / 50),
  Home: () => seek(view.start),
  End: () => seek(view.end),
};
for (const [name, action] of Object.entries(actions)) controls[name].addEventListener("click", action);
canvas.addEventListener("keydown", (event) => {
  if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  keys[event.key]();
});

/** How far along the lanes a pointer is, from 0 to 1. */
const along = (event) =>
  (event.clientX - canvas.getBoundingClientRect().left - gutter(canvas)) / (canvas.clientWidth - gutter(canvas));

canvas.addEventListener("wheel", (event) => {
  const sideways = Math.abs(event.deltaX) > Math.abs(event.deltaY);
  // With nothing left to zoom out of, the wheel scrolls the page.
  if (!sideways && event.deltaY > 0 && span() >= view.end - view.start - 1e-6) return;
  event.preventDefault();
  if (sideways) show(view.from + (event.deltaX / canvas.clientWidth) * span());
  else zoom(Math.exp(event.deltaY / 300), view.from + within(along(event), 0, 1) * span());
}, { passive: false });

const pointers = new Map();
let travelled = 0;
canvas.addEventListener("pointerdown", (event) => {
  canvas.setPointerCapture(event.pointerId);
  pointers.set(event.pointerId, along(event));
  travelled = pointers.size > 1 ? Infinity : 0;
});
canvas.addEventListener("pointermove", (event) => {
  if (!pointers.has(event.pointerId)) return;
  const before = pointers.get(event.pointerId), now = along(event);
  const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
  pointers.set(event.pointerId, now);
  travelled += Math.abs(now - before) * canvas.clientWidth;
  if (other === undefined) show(view.from + (before - now) * span());
  else if (now !== other) zoom(Math.abs((before - other) / (now - other)), view.from + other * span());
});
canvas.addEventListener("pointerup", (event) => {
  if (pointers.delete(event.pointerId) && travelled < 5) seek(view.from + within(along(event), 0, 1) * span());
});
canvas.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
for (const type of ["pointerdown", "pointermove"]) {
  overview.addEventListener(type, (event) => {
    if (event.buttons) show(view.start + along(event) * (view.end - view.start) - span() / 2);
  });
}

function playing() {
  if (!video.hidden) follow(view.start + video.currentTime);
  if (!video.paused) requestAnimationFrame(playing);
}
for (const type of ["play", "seeked"]) video?.addEventListener(type, playing);

const CHOICES = ["recording", "a", "b"];
const complain = (error) => (readout.textContent = error.message);

async function followAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  for (const name of CHOICES) {
    const value = address.get(name);
    if ([...controls[name].options].some((option) => option.value === value)) controls[name].value = value;
  }
  await open();
  const [from, to] = ["from", "to"].map((name) => parseFloat(address.get(name)));
  if (from < to) {
    visit(from, to);
    canvas.focus();
  }
}

figure.querySelector("form").addEventListener("change", () => {
  history.replaceState(null, "", `#${new URLSearchParams(CHOICES.map((name) => [name, controls[name].value]))}`);
  open().catch(complain);
});
addEventListener("hashchange", () => followAddress().catch(complain));
addEventListener("resize", redraw);
for (const query of ["(prefers-color-scheme: dark)", "print"]) {
  matchMedia(query).addEventListener("change", () => view && draw());
}
figure.hidden = false;
followAddress().catch(complain);
