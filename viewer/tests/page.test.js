// The page, as people use it. `.ci/viewer` runs this.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  counts,
  elect,
  folder,
  frame,
  LARGE_RUNS,
  open,
  painted,
  playFromMiddle,
  screenshot,
  view,
} from "./browser.js";

const NETWORKS = {
  ring: "ring:8",
  "two-way ring": "ring:8",
  tree: "tree:14",
  mesh: "mesh:3x4",
  torus: "torus:4x4",
  hypercube: "hypercube:4",
  "complete graph": "complete:7",
  "chordal ring": "chordal:10:1,3",
};
const trace = join(folder, "trace.json");
const count = (page, selector) => page.locator(selector).count();

for (const [index, { name, restrictions }] of elect("list").protocols.entries()) {
  test(`a trace of ${name} opens, and ends as the run did`, async (t) => {
    const network = NETWORKS[restrictions.network] ?? "examples/abilene.graphml";
    const run = elect(`run ${name} ${network} --elect max --steps --trace`, trace);
    elect("view", trace, "--out", join(folder, `${name}.html`));
    const page = await open(t, `${name}.html`, index % 2 ? "dark" : "light");
    assert.equal(await count(page, ".node.asleep"), run.nodes);
    await page.fill("#scrub", `${run.steps.length >> 1}`);
    await screenshot(page, name);
    await page.keyboard.press("End");
    assert.equal(await frame(page), run.steps.length);
    const { total, "on their way": _, ...kinds } = await counts(page);
    assert.deepEqual([total, kinds], [run.messages.total, run.messages.by_kind]);
    assert.deepEqual(await page.locator(".leader .id").allTextContents(), [`${run.leader.id}`]);
    assert.equal(await count(page, ".node.follower"), run.nodes - 1);
    const captions = await page.locator(".follower .caption").allTextContents();
    assert.ok(captions.every((text) => [`follows ${run.leader.id}`, "follower"].includes(text)));
    assert.equal(await count(page, ".link.tree"), run.spanning_tree?.links ?? 0);
  });
}

test("mouse and keyboard move one cursor", async (t) => {
  const [page, run] = await view(t, "controls", "run stages ring:4 --ids 1,3,4,2 --steps");
  const last = run.steps.length;
  const cursor = async () => (await page.locator("#future").boundingBox()).x;
  const start = await cursor();
  for (const [key, wanted] of [
    ["ArrowLeft", 0],
    ["ArrowRight", 1],
    ["Shift+ArrowRight", 11],
    ["ArrowLeft", 10],
    ["End", last],
    ["Home", 0],
  ]) {
    await page.keyboard.press(key);
    assert.equal(await frame(page), wanted, key);
  }
  for (const [button, wanted] of [
    ["#end", last],
    ["#back", last - 1],
    ["#start", 0],
    ["#next", 1],
  ]) {
    await page.click(button);
    assert.equal(await frame(page), wanted, button);
  }
  assert.ok(run.steps[0].endsWith(await page.textContent("#sentence")));
  assert.deepEqual(await page.locator("#messages .label").allTextContents(), [
    "Election(1,1)",
    "Election(1,1)",
  ]);
  await page.click("#diagram", { position: { x: 700, y: 60 } });
  assert.ok((await frame(page)) > 4 && (await cursor()) > start);

  await page.keyboard.press("Home");
  await page.keyboard.press(" ");
  await page.waitForFunction(() => document.getElementById("scrub").value > 4);
  await page.click("#play");
  const paused = await page.innerHTML("#messages");
  await painted(page);
  assert.equal(await page.innerHTML("#messages"), paused);
  await page.selectOption("#speed", "64");
  await page.click("#play");
  await page.waitForSelector("#play:text('Play')");
  assert.equal(await frame(page), last);
});

