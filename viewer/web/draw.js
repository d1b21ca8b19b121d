// Making elements. Text goes in only as text, never as markup.

/** @import { Point } from "./film" */

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} tag
 * @param {string} text
 */
export function textElement(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
export function shape(tag, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.textContent = text;
  return element;
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export function clamp(value, least, most) {
  return Math.max(least, Math.min(most, value));
}

/**
 * @param {Point} from
 * @param {Point} to
 * @param {number} along
 * @returns {Point}
 */
export function mix(from, to, along) {
  return [from[0] + (to[0] - from[0]) * along, from[1] + (to[1] - from[1]) * along];
}

/**
 * @param {Point} from
 * @param {Point} to
 * @returns {Point}
 */
export function heading(from, to) {
  const length = Math.hypot(to[0] - from[0], to[1] - from[1]) || 1;
  return [(to[0] - from[0]) / length, (to[1] - from[1]) / length];
}

/**
 * @param {Point} tip
 * @param {Point} direction
 * @param {number} length
 */
export function arrowhead(tip, [dx, dy], length) {
  const [x, y, wing] = [tip[0] - dx * length, tip[1] - dy * length, 0.4 * length];
  return `M${tip}L${x - dy * wing},${y + dx * wing}L${x + dy * wing},${y - dx * wing}Z`;
}

/** @param {Point} at */
export function cross(at) {
  return `M${at}m-5,-5l10,10m0,-10l-10,10`;
}

/** @param {string} text */
export function halfWidth(text) {
  return text.length * 3.5;
}

/** A picture in the making. All strokes of one style share a path, so thousands stay cheap. */
export class Sketch {
  /** @type {Map<string, string>} */
  #paths = new Map();
  /** @type {Element[]} */
  #texts = [];
  /** @type {{at: Point, reach: number}[]} */
  #labels = [];

  /**
   * @param {string} style
   * @param {string} path
   */
  stroke(style, path) {
    this.#paths.set(style, (this.#paths.get(style) ?? "") + path);
  }

  /**
   * @param {string} style
   * @param {Point} at
   * @param {string} text
   */
  write(style, [x, y], text) {
    this.#texts.push(shape("text", { class: style, x, y: y + 4 }, text));
  }

  /**
   * Writes `text`, centred on `at`, unless it would cover an earlier label.
   * @param {Point} at
   * @param {string} text
   */
  label(at, text, style = "label") {
    const reach = halfWidth(text);
    const isFree = this.#labels.every(
      (other) =>
        Math.abs(other.at[0] - at[0]) > reach + other.reach || Math.abs(other.at[1] - at[1]) > 12,
    );
    if (!isFree) return;
    this.#labels.push({ at, reach });
    this.write(`${style} haloed`, at, text);
  }

  /** @param {Element} svg */
  showIn(svg) {
    const paths = Array.from(this.#paths, ([style, d]) => shape("path", { class: style, d }));
    svg.replaceChildren(...paths, ...this.#texts);
  }
}
