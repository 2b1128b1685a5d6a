// Drawing a timeline. A lane is one person's sorted, disjoint stretches, each of one kind.
const KINDS = ["correct", "miss", "false_alarm", "confusion", "soft", "rule"];
const [CORRECT, MISS, FALSE_ALARM, CONFUSION, REFERENCE, UNSCORED] = KINDS.keys();
const LANE = 20, HEADING = 28, LINE = 14, AXIS = 24, OVERVIEW = 30, MOST_LANES = 16;

const numbers = (text) => new Float32Array(Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0)).buffer);

function unpack({ name, times, counts }, kind = REFERENCE) {
  times = numbers(times);
  return { name, times, counts: counts && numbers(counts), kinds: new Uint8Array(times.length / 2).fill(kind) };
}

/** The index of the first stretch that ends after `time`. */
function firstAfter({ times, kinds }, time) {
  let low = 0, high = kinds.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (times[2 * middle + 1] > time) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The kind of a lane's stretch at `time`, if there is one. */
function kindAt(lane, time) {
  time = Math.fround(time);
  const i = firstAfter(lane, time);
  return lane.times[2 * i] <= time ? lane.kinds[i] : undefined;
}

/** A system's lane for one person, cut into what is right and wrong by the scorer's errors. */
function judged(lane, truth, scored, [misses, , confusions]) {
  const parts = [lane, truth, scored, misses, confusions];
  const edges = new Float32Array(parts.flatMap(({ times }) => Array.from(times))).sort();
  const times = [], kinds = [];
  for (let i = 1; i < edges.length; i++) {
    const from = edges[i - 1], to = edges[i], has = (part) => kindAt(part, from) !== undefined;
    if (from === to) continue;
    let kind;
    if (!has(lane)) kind = has(truth) && has(misses) ? MISS : undefined;
    else if (!has(scored)) kind = UNSCORED;
    else kind = has(truth) ? CORRECT : has(confusions) ? CONFUSION : FALSE_ALARM;
    if (kind === undefined) continue;
    if (kinds.at(-1) === kind && times.at(-1) === from) times[times.length - 1] = to;
    else {
      times.push(from, to);
      kinds.push(kind);
    }
  }
  return { name: lane.name, times, kinds };
}

/** The share of each column that each kind covers. Drawing this costs the same for any density. */
function coverage(lanes, from, to, columns) {
  const shares = new Float32Array(columns * KINDS.length);
  const scale = columns / (to - from);
  for (const lane of lanes) {
    const { times, kinds, counts } = lane;
    for (let i = firstAfter(lane, from); i < kinds.length && times[2 * i] < to; i++) {
      const left = Math.max(0, (times[2 * i] - from) * scale);
      const right = Math.min(columns, (times[2 * i + 1] - from) * scale);
      for (let x = Math.floor(left); x < right; x++) {
        shares[x * KINDS.length + kinds[i]] += (Math.min(right, x + 1) - Math.max(left, x)) * (counts?.[i] ?? 1);
      }
    }
  }
  return shares;
}

function clock(seconds, digits = 0) {
  const rounded = Number(seconds.toFixed(digits));
  return `${Math.floor(rounded / 60)}:${(rounded % 60).toFixed(digits).padStart(digits ? digits + 3 : 2, "0")}`;
}

/** Clear a canvas at the screen's resolution. Gives its pen, the theme and where lanes begin. */
function prepare(canvas, height) {
  const width = canvas.clientWidth, ratio = devicePixelRatio, style = getComputedStyle(canvas);
  const size = { width: Math.round(width * ratio), height: Math.round(height * ratio) };
  if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
  canvas.style.height = `${height}px`;
  const pen = canvas.getContext("2d"), colours = {};
  pen.setTransform(ratio, 0, 0, ratio, 0, 0);
  pen.clearRect(0, 0, width, height);
  pen.textBaseline = "middle";
  const colour = (name) => (colours[name] ??= style.getPropertyValue(`--${name}`).trim());
  const box = (name, ...place) => {
    pen.fillStyle = colour(name);
    pen.fillRect(...place);
  };
  const write = (text, name, x, y, weight = 400) => {
    pen.font = font(canvas, weight);
    pen.fillStyle = colour(name);
    pen.fillText(text, x, y);
  };
  return { pen, colour, box, write, width, left: gutter(canvas) };
}

const font = (canvas, weight) => `${weight} 12px ${getComputedStyle(canvas).fontFamily}`;

/** A name in lines of at most `room` pixels. Cutting it short could make two names the same. */
function folded(canvas, text, room, weight = 400) {
  const pen = canvas.getContext("2d"), lines = [""];
  pen.font = font(canvas, weight);
  if (pen.measureText(text).width <= room) return [text];
  for (const letter of text.slice(0, 300)) {
    if (pen.measureText(lines.at(-1) + letter).width > room) lines.push("");
    lines[lines.length - 1] += letter;
  }
  return lines;
}

const gutter = (canvas) => (canvas.clientWidth < 600 ? 64 : 110);

/** One row of pixels for a lane, in which a column mixes the colours of what it covers. */
function strip(lane, from, to, columns, colours) {
  const shares = coverage([lane], from, to, columns), row = new ImageData(columns, 1);
  for (let x = 0; x < columns; x++) {
    let total = 0, red = 0, green = 0, blue = 0;
    for (let kind = 0; kind < KINDS.length; kind++) {
      const share = shares[x * KINDS.length + kind], colour = colours[kind];
      total += share;
      red += share * (colour >> 16);
      green += share * ((colour >> 8) & 255);
      blue += share * (colour & 255);
    }
    row.data[4 * x] = red / total;
    row.data[4 * x + 1] = green / total;
    row.data[4 * x + 2] = blue / total;
    row.data[4 * x + 3] = 255 * total;
  }
  return row;
}

/** Of a track with hundreds of faces, as in a film, only the first few that are active in view. */
function inView(track, from, to) {
  if (track.lanes.length <= MOST_LANES) return track;
  const active = track.lanes.filter((lane) => lane.times[2 * firstAfter(lane, from)] < to);
  const more = active.length > MOST_LANES ? ` (${MOST_LANES} of ${active.length} people; zoom in for the others)` : "";
  return { name: track.name + more, lanes: active.slice(0, MOST_LANES) };
}

function drawLanes(canvas, { tracks, scored, from, to, cursor }) {
  const texts = [], tops = [];
  let height = AXIS;
  const place = (lines, least, ...style) => {
    lines.forEach((line, i) => texts.push([line, height + least - LANE / 2 + i * LINE, ...style]));
    height += least + (lines.length - 1) * LINE;
  };
  tracks = tracks.map((track) => inView(track, from, to));
  for (const track of tracks) {
    place(folded(canvas, track.name, canvas.clientWidth, 700), HEADING, "ink", 700);
    for (const lane of track.lanes) {
      tops.push(height + 2);
      place(folded(canvas, lane.name, gutter(canvas) - 6), LANE, "soft");
    }
  }
  const { pen, colour, box, write, width, left } = prepare(canvas, height);
  const across = width - left, x = (time) => left + ((time - from) / (to - from)) * across;
  const columns = Math.round(across * devicePixelRatio);
  const colours = KINDS.map((kind) => parseInt(colour(kind).slice(1), 16));
  const wash = KINDS.map(() => parseInt(colour("wash").slice(1), 16));

  const steps = [0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 300, 600, 1200, 3600, 14400];
  const step = steps.find((each) => (each / (to - from)) * across >= 64) ?? to - from;
  for (let i = Math.ceil(from / step); i * step < to; i++) {
    const at = Math.round(x(i * step));
    box("rule", at, 4, 1, height);
    if (at + 44 < width) write(clock(i * step, step < 1 ? 1 : 0), "soft", at + 4, 11);
  }

  for (const [line, y, name, weight] of texts) write(line, name, 0, y, weight);
  const lanes = tracks.flatMap((track) => track.lanes.map((lane) => strip(lane, from, to, columns, colours)));
  const rows = [strip(scored, from, to, columns, wash), ...lanes];
  const sheet = new OffscreenCanvas(columns, rows.length), sheetPen = sheet.getContext("2d");
  rows.forEach((row, i) => sheetPen.putImageData(row, 0, i));
  pen.imageSmoothingEnabled = false;
  tops.forEach((top, i) => {
    for (const row of [0, i + 1]) pen.drawImage(sheet, 0, row, columns, 1, left, top, across, LANE - 4);
  });
  if (from <= cursor && cursor <= to) box("ink", Math.min(x(cursor), width - 1), AXIS - 4, 1, height);
}

/** Each system's errors over the whole recording, with a frame around the part in view. */
function drawOverview(canvas, { tracks, start, end, from, to }) {
  const systems = tracks.slice(1), height = OVERVIEW * systems.length + 2;
  const { pen, colour, box, write, width, left } = prepare(canvas, height);
  const across = width - left, columns = Math.ceil(across / 5), step = across / columns;
  const errors = systems.map((track) => (track.overviews[columns] ??= coverage(track.errors, start, end, columns)));
  const sum = (shares, x) => shares.subarray(x * KINDS.length, (x + 1) * KINDS.length).reduce((a, b) => a + b);
  const most = Math.max(0.01, ...errors.flatMap((shares) => Array.from({ length: columns }, (_, x) => sum(shares, x))));
  errors.forEach((shares, i) => {
    write(systems.length > 1 ? `Errors ${"AB"[i]}` : "Errors", "soft", 0, OVERVIEW * (i + 0.7));
    box("rule", left, OVERVIEW * (i + 1), across, 1);
    for (let x = 0; x < columns; x++) {
      let y = OVERVIEW * (i + 1);
      for (const kind of [MISS, FALSE_ALARM, CONFUSION]) {
        const rise = (shares[x * KINDS.length + kind] / most) * (OVERVIEW - 4);
        box(KINDS[kind], left + x * step, (y -= rise), step - 1, rise);
      }
    }
  });
  const scale = across / (end - start);
  pen.strokeStyle = colour("ink");
  pen.strokeRect(left + (from - start) * scale + 0.5, 0.5, Math.max(2, (to - from) * scale - 1), height - 1);
}
