// Draws a Run that Python has recorded. Nothing here clusters.
// Users' text only ever goes into textContent, an attribute value or a canvas.

const GLIDE_MS = 420;
const FARTHEST_SHOWN = 12; // in widths of the data; a centroid beyond that leaves the picture
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const SHAPES = {
  o: "M1 0A1 1 0 1 0-1 0A1 1 0 1 0 1 0Z",
  s: "M-.88-.88H.88V.88H-.88Z",
  "^": "M0-1.25L1.15.85H-1.15Z",
  D: "M0-1.25L1.25 0L0 1.25L-1.25 0Z",
  v: "M0 1.25L1.15-.85H-1.15Z",
  P: "M-.4-1.2H.4V-.4H1.2V.4H.4V1.2H-.4V.4H-1.2V-.4H-.4Z",
  X: "M-.56-1.12L0-.56L.56-1.12L1.12-.56L.56 0L1.12.56L.56 1.12L0 .56L-.56 1.12L-1.12.56L-.56 0L-1.12-.56Z",
};
const STRAY = "M-1-1L1 1M1-1L-1 1";
const icon = (path) => `<svg viewBox="0 0 14 14" aria-hidden="true"><path d="${path}"/></svg>`;
const PLAY = `${icon("M2 1L13 7L2 13Z")} Play`;
const PAUSE = `${icon("M2 1H5.5V13H2ZM8.5 1H12V13H8.5Z")} Pause`;
const MARKUP = `
  <div class="kt-caption" role="status"></div>
  <div class="kt-error" role="alert" hidden></div>
  <div class="kt-stage">
    <canvas role="img"></canvas>
    <div class="kt-handles"></div>
    <button type="button" class="kt-handle kt-cursor" hidden>+</button>
  </div>
  <div class="kt-row">
    <div class="kt-legend"></div>
    <label class="kt-axis">x <select></select></label>
    <label class="kt-axis">y <select></select></label>
    <button type="button" class="kt-add" aria-pressed="false">Add points</button>
    <button type="button" class="kt-remove" aria-pressed="false">Remove points</button>
    <button type="button" class="kt-out" aria-label="Zoom out" title="Zoom out">−</button>
    <button type="button" class="kt-in" aria-label="Zoom in" title="Zoom in">+</button>
  </div>
  <div class="kt-row kt-transport">
    <button type="button" class="kt-back" aria-label="Back" title="Back">${icon("M2 2H4V12H2ZM12 2V12L4.5 7Z")}</button>
    <button type="button" class="kt-play">${PLAY}</button>
    <button type="button" class="kt-next" aria-label="Forward" title="Forward">${icon("M10 2H12V12H10ZM2 2V12L9.5 7Z")}</button>
    <div class="kt-timeline">
      <svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
        <path class="kt-curve"/><path class="kt-past"/><path class="kt-now"/>
      </svg>
      <span class="kt-inertia"></span>
      <input type="range" min="0" value="0" aria-label="Timeline: step">
    </div>
  </div>
  <div class="kt-note"></div>`;

const clamp = (value, low, high) => Math.min(high, Math.max(low, value));
const isPlace = (point) => point.every(Number.isFinite);
const prefersStill = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** JupyterLab takes the keys for its shortcuts unless the focused element itself opts out. */
function keepKeys(container) {
  container.addEventListener("focusin", optOutOfShortcuts);
}

function optOutOfShortcuts({ target }) {
  target.setAttribute("data-lm-suppress-shortcuts", "true");
}

function unpack(text, Type) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  return new Type(bytes.buffer);
}

/** The points along each axis, and what each cluster looks like. */
class Backdrop {
  constructor(payload) {
    Object.assign(this, payload);
    this.values = this.axes.map(({ at, low, span }) =>
      Float64Array.from(unpack(at, Float32Array), (fraction) => low + fraction * span),
    );
    this.nPoints = this.values[0].length;
    // With more columns a flat picture hides distances, so cells and dragging would lie.
    this.isExact = this.nColumns <= 2;
  }

  colour(cluster) {
    return this.colours[cluster % this.colours.length];
  }