test("a node shows its variables, and Yo-Yo's links point up the ids", async (t) => {
  const [page] = await view(t, "variables", "run yo-yo path:3 --ids 1,3,2 --delays unit");
  await page.fill("#scrub", "7");
  await page.locator(".node .id").nth(1).click();
  assert.equal(await page.textContent("#chosen"), "node 1, id 3: Down");
  assert.match(await page.textContent("#variables"), /id: 3,.*In \{ +neighbour: 1, +\}/);
  const changed = await page.locator("#variables .changed").allTextContents();
  assert.ok(changed.some((line) => line.includes("Down")));
  assert.ok(!changed.some((line) => line.includes("id: 3")));
  assert.match(await page.textContent("#inbox"), /Value\(2\) from node 2/);
  const looks = await page
    .locator(".link")
    .evaluateAll((all) => all.map((link) => link.classList.value));
  assert.deepEqual(looks, ["link directed forward", "link directed backward"]);
  await page.keyboard.press("ArrowDown");
  assert.match(await page.textContent("#chosen"), /^node 2/);

  const width = async () => (await page.locator(".body").nth(1).boundingBox()).width;
  const before = await width();
  await page.mouse.wheel(0, -100);
  await painted(page);
  assert.ok((await width()) > before);
});

test("a counterexample opens at its fault", async (t) => {
  const [page, check] = await view(t, "fault", "check as-far ring:4 --ids 1,2,1,2 --force");
  assert.ok((await page.textContent("#verdict")).includes(check.reason));
  assert.match(await page.textContent("#sentence"), /becomes LEADER/);
  assert.equal(await count(page, ".leader.blamed"), 2);
  await screenshot(page, "fault");
  await page.keyboard.press("ArrowLeft");
  assert.deepEqual([await count(page, ".node.leader"), await count(page, ".blamed")], [1, 0]);
  await page.click("#fault");
  assert.equal(await count(page, ".blamed"), 2);
});

test("losses, duplicates and crashes show", async (t) => {
  const faults = "--lose 0.1 --duplicate 0.2 --crash 2@120";
  const [page, run] = await view(t, "faults", `run as-far ring:8 ${faults} --steps`);
  await page.keyboard.press("End");
  assert.equal(await count(page, ".node.crashed"), 1);
  assert.equal((await counts(page)).total, run.messages.total);
  await page.fill("#scrub", `${run.steps.findIndex((step) => step.includes("NEVER GETS")) + 1}`);
  for (let presses = 0; presses < 4; presses++) await page.keyboard.press("-");
  const strokes = async (style) => (await page.getAttribute(style, "d")).split("M").length - 1;
  assert.deepEqual(
    [await strokes("#messages .loss"), await strokes("#diagram .loss"), await strokes(".copy")],
    [1, run.faults.lost, run.faults.duplicated],
  );
  await screenshot(page, "faults");
});

test("a window shows what the whole run shows", async (t) => {
  const [whole] = await view(t, "whole", `run mega-merger random:20:40 --trace ${trace}`);
  elect("view --window 200..260", trace, "--out", join(folder, "window.html"));
  const part = await open(t, "window.html");
  for (const step of [200, 230, 260]) {
    await whole.fill("#scrub", `${step}`);
    await part.fill("#scrub", `${step - 199}`);
    for (const id of ["#network", "#counts", "#position", "#sentence"]) {
      assert.equal(await part.innerHTML(id), await whole.innerHTML(id), id);
    }
    assert.equal(await part.textContent("#variables"), await whole.textContent("#variables"));
  }
});

test("names stay text, in pages and figures", async (t) => {
  const names = ["</script><b>x</b>", "<!--<script>", "\"'&amp;]]>", "東京\u0001"];
  const links = names.slice(1).map((target) => ({ source: names[0], target }));
  const file = join(folder, "<i>names.json");
  writeFileSync(file, JSON.stringify({ nodes: names.map((id) => ({ id })), links }));
  elect("run yo-yo", file, "--trace", trace);
  for (const [name, ...options] of [["names.html"], ["names.svg"], ["names-at.svg", "--at", "5"]]) {
    elect("view", trace, "--out", join(folder, name), ...options);
    const page = await open(t, name);
    const texts = await page.locator("text").allTextContents();
    for (const wanted of names.map((name) => name.replace("\u0001", "\ufffd"))) {
      assert.ok(
        texts.some((text) => text.startsWith(wanted)),
        `${wanted} in ${name}`,
      );
    }
    assert.equal(await count(page, "b, i, parsererror"), 0);
  }
});

for (const words of LARGE_RUNS) {
  test(`${words} plays, with few elements on the page`, async (t) => {
    const name = `large-${words.split(" ")[0]}`;
    const [page, run] = await view(t, name, `run ${words}`);
    await playFromMiddle(page);
    assert.ok((await count(page, "#messages *, #diagram *")) < 500);
    await screenshot(page, name);
    await page.click("#end");
    assert.equal((await counts(page)).total, run.messages.total);
  });
}
