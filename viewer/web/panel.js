// The words beside the pictures: counts, a node's variables, and what the last step did.

/** @import { Scene } from "./film" */
import { byId, textElement } from "./draw.js";
import { film, isHeld, variablesAt } from "./scene.js";

/** The most messages that are listed for one node. */
const MOST_LISTED = 50;

/** @param {number} count */
function grouped(count) {
  return count.toLocaleString("en");
}

/**
 * @param {Scene} scene
 * @param {number | null} chosen
 */
export function describe(scene, chosen) {
  const { frame, counts, flying } = scene;
  const step = film.steps[frame - 1];
  const opening = film.skipped > 0 ? "The window opens here." : "Everyone is asleep.";
  const position = `step ${grouped(film.skipped + frame)} of ${grouped(film.total)}`;
  byId("sentence").textContent = step?.sentence ?? opening;
  byId("position").textContent = `${position}, time ${(step ?? film).time}`;
  byId("scrub").setAttribute("aria-valuetext", position);

  /** @type {[string, number][]} */
  const rows = film.kinds.map(([kind], index) => [kind, counts[index]]);
  rows.push(
    ["total", counts.reduce((sum, count) => sum + count, 0)],
    ["on their way", flying.length],
  );
  byId("counts").replaceChildren(
    ...rows.flatMap(([name, count]) => [
      textElement("dt", name),
      textElement("dd", grouped(count)),
    ]),
  );
  inspect(scene, chosen ?? step?.node ?? 0);
}

/**
 * Lists a node's variables, marking those that its last step changed, and its messages.
 * @param {Scene} scene
 * @param {number} node
 */
function inspect({ frame, views, flying }, node) {
  const { name, id } = film.nodes[node];
  const fullName = name === `node ${node}` ? name : `node ${node} (${name})`;
  byId("chosen").textContent = `${fullName}, id ${id}: ${views[node].caption}`;
  const lines = variablesAt(node, frame).map(({ text, isChanged }) =>
    textElement("p", text, isChanged ? "changed" : ""),
  );
  byId("variables").replaceChildren(...lines);

  const coming = flying.filter(({ to }) => to === node);
  byId("inbox-heading").textContent = `On their way to it: ${grouped(coming.length)}`;
  const listed = coming.slice(0, MOST_LISTED).map((span) => {
    const held = isHeld(span, frame) ? ", put aside" : "";
    return textElement("p", `${span.text} from ${film.nodes[span.from].name}${held}`);
  });
  byId("inbox").replaceChildren(...listed);
}