  shape(cluster) {
    return SHAPES[this.markers[cluster % this.markers.length]];
  }
}

/** The steps of one run. */
class Film {
  constructor(payload, backdrop) {
    this.k = payload.k ?? 0;
    this.nAxes = backdrop.axes.length;
    this.positions = unpack(payload.centroids ?? "", Float64Array);
    let labels = new Int16Array(backdrop.nPoints).fill(-1);
    const steps = payload.steps ?? [{ kind: "init", caption: "No centroids yet", inertia: null, sizes: [] }];
    this.steps = steps.map((step, index) => {
      if (step.kind !== "assign") return { ...step, labels, changed: [] };
      const rows = unpack(step.rows, Int16Array);
      labels = labels.slice();
      unpack(step.labels, Int16Array).forEach((label, at) => (labels[rows[at]] = label));
      return { ...step, labels, changed: index > 1 ? rows : [] };
    });
    this.last = this.steps.length - 1;
  }

  centroids(step, axes) {
    return Array.from({ length: this.k }, (_, cluster) =>
      axes.map((axis) => this.positions[(step * this.k + cluster) * this.nAxes + axis]),
    );
  }
}

/** The part of a convex polygon that is at least as near to `own` as to `other`. */
function nearerPart(polygon, own, other) {
  const lean = ([x, y]) =>
    (x - (own[0] + other[0]) / 2) * (other[0] - own[0]) + (y - (own[1] + other[1]) / 2) * (other[1] - own[1]);
  return polygon.flatMap((from, at) => {
    const to = polygon[(at + 1) % polygon.length];
    const [a, b] = [lean(from), lean(to)];
    const kept = a <= 0 ? [from] : [];
    if (a * b < 0) kept.push(from.map((value, axis) => value + ((to[axis] - value) * a) / (a - b)));
    return kept;
  });
}

/** Round numbers between low and high, each with its text. */
function ticks(low, high, most) {
  const rough = (high - low) / Math.max(5, most);
  const power = 10 ** Math.floor(Math.log10(rough));
  const gap = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.ceil(low / gap);
  const decimals = clamp(-Math.floor(Math.log10(gap) + 1e-9), 0, 20);
  const plain = gap > 1e-7 && gap < 1e12;
  return Array.from({ length: clamp(Math.floor(high / gap) - first + 1, 0, 40) || 0 }, (_, at) => {
    const value = (first + at) * gap;
    return [value, plain ? value.toFixed(decimals) : value.toExponential(1)];
  });
}

/** The canvas: one scale for both axes, and everything that is painted on it. */
class Picture {
  constructor(canvas) {
    this.canvas = canvas;
    this.pen = canvas.getContext("2d");
    this.stamps = new Map();
  }

  /** Choose the region to show: the points, and any centroid that has not flown far away. */
  fit(backdrop, axes, centroids) {
    const spans = axes.map((axis) => backdrop.axes[axis]);
    const size = Math.max(...spans.map(({ name, span }) => (name === null ? 0 : span))) || 1;
    this.region = spans.map(({ low, span }, side) => {
      const near = centroids.map((point) => point[side]).filter((at) => Math.abs(at - low) < FARTHEST_SHOWN * size);
      const from = near.reduce((a, b) => Math.min(a, b), low);
      const to = near.reduce((a, b) => Math.max(a, b), low + span);
      return { middle: (from + to) / 2, span: to - from || size };
    });
    this.zoom = 1;
  }

  /** Match the canvas to its size on screen, and work out the scale. */
  measure(backdrop) {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    this.density = devicePixelRatio;
    const [across, down] = [width, height].map((length) => Math.round(length * this.density));
    if (this.canvas.width !== across || this.canvas.height !== down) Object.assign(this.canvas, { width: across, height: down });
    this.isLine = backdrop.nColumns === 1;
    const [x, y] = this.region;
    const digits = ticks(y.middle - y.span, y.middle + y.span, 8).map(([, text]) => text.length);
    this.box = { left: this.isLine ? 8 : 30 + 6.5 * Math.max(2, ...digits), right: width - 6, top: 6, bottom: height - 40 };
    const { left, right, top, bottom } = this.box;
    const scale = 0.88 * this.zoom * Math.min((right - left) / x.span, this.isLine ? Infinity : (bottom - top) / y.span);
    this.scale = [scale, this.isLine ? -(bottom - top) / 5 : -scale];
    this.centre = [(left + right) / 2, (top + bottom) / 2];
    const style = getComputedStyle(this.canvas);
    for (const name of ["ink", "soft", "line", "paper"]) this[name] = style.getPropertyValue(`--kt-${name}`);
  }

