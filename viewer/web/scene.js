// Looking things up in the film. Nothing here knows a protocol's rules.

/** @import { Film, MessageSpan, Scene } from "./film" */
import { byId } from "./draw.js";

/** @type {Film} */
export const film = JSON.parse(byId("film").textContent ?? "");
export const lastFrame = film.steps.length;

/** @param {number} frame */
export function columnOf(frame) {
  return frame === 0 ? 0 : film.steps[frame - 1].column;
}

/**
 * The last frame at or before a column.
 * @param {number} column
 */
export function frameAt(column) {
  let [low, high] = [0, lastFrame];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (columnOf(middle) <= column) low = middle;
    else high = middle - 1;
  }
  return low;
}

/**
 * The column in which a message reaches its receiver, or one past the film's end.
 * @param {MessageSpan} span
 */
export function arrivalOf(span) {
  const frame = span.held ?? span.ended;
  return frame === null ? columnOf(lastFrame) + film.pace / 2 : columnOf(frame);
}

/**
 * @param {MessageSpan} span
 * @param {number} frame
 */
export function isHeld(span, frame) {
  return span.held !== null && span.held <= frame;
}

/**
 * The lines of a node's variables in a frame, and whether its last step wrote each.
 * @param {number} node
 * @param {number} frame
 */
export function variablesAt(node, frame) {
  let lines = film.nodes[node].variables.map((text) => ({ text, step: -1 }));
  let last = 0;
  for (let step = 0; step < frame; step++) {
    if (film.steps[step].node !== node) continue;
    last = step;
    for (const { at, removed, added } of film.steps[step].edits) {
      const written = added.map((text) => ({ text, step }));
      lines = lines.slice(0, at).concat(written, lines.slice(at + removed));
    }
  }
  return lines.map(({ text, step }) => ({ text, isChanged: step === last }));
}

/**
 * @param {number} frame
 * @returns {Scene}
 */
export function sceneAt(frame) {
  const views = film.nodes.map((node) => node.view);
  const looks = film.links.map((link) => link.look);
  for (let index = 0; index < frame; index++) {
    const { node, view, links } = film.steps[index];
    views[node] = view ?? views[node];
    for (const [link, look] of links) looks[link] = look;
  }
  const counts = film.kinds.map(([, before]) => before);
  const flying = [];
  for (const span of film.spans) {
    if (span.sent > frame) break;
    if (span.sent > 0 && !span.copy) counts[span.kind] += 1;
    if (span.ended === null || frame < span.ended) flying.push(span);
  }
  return { frame, views, looks, flying, counts };
}
