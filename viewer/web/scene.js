// Looking things up in the film. Nothing here knows a protocol's rules.

/** @import { Film, Flight, Scene } from "./film" */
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
 * @param {Flight} flight
 */
export function arrivalOf(flight) {
  const frame = flight.held ?? flight.ended;
  return frame === null ? columnOf(lastFrame) + film.pace / 2 : columnOf(frame);
}

/**
 * @param {Flight} flight
 * @param {number} frame
 */
export function isHeld(flight, frame) {
  return flight.held !== null && flight.held <= frame;
}

/**
 * @param {number} frame
 * @returns {Scene}
 */
export function sceneAt(frame) {
  const poses = film.nodes.map((node) => node.pose);
  const earlier = [...poses];
  const looks = film.links.map((link) => link.look);
  for (let index = 0; index < frame; index++) {
    const { node, pose, links } = film.steps[index];
    earlier[node] = poses[node];
    poses[node] = pose ?? poses[node];
    for (const [link, look] of links) looks[link] = look;
  }
  const counts = film.kinds.map(([, before]) => before);
  const flying = [];
  for (const flight of film.flights) {
    if (flight.sent > frame) break;
    if (flight.sent > 0 && !flight.copy) counts[flight.kind] += 1;
    if (flight.ended === null || frame < flight.ended) flying.push(flight);
  }
  return { frame, poses, earlier, looks, flying, counts };
}