  pixel(value, side) {
    return this.centre[side] + (value - this.region[side].middle) * this.scale[side];
  }

  toScreen(point) {
    return point.map((value, side) => this.pixel(value, side));
  }

  toData(spot) {
    const point = spot.map((value, side) => this.region[side].middle + (value - this.centre[side]) / this.scale[side]);
    return this.isLine ? [point[0], 0] : point;
  }

  inside([x, y]) {
    const { left, right, top, bottom } = this.box;
    return [clamp(x, left + 10, right - 10), clamp(y, top + 10, bottom - 10)];
  }

  paint({ backdrop, axes, step, centroids, trails, isPreview }) {
    const { pen, box } = this;
    pen.setTransform(this.density, 0, 0, this.density, 0, 0);
    const values = axes.map((axis) => backdrop.values[axis]);
    const radius = clamp(15 / backdrop.nPoints ** 0.27, 1.7, 6);
    this.paintPoints(backdrop, values, step, radius);
    this.paintAxes(axes.map((axis) => backdrop.axes[axis].name));
    pen.save();
    pen.beginPath();
    pen.rect(box.left, box.top, box.right - box.left, box.bottom - box.top);
    pen.clip();
    const spots = centroids.map((point) => this.toScreen(point));
    if (backdrop.isExact) this.paintCells(backdrop, spots);
    this.paintRings(values, step.changed, radius);
    this.paintTrails(trails, isPreview);
    spots.forEach((spot, cluster) => this.paintCentroid(backdrop, cluster, spot));
    pen.restore();
  }

