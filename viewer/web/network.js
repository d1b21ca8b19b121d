// The network. Rust drew its nodes and links; this styles them, and moves the messages.

/** @import { MessageSpan, Point, Scene } from "./film" */
import { arrowhead, byId, clamp, cross, halfWidth, heading, mix, Sketch } from "./draw.js";
import { arrivalOf, columnOf, film, isHeld } from "./scene.js";

/** With more messages than this on their way, only the chosen node's are labelled. */
const MOST_LABELS = 60;
/** With more messages than this on their way, only the oldest are drawn. */
const MOST_TOKENS = 2000;
/** Below this many pixels to a unit, names and captions are too small to read. */
const READABLE = 0.5;

export class NetworkView {
  #stage = byId("stage");
  #nodes = [...this.#stage.querySelectorAll(".node")];
  #links = [...this.#stage.querySelectorAll(".link")];
  #zoom = 1;
  /** @type {Point} */
  #centre = mix([0, 0], film.size, 0.5);
  /** Pixels to a unit of the drawing. */
  #scale = 1;
  /** Half the stage's width. */
  #middle = 0;
  /** @type {Point} Where the drawing's origin is on the stage. */
  #origin = [0, 0];

  /**
   * @param {(node: number) => void} choose
   * @param {() => void} redraw
   */
  constructor(choose, redraw) {
    const stage = this.#stage;
    const refit = () => {
      this.#fit();
      redraw();
    };
    this.#nodes.forEach((element, node) => {
      element.addEventListener("click", () => choose(node));
    });
    stage.addEventListener("wheel", (event) => {
      event.preventDefault();
      const { left, top } = stage.getBoundingClientRect();
      const [x, y] = [
        event.clientX - left - this.#origin[0],
        event.clientY - top - this.#origin[1],
      ];
      const zoom = clamp(this.#zoom * 1.2 ** -Math.sign(event.deltaY), 1, 60);
      this.#centre = mix([x / this.#scale, y / this.#scale], this.#centre, this.#zoom / zoom);
      this.#zoom = zoom;
      refit();
    });
    stage.addEventListener("pointermove", ({ buttons, movementX, movementY }) => {
      if (buttons !== 1) return;
      const [x, y] = this.#centre;
      this.#centre = [x - movementX / this.#scale, y - movementY / this.#scale];
      refit();
    });
    stage.addEventListener("dblclick", () => {
      [this.#zoom, this.#centre] = [1, mix([0, 0], film.size, 0.5)];
      refit();
    });
    new ResizeObserver(refit).observe(stage);
  }

  #fit() {
    const { clientWidth, clientHeight } = this.#stage;
    const whole = Math.min(clientWidth / film.size[0], clientHeight / film.size[1], 1.5);
    this.#middle = clientWidth / 2;
    this.#scale = whole * this.#zoom || 1;
    const [width, height] = [clientWidth / this.#scale, clientHeight / this.#scale];
    const [left, top] = [this.#centre[0] - width / 2, this.#centre[1] - height / 2];
    this.#origin = [-left * this.#scale, -top * this.#scale];
    byId("network").setAttribute("viewBox", `${left} ${top} ${width} ${height}`);
    this.#stage.classList.toggle("distant", this.#scale < READABLE);
  }

  /**
   * @param {Scene} scene
   * @param {number | null} chosen
   */
  restyle({ frame, views, looks }, chosen) {
    const { fault, blamed } = film.ending;
    const suspects = new Set(fault !== null && fault <= frame ? blamed : []);
    this.#nodes.forEach((element, node) => {
      const classes = ["node", views[node].role];
      if (node === film.steps[frame - 1]?.node) classes.push("acting");
      if (node === chosen) classes.push("chosen");
      if (suspects.has(node)) classes.push("blamed");
      setClass(element, classes.join(" "));
      const caption = /** @type {Element} */ (element.lastElementChild);
      if (caption.textContent !== views[node].caption) caption.textContent = views[node].caption;
    });
    this.#links.forEach((element, link) => {
      setClass(element, `link ${looks[link]}`);
    });
  }

  /**
   * Draws the messages, in pixels, so that they can be read at any zoom.
   * @param {Scene} scene
   * @param {number} column
   * @param {number | null} chosen
   */
  fly({ frame, flying }, column, chosen) {
    const sketch = new Sketch();
    const size = clamp(14 * this.#scale, 7, 16);
    for (const span of flying.slice(0, MOST_TOKENS)) {
      const [[x, y], [dx, dy]] = this.#place(span, column);
      /** @type {Point} */
      const at = [x - dy * size * 0.8, y + dx * size * 0.8];
      const tip = mix(at, [at[0] + dx, at[1] + dy], size / 2);
      sketch.stroke(isHeld(span, frame) ? "token held" : "token", arrowhead(tip, [dx, dy], size));
      if (flying.length <= MOST_LABELS || span.to === chosen || span.from === chosen) {
        const reach = halfWidth(span.brief);
        const aside = -dy * (reach + 8);
        const isCutOff = Math.abs(at[0] + aside - this.#middle) + reach > this.#middle;
        sketch.label(
          [at[0] + (isCutOff ? -aside - 1.6 * size * Math.sign(aside) : aside), at[1] + dx * 14],
          span.brief,
        );
      }
    }
    const lost = losses.get(frame);
    if (lost) sketch.stroke("loss", cross(this.#place(lost, column)[0]));
    sketch.showIn(byId("messages"));
  }

  /**
   * Where on the stage a message is, and which way it is going.
   * @param {MessageSpan} span
   * @param {number} column
   * @returns {[Point, Point]}
   */
  #place(span, column) {
    const start = columnOf(span.sent);
    const done = clamp((column - start) / (arrivalOf(span) - start || 1), 0, 1);
    const along = 0.2 + 0.65 * done;
    const [first, control, last] = film.links[span.link].curve;
    const [from, to] = span.forward ? [first, last] : [last, first];
    const [early, late] = [mix(from, control, along), mix(control, to, along)];
    const [x, y] = mix(early, late, along);
    return [
      [this.#origin[0] + x * this.#scale, this.#origin[1] + y * this.#scale],
      heading(early, late),
    ];
  }
}

/** By frame, the message that is lost in it. */
const losses = new Map(film.spans.filter(({ lost }) => lost).map((span) => [span.ended, span]));

/**
 * Touches an element only if it changes, as the browser then paints it again.
 * @param {Element} element
 * @param {string} classes
 */
function setClass(element, classes) {
  if (element.getAttribute("class") !== classes) element.setAttribute("class", classes);
}
