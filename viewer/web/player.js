// The one cursor that everything follows, and the controls that move it.

import { DiagramView } from "./diagram.js";
import { byId, clamp } from "./draw.js";
import { NetworkView } from "./network.js";
import { describe } from "./panel.js";
import { columnOf, film, frameAt, lastFrame, sceneAt } from "./scene.js";

/** At normal speed, a message takes about so many milliseconds. */
const FLIGHT_TIME = 1500;

const scrub = /** @type {HTMLInputElement} */ (byId("scrub"));
const speed = /** @type {HTMLSelectElement} */ (byId("speed"));
const network = new NetworkView((node) => choose(node === chosen ? null : node), redraw);
const diagram = new DiagramView(seek, redraw);

let scene = sceneAt(Number(scrub.defaultValue));
/** Where the cursor is. In play it lies between two columns. */
let cursor = columnOf(scene.frame);
/** @type {number | null} */
let chosen = scene.frame > 0 ? (film.ending.blamed[0] ?? null) : null;
/** @type {number | null} The animation frame that has been asked for, in play. */
let playing = null;

function redraw() {
  network.fly(scene, cursor, chosen);
  diagram.show(cursor, chosen);
}

function restage() {
  scrub.valueAsNumber = scene.frame;
  network.restyle(scene, chosen);
  describe(scene, chosen);
  redraw();
}

/** @param {number} frame */
function seek(frame) {
  pause();
  scene = sceneAt(clamp(frame, 0, lastFrame));
  cursor = columnOf(scene.frame);
  restage();
}

/** @param {number | null} node */
function choose(node) {
  chosen = node;
  restage();
}

/** @param {number} by */
function chooseNext(by) {
  choose(chosen === null ? 0 : (chosen + by + film.nodes.length) % film.nodes.length);
}

function pause() {
  if (playing !== null) cancelAnimationFrame(playing);
  playing = null;
  byId("play").textContent = "Play";
}

function play() {
  if (scene.frame === lastFrame) seek(0);
  byId("play").textContent = "Pause";
  let before = performance.now();
  /** @param {number} now */
  const advance = (now) => {
    // A hidden tab gets no frames, and must not leap ahead when it comes back.
    const elapsed = clamp(now - before, 0, 100);
    before = now;
    cursor += (elapsed / FLIGHT_TIME) * film.pace * Number(speed.value);
    const frame = frameAt(cursor);
    if (frame === lastFrame) return seek(frame);
    playing = requestAnimationFrame(advance);
    if (frame === scene.frame) return redraw();
    scene = sceneAt(frame);
    restage();
  };
  playing = requestAnimationFrame(advance);
}

/** @param {number} factor */
function stretch(factor) {
  diagram.stretch(factor);
  redraw();
}

/** @type {{button?: string, keys: string[], act: (stride: number) => void}[]} */
const actions = [
  { button: "start", keys: ["Home"], act: () => seek(0) },
  { button: "back", keys: ["ArrowLeft"], act: (stride) => seek(scene.frame - stride) },
  { button: "play", keys: [" "], act: () => (playing === null ? play() : pause()) },
  { button: "next", keys: ["ArrowRight"], act: (stride) => seek(scene.frame + stride) },
  { button: "end", keys: ["End"], act: () => seek(lastFrame) },
  { button: "fault", keys: ["f", "F"], act: () => seek(film.ending.fault ?? scene.frame) },
  { button: "shrink", keys: ["-"], act: () => stretch(0.5) },
  { button: "stretch", keys: ["+", "="], act: () => stretch(2) },
  { keys: ["ArrowUp"], act: () => chooseNext(-1) },
  { keys: ["ArrowDown"], act: () => chooseNext(1) },
  { keys: ["Escape"], act: () => choose(null) },
];

for (const { button, act } of actions) {
  const element = button ? document.getElementById(button) : null;
  element?.addEventListener("click", ({ shiftKey }) => act(shiftKey ? 10 : 1));
  // A click leaves the focus where it is, so that Space goes on meaning play.
  element?.addEventListener("mousedown", (event) => event.preventDefault());
}
scrub.addEventListener("input", () => seek(scrub.valueAsNumber));
document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const isPress = key === " " && target instanceof Element && target.matches("button, summary");
  if (isPress || target === speed || event.ctrlKey || event.metaKey || event.altKey) return;
  const action = actions.find(({ keys }) => keys.includes(key));
  if (action) event.preventDefault();
  action?.act(event.shiftKey ? 10 : 1);
});
restage();