  paintAxes([xName, yName]) {
    const { pen, box } = this;
    const [low, high] = [this.toData([box.left, box.bottom]), this.toData([box.right, box.top])];
    Object.assign(pen, { fillStyle: this.soft, font: "11px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
    for (const [value, text] of ticks(low[0], high[0], (box.right - box.left) / 80)) {
      pen.fillText(text, this.pixel(value, 0), box.bottom + 12);
    }
    pen.textAlign = "right";
    for (const [value, text] of this.isLine ? [] : ticks(low[1], high[1], (box.bottom - box.top) / 48)) {
      pen.fillText(text, box.left - 6, this.pixel(value, 1));
    }
    Object.assign(pen, { font: "13px system-ui, sans-serif", textAlign: "center", strokeStyle: this.line, lineWidth: 1 });
    pen.fillText(xName, this.centre[0], box.bottom + 30);
    this.trace([[box.left, this.isLine ? box.bottom : box.top], [box.left, box.bottom], [box.right, box.bottom]]);
    pen.stroke();
    pen.save();
    pen.rotate(-Math.PI / 2);
    pen.fillText(yName ?? "", -this.centre[1], 9);
    pen.restore();
  }

  paintCells(backdrop, spots) {
    const { pen } = this;
    const { left, right, top, bottom } = this.box;
    const whole = [[left - 2, top - 2], [right + 2, top - 2], [right + 2, bottom + 2], [left - 2, bottom + 2]];
    pen.globalCompositeOperation = "destination-over"; // behind the points
    spots.forEach((own, cluster) => {
      if (!isPlace(own)) return;
      this.trace(spots.filter(isPlace).reduce((cell, other) => nearerPart(cell, own, other), whole));
      pen.closePath();
      Object.assign(pen, { strokeStyle: this.paper, lineWidth: 2, fillStyle: `${backdrop.colour(cluster)}1a` });
      pen.stroke();
      pen.fill();
    });
    pen.globalCompositeOperation = "source-over";
  }

  /** Replace the whole canvas with the points. Copying pixels beats thousands of canvas calls. */
  paintPoints(backdrop, [xs, ys], { kind, labels }, radius) {
    const { width, height } = this.canvas;
    const { density, box } = this;
    if (this.layer?.width !== width || this.layer.height !== height) this.layer = new ImageData(width, height);
    const pixels = this.layer.data.fill(0);
    const opacity = backdrop.nPoints > 400 ? 0.65 : 0.85;
    const unassigned = kind === "init" ? [SHAPES.o, "#8c959f"] : [STRAY, this.ink];
    const stamps = [];
    for (let row = 0; row < labels.length; row++) {
      const [label, x, y] = [labels[row], this.pixel(xs[row], 0), this.pixel(ys[row], 1)];
      if (!(x >= box.left && x <= box.right && y >= box.top && y <= box.bottom)) continue;
      const { data, width: side } = (stamps[label + 1] ??= this.stamp(
        ...(label < 0 ? unassigned : [backdrop.shape(label), backdrop.colour(label)]),
        radius * density,
      ));
      const corner = 4 * (Math.round(y * density - side / 2) * width + Math.round(x * density - side / 2));
      for (let line = 0, from = 0; line < side; line++) {
        for (let to = corner + 4 * line * width, end = to + 4 * side; to < end; to += 4, from += 4) {
          const added = data[from + 3] * opacity;
          if (!added) continue;
          const alpha = added + pixels[to + 3] * (1 - added / 255);
          for (let channel = 0; channel < 3; channel++) {
            pixels[to + channel] += ((data[from + channel] - pixels[to + channel]) * added) / alpha;
          }
          pixels[to + 3] = alpha;
        }
      }
    }
    this.pen.putImageData(this.layer, 0, 0);
  }

  /** The pixels of one marker. */
  stamp(shape, colour, radius) {
    const key = [shape, colour, radius].join();
    if (!this.stamps.has(key)) {
      const side = 2 * Math.ceil(1.3 * radius);
      const canvas = Object.assign(document.createElement("canvas"), { width: side, height: side });
      const pen = Object.assign(canvas.getContext("2d"), { fillStyle: colour, strokeStyle: colour, lineWidth: 0.45 });
      pen.setTransform(radius, 0, 0, radius, side / 2, side / 2);
      pen[shape === STRAY ? "stroke" : "fill"](new Path2D(shape));
      this.stamps.set(key, pen.getImageData(0, 0, side, side));
    }
    return this.stamps.get(key);
  }

  paintRings([xs, ys], changed, radius) {
    const { pen } = this;
    Object.assign(pen, { strokeStyle: this.ink, lineWidth: changed.length > 60 ? 0.7 : 1.2 });
    for (const row of changed) {
      pen.beginPath();
      pen.arc(...this.toScreen([xs[row], ys[row]]), radius * 1.5 + 1.5, 0, 2 * Math.PI);
      pen.stroke();
    }
  }

  paintTrails(trails, isPreview) {
    const { pen } = this;
    Object.assign(pen, { strokeStyle: this.ink, fillStyle: this.ink, lineWidth: 1.4, lineJoin: "round" });
    pen.setLineDash(isPreview ? [4, 4] : []);
    for (const trail of trails) {
      const spots = trail.filter(isPlace).map((point) => this.toScreen(point));
      this.trace(spots);
      pen.stroke();
      const radius = isPreview ? 4 : 1.8;
      pen.beginPath();
      for (const [x, y] of isPreview ? spots.slice(-1) : spots) {
        pen.moveTo(x, y);
        pen.arc(x, y, radius, 0, 2 * Math.PI);
      }
      pen.fill();
    }
    pen.setLineDash([]);
  }

  paintCentroid(backdrop, cluster, spot) {
    if (!isPlace(spot)) return;
    const { pen } = this;
    const shape = new Path2D(backdrop.shape(cluster));
    pen.save();
    pen.translate(...spot);
    pen.scale(9, 9);
    Object.assign(pen, { strokeStyle: this.paper, lineWidth: 0.62, fillStyle: backdrop.colour(cluster) });
    pen.stroke(shape);
    pen.fill(shape);
    Object.assign(pen, { strokeStyle: this.ink, lineWidth: 0.24 });
    pen.stroke(shape);
    pen.restore();
  }

  trace(spots) {
    this.pen.beginPath();
    for (const spot of spots) this.pen.lineTo(...spot);
  }
}

/** The picture with its controls. `python` takes drags and edits; a saved page has none. */
export class Player {
  constructor(parent, python = null) {
    this.python = python;
    this.root = Object.assign(document.createElement("div"), { className: "kt-player", innerHTML: MARKUP });
    keepKeys(this.root);
    parent.append(this.root);
    this.picture = new Picture(this.find("canvas"));
    this.selects = [...this.root.querySelectorAll("select")];
    this.step = 0;
    this.tool = null; // "add" or "remove" while a click edits the points
    this.held = null; // the start that the student is placing, until Python has run from it
    this.listen();
    this.watchSurroundings();
  }

  find(selector) {
    return this.root.querySelector(selector);
  }

  get axes() {
    return this.selects.map((select) => select.selectedIndex);
  }

  listen() {
    const onClick = (selector, action) => this.find(selector).addEventListener("click", action);
    onClick(".kt-back", () => this.seek(this.step - 1));
    onClick(".kt-next", () => this.seek(this.step + 1));
    onClick(".kt-play", () => (this.timer ? this.pause() : this.play()));
    onClick(".kt-out", () => this.zoomBy(1 / 1.6));
    onClick(".kt-in", () => this.zoomBy(1.6));
    onClick(".kt-add", () => this.chooseTool("add"));
    onClick(".kt-remove", () => this.chooseTool("remove"));
    onClick("canvas", (event) => this.editAt(this.spotOf(event)));
    onClick(".kt-cursor", () => this.editAt(this.cursor));
    this.onArrows(this.find(".kt-cursor"), () => this.cursor, (spot) => this.placeCursor(spot));
    this.find("input").addEventListener("input", (event) => this.seek(event.target.valueAsNumber));
    this.find(".kt-transport").addEventListener("keydown", (event) => {
      const step = { ArrowLeft: this.step - 1, ArrowRight: this.step + 1, Home: 0, End: this.film.last }[event.key];
      if (step === undefined || !event.target.matches("button")) return;
      event.preventDefault();
      this.seek(step);
    });
    for (const select of this.selects) select.addEventListener("change", () => this.refit());
  }

  /** Redraw when the size, the pixel density or the theme changes. */
  watchSurroundings() {
    this.leaving = new AbortController();
    const { signal } = this.leaving;
    const prefersDark = matchMedia("(prefers-color-scheme: dark)");
    const adapt = () => {
      const page = document.documentElement;
      const isDark = page.matches(".kt-page")
        ? prefersDark.matches
        : page.matches("[theme=dark]") || document.body.matches("[data-jp-theme-light=false], .vscode-dark");
      this.root.classList.toggle("kt-dark", isDark);
      if (this.film) this.draw();
    };
    // JupyterLab hides everything for a frame while it changes the theme.
    const adaptSoon = () => requestAnimationFrame(() => requestAnimationFrame(adapt));
    prefersDark.addEventListener("change", adapt, { signal });
    addEventListener("resize", adapt, { signal });
    this.observers = [new ResizeObserver(adapt), new MutationObserver(adaptSoon)];
    this.observers[0].observe(this.find(".kt-stage"));
    this.observers[1].observe(document.body, { attributeFilter: ["data-jp-theme-light", "class"] });
  }

  close() {
    this.pause();
    cancelAnimationFrame(this.nextFrame);
    this.leaving.abort();
    for (const observer of this.observers) observer.disconnect();
  }

  load(backdrop, film) {
    const isNewData = !this.backdrop || film.refit;
    if (!this.backdrop || this.backdrop.serial !== backdrop.serial) this.backdrop = new Backdrop(backdrop);
    this.film = new Film(film, this.backdrop);
    this.pause();
    if (!this.isDragging && [undefined, this.request].includes(film.answers)) this.held = null;
    this.isPreview = film.show === "preview";
    this.find(".kt-error").hidden = !film.error;
    this.find(".kt-error").textContent = film.error?.trim() ?? "";
    this.find("input").max = this.film.last;
    if (isNewData) this.offerControls();
    this.makeHandles();
    this.step = film.show === "end" ? this.film.last : 0;
    this.glide = null;
    this.describe();
    if (isNewData) this.refit();
    else this.draw();
    if (film.show === "play" && !this.held && !prefersStill()) this.play();
  }

  offerControls() {
    const { axes, isExact } = this.backdrop;
    this.selects.forEach((select, side) => {
      select.replaceChildren(...axes.map(({ name }) => new Option(name ?? "")));
      select.selectedIndex = side;
      select.parentElement.hidden = isExact;
    });
    this.find(".kt-add").hidden = !(this.python && isExact);
    this.find(".kt-remove").hidden = !this.python;
    this.chooseTool(null);
  }

  refit() {
    const visited = this.film.steps.flatMap((_, step) => this.film.centroids(step, this.axes));
    this.picture.fit(this.backdrop, this.axes, visited);
    this.explain();
    this.draw();
  }

  zoomBy(factor) {
    this.picture.zoom = clamp(this.picture.zoom * factor, 1.6 ** -8, 1.6 ** 4);
    this.draw();
  }

  // Moving through the steps

  seek(step) {
    this.pause();
    this.show(step);
  }

  show(wanted) {
    const step = clamp(wanted, 0, this.film.last);
    const moves = this.film.steps[Math.max(step, this.step)].kind !== "assign";
    const glides = Math.abs(step - this.step) === 1 && moves && !prefersStill();
    this.glide = glides ? { from: this.step, since: performance.now() } : null;
    Object.assign(this, { step, isPreview: false, held: null });
    this.describe();
    this.draw();
  }

  play() {
    if (this.step === this.film.last) this.show(0);
    this.find(".kt-play").innerHTML = PAUSE;
    const advance = () => {
      if (!this.root.isConnected) return this.pause();
      this.show(this.step + 1);
      if (this.step === this.film.last) return this.pause();
      this.timer = setTimeout(advance, clamp(950 - 25 * this.step, 160, 850));
    };
    this.timer = setTimeout(advance, 350);
  }

  pause() {
    if (!this.timer) return;
    clearTimeout(this.timer);
    this.timer = null;
    this.find(".kt-play").innerHTML = PLAY;
  }

  // Showing the current step

  draw() {
    const { picture, film, axes, step } = this;
    cancelAnimationFrame(this.nextFrame);
    if (!picture.region || !picture.canvas.clientWidth) return;
    let centroids = this.held ?? film.centroids(step, axes);
    let trailEnd = this.isPreview ? film.last : step;
    const progress = this.glide ? (performance.now() - this.glide.since) / GLIDE_MS : 1;
    if (progress < 1) {
      const left = (1 - progress) ** 3;
      const from = film.centroids(this.glide.from, axes);
      centroids = centroids.map((to, cluster) => to.map((value, side) => value + (from[cluster][side] - value) * left));
      trailEnd = Math.min(step, this.glide.from);
      this.nextFrame = requestAnimationFrame(() => this.draw());
    }
    const stops = film.steps
      .slice(0, trailEnd + 1)
      .flatMap(({ kind }, at) => (kind === "assign" ? [] : [film.centroids(at, axes)]));
    if (progress < 1) stops.push(centroids);
    const trails = centroids.map((_, cluster) => stops.map((stop) => stop[cluster]));
    picture.measure(this.backdrop);
    picture.paint({ backdrop: this.backdrop, axes, step: film.steps[step], centroids, trails, isPreview: this.isPreview });
    this.placeHandles(centroids);
  }

  describe() {
    const { steps, last } = this.film;
    const { caption, inertiaText, sizes } = steps[this.step];
    const outcome = steps[last].inertiaText;
    const preview = `From this start the centroids follow the dashes${outcome ? `, to inertia ${outcome}` : ""}`;
    this.find(".kt-caption").textContent = this.isPreview ? preview : caption;
    this.find("canvas").setAttribute("aria-label", `The points and centroids. ${caption}`);
    this.find("input").value = this.step;
    this.find("input").setAttribute("aria-valuetext", `${this.step} of ${last}`);
    this.find(".kt-inertia").textContent = `inertia ${inertiaText ?? ""}`;
    const entry = (cluster) =>
      `<span><svg viewBox="-1.3 -1.3 2.6 2.6" aria-hidden="true"><path fill="${this.backdrop.colour(cluster)}"
      d="${this.backdrop.shape(cluster)}"/></svg>${cluster}${sizes.length ? `: ${Number(sizes[cluster]).toLocaleString("en")} points` : ""}</span>`;
    const shown = Array.from({ length: this.film.k > 12 ? 0 : this.film.k }, (_, cluster) => entry(cluster));
    this.find(".kt-legend").innerHTML = shown.join("");
    this.drawCurve();
  }

  drawCurve() {
    const { steps, last } = this.film;
    const known = steps.map(({ inertia }, at) => [at, inertia]).filter(([, inertia]) => inertia !== null);
    const values = known.map(([, inertia]) => inertia);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    const line = (points) =>
      points.map(([at, inertia], nth) => `${nth ? "L" : "M"}${at / last} ${1 - (inertia - low) / (high - low || 1)}`).join("");
    const now = known.filter(([at]) => at === this.step);
    this.find(".kt-curve").setAttribute("d", line(known));
    this.find(".kt-past").setAttribute("d", line(known.filter(([at]) => at <= this.step)));
    this.find(".kt-now").setAttribute("d", line([...now, ...now]));
  }

  explain() {
    const { isExact, nColumns, note, projectionNote } = this.backdrop;
    const onComponents = this.axes.join() === "0,1";
    const hints = {
      add: "Click the picture to add a point, or move the + with the arrow keys and press Enter. Zoom out to go farther.",
      remove: "Click a point to remove it, or move the + onto it with the arrow keys and press Enter.",
    };
    const parts = [
      hints[this.tool] ?? (this.python && isExact && "Drag a centroid, or tab to it and use the arrow keys, to start from there."),
      isExact && "Shading shows the nearest centroid.",
      "Rings mark points that just changed cluster.",
      onComponents ? projectionNote : `The clustering uses all ${nColumns} columns.`,
      note,
    ];
    this.find(".kt-note").textContent = parts.filter(Boolean).join(" ");
  }

  // Placing the start

  makeHandles() {
    const handles = this.find(".kt-handles");
    const wanted = this.python && this.backdrop.isExact ? this.film.k : 0;
    while (handles.children.length > wanted) handles.lastChild.remove();
    while (handles.children.length < wanted) handles.append(this.makeHandle(handles.children.length));
  }

  makeHandle(cluster) {
    const handle = Object.assign(document.createElement("button"), { type: "button", className: "kt-handle" });
    const spot = () => this.picture.toScreen((this.held ?? this.film.centroids(this.step, this.axes))[cluster]);
    let grip = null;
    handle.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      this.pause();
      handle.setPointerCapture(event.pointerId);
      grip = { pointer: this.spotOf(event), centroid: spot() };
    });
    handle.addEventListener("pointermove", (event) => {
      if (!grip) return;
      const shift = this.spotOf(event).map((value, side) => value - grip.pointer[side]);
      this.isDragging ||= Math.hypot(...shift) > 3;
      if (this.isDragging) this.hold(cluster, grip.centroid.map((value, side) => value + shift[side]));
    });
    handle.addEventListener("lostpointercapture", () => {
      const dropped = this.isDragging && this.held;
      [grip, this.isDragging] = [null, false];
      if (dropped) this.sendStart("play");
    });
    handle.addEventListener("click", (event) => event.detail === 0 && this.play()); // Enter or Space
    this.onArrows(handle, spot, (next) => this.hold(cluster, next));
    return handle;
  }

