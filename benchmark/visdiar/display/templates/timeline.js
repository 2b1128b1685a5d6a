// The timeline's controls. The address holds the choice of recording and systems, to link to.
const figure = document.getElementById("timeline");
const [overview, canvas] = figure.querySelectorAll("canvas");
const controls = figure.querySelector("form").elements;
const readout = document.getElementById("readout");
const video = figure.querySelector("video");
const SHORTEST = 1, NOBODY = unpack({ times: "" });
let view = null, stretch = -1, drawing = false, opened = 0;

/** One recording's part of some data. Pages on disk may not fetch, but they may load a script. */
async function load(source, index) {
  const file = `${source}-${Math.floor(index / PER_FILE)}`;
  timelines[file] ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: `${file}.js` });
    script.onload = () => resolve(timelines[file]);
    script.onerror = () => reject(new Error(`The file ${file}.js is missing.`));
    document.head.append(script);
  });
  return (await timelines[file])[index % PER_FILE];
}

async function open() {
  const index = controls.recording.selectedIndex, film = controls.recording.selectedOptions[0].dataset.video;
  const options = [controls.a, controls.b].filter((each) => each.value).map((each) => each.selectedOptions[0]);
  const sources = [figure, ...options].map((each) => each.dataset.source), turn = ++opened;
  const [recording, ...systems] = await Promise.all(sources.map((source) => load(source, index)));
  if (turn !== opened) return;

  const { start } = recording, end = Math.max(recording.end, ...systems.map((system) => system.end));
  const whole = view?.index !== index || span() >= view.end - view.start - 1e-6;
  const place = { ...(whole ? { from: start, to: end } : view), cursor: view?.index === index ? view.cursor : start };
  const people = recording.lanes.map((lane) => unpack(lane)), scored = unpack(recording.scored);
  const tracks = systems.map((system, i) => {
    const errors = system.errors.map((each, kind) => unpack(each, MISS + kind));
    const lanes = system.lanes.map((lane, j) => judged(unpack(lane), people[j] ?? NOBODY, scored, errors));
    return { name: (systems.length > 1 ? `${"AB"[i]}: ` : "") + options[i].text, lanes, errors, overviews: {} };
  });
  tracks.unshift({ name: "Reference", lanes: people });
  view = { ...place, index, start, end, tracks, scored, worst: systems[0].worst };
  stretch = -1;
  controls.stretch.value = "";
  controls.worst.disabled = !view.worst.length;
  if (video) showFilm(recording.pictures, film);
  show(view.from);
}

function showFilm(pictures, film = "") {
  const named = film && pictures.some(Boolean);
  document.getElementById("pictures").textContent = named ? `From left to right: ${pictures.join(" | ")}` : "";
  video.hidden = controls.play.hidden = !film;
  if (film === video.dataset.film) return;
  video.dataset.film = film;
  video.pause();
  if (video.src.startsWith("blob:")) URL.revokeObjectURL(video.src);
  if (film) video.src = film;
}

/** A server that sends only whole files, as Python's does, allows no seeking. A copy in memory does. */
async function allowSeeking() {
  const { film } = video.dataset, { seekable } = video;
  if (video.src.startsWith("http") && !(seekable.length && seekable.end(0) > 0)) {
    const copy = await (await fetch(film)).blob(), resume = !video.paused;
    if (film !== video.dataset.film) return;
    video.src = URL.createObjectURL(copy);
    if (resume) play();
  } else seek(view.cursor);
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

// A video reports a time a little off the one it was sent to.
const isInView = () => view.from - 0.01 <= view.cursor && view.cursor <= view.to + 0.01;
const canSeek = () => video && !video.hidden && video.seekable.length && video.seekable.end(0) > 0;

function follow(time, keepInView) {
  view.cursor = within(time, view.start, view.end);
  show(keepInView && !isInView() ? view.cursor - span() / 10 : view.from);
}

function seek(time) {
  follow(time, true);
  if (canSeek()) video.currentTime = view.cursor - view.start;
}

// Playing is refused when a new file takes the place of the one that was asked to play.
const play = () => video.play().catch(() => {});

function visitWorst() {
  if (!view.worst.length) return;
  stretch = (stretch + 1) % view.worst.length;
  const [from, to, seconds] = view.worst[stretch], which = `${stretch + 1} of ${view.worst.length}`;
  controls.stretch.value = `Worst stretch ${which} (${view.tracks[1].name}): ${seconds.toFixed(1)} s of errors from ${clock(from)} to ${clock(to)}.`;
  visit(from, to);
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
  worst: visitWorst,
  play: () => video && !video.hidden && (video.paused ? play() : video.pause()),
};
const keys = {
  "+": actions.in, "=": actions.in, "-": actions.out, 0: actions.whole, w: actions.worst, p: actions.play,
  PageUp: actions.earlier, PageDown: actions.later,
  ArrowLeft: () => seek(view.cursor - span() / 50),
  ArrowRight: () => seek(view.cursor + span() / 50),
  Home: () => seek(view.start),
  End: () => seek(view.end),
};
for (const [name, action] of Object.entries(actions)) controls[name]?.addEventListener("click", action);
figure.addEventListener("keydown", (event) => {
  const action = keys[event.key] ?? keys[event.key.toLowerCase()];
  if (!action || event.target.matches("select") || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});

/** How far along the lanes a pointer is, from 0 to 1. */
const along = (event) =>
  (event.clientX - canvas.getBoundingClientRect().left - gutter(canvas)) / (canvas.clientWidth - gutter(canvas));

canvas.addEventListener("wheel", (event) => {
  const sideways = Math.abs(event.deltaX) > Math.abs(event.deltaY);
  // The wheel alone scrolls the page. A touchpad's pinch arrives as the wheel with Ctrl.
  if (!sideways && !event.ctrlKey && !event.metaKey) return;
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

// The view follows the cursor off its edge, unless the reader has taken it elsewhere.
const keepUp = () => canSeek() && follow(view.start + video.currentTime, isInView() && !pointers.size);
function playing() {
  keepUp();
  if (!video.paused) requestAnimationFrame(playing);
}
video?.addEventListener("play", playing);
video?.addEventListener("seeked", keepUp);
video?.addEventListener("click", actions.play);
video?.addEventListener("loadedmetadata", () => allowSeeking().catch(complain));
for (const type of ["play", "pause"]) {
  video?.addEventListener(type, () => (controls.play.textContent = video.paused ? "Play" : "Pause"));
}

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
  history.replaceState(history.state, "", `#${new URLSearchParams(CHOICES.map((name) => [name, controls[name].value]))}`);
  open().catch(complain);
});
addEventListener("hashchange", () => followAddress().catch(complain));
addEventListener("click", ({ target }) => {
  // A link to the address that the page already has changes no hash.
  if (target.closest("a")?.href === location.href) followAddress().catch(complain);
});
addEventListener("resize", redraw);
for (const query of ["(prefers-color-scheme: dark)", "print"]) {
  matchMedia(query).addEventListener("change", () => view && draw());
}
figure.hidden = false;
followAddress().catch(complain);
