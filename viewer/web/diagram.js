// The space-time diagram. It draws one screenful, and turns the page when the cursor leaves it.

/** @import { MessageSpan, Point } from "./film" */
import { arrowhead, byId, clamp, cross, halfWidth, heading, mix, Sketch } from "./draw.js";
import { arrivalOf, columnOf, film, frameAt, lastFrame, sceneAt } from "./scene.js";

/** The room for names at the left, for ticks at the top, and after the last step, in pixels. */
const [LEFT, TOP, RIGHT] = [150, 24, 40];
/** A screenful with more messages than this shows no contents, and none shows more than the next. */
const [MOST_LABELLED, MOST_ARROWS] = [150, 4000];
/** Lanes lower than this have no room for dots and arrowheads. */
const CROWDED = 8;

export class DiagramView {
  #chart = byId("chart");
  /** The pixels that the columns have, and that a lane has. */
  #width = 1;
  #lane = 1;
  /** The first column on the screen, and how many fit. */
  #first = 0;
  #span = 1;
  #stretch = 1;
  /** @type {string | undefined} What the drawing on the screen was made for. */
  #drawn;

  /**
   * @param {(frame: number) => void} seek
   * @param {() => void} redraw
   */
  constructor(seek, redraw) {
    const chart = this.#chart;
    /** @param {PointerEvent} event */
    const point = ({ buttons, offsetX, pointerId }) => {
      if (buttons !== 1) return;
      chart.setPointerCapture(pointerId);
      const along = clamp((offsetX - LEFT) / this.#width, 0, 1);
      const [least, most] = [Math.ceil(this.#first), Math.floor(this.#first + this.#span)];
      seek(frameAt(clamp(Math.round(this.#first + along * this.#span), least, most)));
    };
    chart.addEventListener("pointerdown", point);
    chart.addEventListener("pointermove", point);
    new ResizeObserver(() => {
      this.#width = Math.max(chart.clientWidth - LEFT - RIGHT, 1);
      this.#lane = (chart.clientHeight - TOP - 4) / film.nodes.length;
      this.#first = 0;
      chart.classList.toggle("crowded", this.#lane < CROWDED);
      redraw();
    }).observe(chart);
  }

  /** @param {number} factor */
  stretch(factor) {
    this.#stretch = clamp(this.#stretch * factor, 1 / 64, 256);
  }

  /**
   * @param {number} column
   * @param {number | null} chosen
   */
  show(column, chosen) {
    const columns = Math.max(columnOf(lastFrame), 1);
    const usual = Math.min((this.#width / 90) * film.pace, columns);
    this.#span = clamp(usual / this.#stretch, 1, columns);
    const share = (column - this.#first) / this.#span;
    const lead = Math.abs(share - 0.5) > 0.6 ? 0.5 : share < 0 ? 0.9 : 0.1;
    if (share < 0 || share > 1) this.#first = column - this.#span * lead;
    this.#first = clamp(this.#first, 0, columns - this.#span);
    const wanted = [this.#first, this.#span, this.#width, this.#lane, chosen].join();
    if (wanted !== this.#drawn) this.#draw(chosen);
    this.#drawn = wanted;
    byId("future").style.transform = `translateX(${this.#x(column)}px)`;
  }

  /** @param {number} column */
  #x(column) {
    return LEFT + ((column - this.#first) / this.#span) * this.#width;
  }

  /** @param {number} node */
  #y(node) {
    return TOP + (film.nodes[node].lane + 0.5) * this.#lane;
  }

  /** @param {number | null} chosen */
  #draw(chosen) {
    const sketch = new Sketch();
    const [first, last] = [frameAt(this.#first), frameAt(this.#first + this.#span)];
    if (chosen !== null) {
      const height = Math.max(this.#lane, 4);
      const across = LEFT + this.#width + RIGHT + 2;
      sketch.stroke("band", `M-1,${this.#y(chosen) - height / 2}h${across}v${height}H-1Z`);
    }
    this.#drawLanes(sketch, first, last);
    // Among many lanes, one node's messages can be followed only if the rest are left out.
    const only = this.#lane < CROWDED ? chosen : null;
    const spans = film.spans.filter(
      ({ sent, ended, from, to }) =>
        sent <= last &&
        (ended === null || columnOf(ended) >= this.#first) &&
        (only === null || only === from || only === to),
    );
    const isLabelled =
      spans.length <= MOST_LABELLED && (this.#lane >= 2 * CROWDED || only !== null);
    const stride = Math.ceil(spans.length / MOST_ARROWS);
    for (let index = 0; index < spans.length; index += stride) {
      this.#drawSpan(sketch, spans[index], isLabelled);
    }
    if (stride > 1) {
      const note = `Only 1 message in ${stride} is drawn: choose a node, or stretch with +`;
      sketch.label([LEFT + this.#width / 2, TOP + 10], note, "title");
    }
    sketch.showIn(byId("diagram"));
  }

  /**
   * @param {Sketch} sketch
   * @param {number} first
   * @param {number} last
   */
  #drawLanes(sketch, first, last) {
    const stretches = sceneAt(first).views.map(({ role }) => ({ role, from: LEFT }));
    /** @type {(node: number, until: number) => void} */
    const close = (node, until) =>
      sketch.stroke(
        `lane ${stretches[node].role}`,
        `M${stretches[node].from},${this.#y(node)}H${until}`,
      );
    const dots = [];
    let nextTick = LEFT;
    for (let frame = frameAt(this.#first - 0.001) + 1; frame <= last; frame++) {
      const { node, time, column, view } = film.steps[frame - 1];
      const [x, y] = [this.#x(column), this.#y(node)];
      if (frame > first && view && view.role !== stretches[node].role) {
        close(node, x);
        stretches[node] = { role: view.role, from: x };
      }
      if (x >= nextTick) {
        sketch.write("note haloed", [x, TOP / 2], time);
        nextTick = x + 40 + 7 * time.length;
      }
      if (frame === film.ending.fault) dots.push(["fault", disc([x, y], 9)]);
      if (view && this.#lane >= CROWDED && last - first <= MOST_ARROWS)
        dots.push(["event", disc([x, y], 2.5)]);
    }
    sketch.write("note lane-name", [LEFT - 20, TOP / 2], "time");
    const everyNth = Math.ceil(13 / this.#lane);
    film.nodes.forEach(({ name, id, lane }, node) => {
      close(node, LEFT + this.#width + RIGHT);
      const label = `${name}, id ${id}`;
      const fitted = label.length > 21 ? `${[...label].slice(0, 20).join("")}…` : label;
      if (lane % everyNth === 0) sketch.write("lane-name", [LEFT - 6, this.#y(node)], fitted);
    });
    for (const [style, path] of dots) sketch.stroke(style, path);
  }

  /**
   * @param {Sketch} sketch
   * @param {MessageSpan} span
   * @param {boolean} isLabelled
   */
  #drawSpan(sketch, span, isLabelled) {
    const { held, ended, lost } = span;
    /** @type {Point} */
    const from = [this.#x(columnOf(span.sent)), this.#y(span.from)];
    const stopsShort = held === null && (lost || ended === null);
    const y = from[1] + (this.#y(span.to) - from[1]) * (stopsShort ? 0.7 : 1);
    /** @type {Point} */
    const to = [this.#x(arrivalOf(span)), y];
    if (held !== null) {
      const taken = ended === null ? LEFT + this.#width + RIGHT : this.#x(columnOf(ended));
      const depth = Math.min(7, this.#lane / 3);
      sketch.stroke("wait", `M${Math.max(to[0], LEFT)},${y}v${depth}H${taken}v${-depth}`);
    }
    if (to[0] < LEFT) return;
    const start = from[0] < LEFT ? mix(from, to, (LEFT - from[0]) / (to[0] - from[0])) : from;
    const style = span.copy ? "copy" : span.kind === film.kinds.length - 1 ? "notify" : "";
    sketch.stroke(`flight ${style}`, `M${start}L${to}`);
    if (lost) sketch.stroke("loss", cross(to));
    else if (this.#lane >= CROWDED) sketch.stroke("token", arrowhead(to, heading(from, to), 8));
    const middle = mix(from, to, Math.min(0.5, (0.5 * this.#lane) / Math.abs(y - from[1])));
    if (isLabelled && middle[0] > LEFT)
      sketch.label([Math.max(middle[0], LEFT + halfWidth(span.brief)), middle[1]], span.brief);
  }
}

/**
 * @param {Point} centre
 * @param {number} r
 */
function disc(centre, r) {
  return `M${centre}m${-r},0a${r},${r} 0 1 0 ${2 * r},0a${r},${r} 0 1 0 ${-2 * r},0`;
}