  placeHandles(centroids) {
    [...this.find(".kt-handles").children].forEach((handle, cluster) => {
      const point = centroids[cluster];
      const [x, y] = this.picture.inside(this.picture.toScreen(point));
      const where = point.slice(0, this.backdrop.nColumns).map((value) => +value.toPrecision(4));
      handle.hidden = !isPlace(point) || Boolean(this.tool);
      handle.setAttribute("aria-label", `Centroid ${cluster} at ${where.join(", ")}. The arrow keys move it.`);
      Object.assign(handle.style, { left: `${x}px`, top: `${y}px` });
    });
  }

  hold(cluster, spot) {
    const first = this.film.centroids(0, this.axes);
    this.held ??= this.film.centroids(this.step, this.axes).map((point, at) => (isPlace(point) ? point : first[at]));
    this.held[cluster] = this.picture.toData(this.picture.inside(spot));
    this.pause();
    Object.assign(this, { step: 0, glide: null });
    this.sendStart("preview");
    cancelAnimationFrame(this.nextFrame);
    this.nextFrame = requestAnimationFrame(() => this.draw());
  }

  sendStart(show) {
    this.request = Math.random();
    const start = this.held.map((point) => point.slice(0, this.backdrop.nColumns));
    this.python.drag({ start, show, request: this.request });
  }

  // Editing the points

  chooseTool(tool) {
    this.tool = this.tool === tool ? null : tool;
    for (const name of ["add", "remove"]) this.find(`.kt-${name}`).setAttribute("aria-pressed", this.tool === name);
    this.root.classList.toggle("kt-editing", Boolean(this.tool));
    const cursor = this.find(".kt-cursor");
    cursor.hidden = !this.tool;
    this.explain();
    if (!tool) return;
    this.draw();
    this.placeCursor(this.picture.centre);
    if (this.tool) cursor.focus({ preventScroll: true });
  }

  placeCursor(spot) {
    this.cursor = this.picture.inside(spot);
    const where = this.picture.toData(this.cursor).map((value) => +value.toPrecision(4));
    const cursor = this.find(".kt-cursor");
    cursor.setAttribute("aria-label", `Cursor at ${where.join(", ")}. The arrow keys move it; Enter will ${this.tool} a point.`);
    Object.assign(cursor.style, { left: `${this.cursor[0]}px`, top: `${this.cursor[1]}px` });
  }

  editAt(spot) {
    const { picture, backdrop } = this;
    if (this.tool === "add") this.python.edit({ add: picture.toData(picture.inside(spot)).slice(0, backdrop.nColumns) });
    if (this.tool !== "remove") return;
    const [xs, ys] = this.axes.map((axis) => backdrop.values[axis]);
    const gaps = xs.map((x, row) => Math.hypot(picture.pixel(x, 0) - spot[0], picture.pixel(ys[row], 1) - spot[1]));
    const least = Math.min(...gaps);
    if (least < 24) this.python.edit({ remove: gaps.indexOf(least), seen: backdrop.serial ?? 0 });
  }

  spotOf(event) {
    const { left, top } = this.picture.canvas.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  onArrows(element, current, moveTo) {
    element.addEventListener("keydown", (event) => {
      const direction = ARROWS[event.key];
      if (!direction) return;
      event.preventDefault();
      event.stopPropagation();
      moveTo(current().map((value, side) => value + direction[side] * (event.shiftKey ? 40 : 8)));
    });
  }
}

/** ipywidgets gives its sliders no accessible name, so name the ones above the player. */
function nameSliders(controls) {
  for (const slider of controls.querySelectorAll(".widget-slider")) {
    slider.querySelector("[role=slider]")?.setAttribute("aria-label", slider.querySelector("label").textContent);
  }
}

function render({ model, el }) {
  const player = new Player(el, {
    drag(value) {
      model.set("drag", value);
      model.save_changes();
    },
    edit: (message) => model.send(message),
  });
  const load = () => player.load(model.get("backdrop"), model.get("film"));
  const controls = () => el.closest(".kt-explorer")?.firstElementChild;
  const lateSliders = new MutationObserver(() => controls() && nameSliders(controls()));
  const onceShown = new ResizeObserver(() => {
    if (!controls()) return;
    nameSliders(controls());
    keepKeys(controls());
    lateSliders.observe(controls(), { childList: true, subtree: true });
  });
  onceShown.observe(player.root);
  model.on("change:film", load);
  load();
  return () => {
    model.off("change:film", load);
    onceShown.disconnect();
    lateSliders.disconnect();
    player.close();
  };
}

export default { render };
