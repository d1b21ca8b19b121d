// Runs `elect`, and opens what it writes in Chromium. ELECT and CHROMIUM say where those are.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const top = fileURLToPath(new URL("../..", import.meta.url));
const target = resolve(top, process.env.CARGO_TARGET_DIR ?? "target");
const program = process.env.ELECT ?? join(target, "debug", "elect");

/** The pages, and their screenshots, stay here to be looked at. */
export const folder = join(target, "viewer");
rmSync(folder, { recursive: true, force: true });
mkdirSync(folder, { recursive: true });

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? `${execFileSync("which", ["chromium"])}`.trim(),
  args: ["--disable-gpu", "--disable-quic"],
});
after(() => browser.close());

/** The JSON that `elect` prints, given these words and then these paths. */
export function elect(words, ...paths) {
  const args = [...words.split(" "), ...paths, "--json"];
  const { status, stdout, stderr } = spawnSync(program, args, { cwd: top, maxBuffer: 1e9 });
  assert.ok(status === 0 || status === 1, `elect ${args.join(" ")}: ${stderr}`);
  return JSON.parse(stdout);
}

/** Opens a file of the folder for one test, which fails if the page throws or loads anything. */
export async function open(test, name, colorScheme = "light") {
  const viewport = { width: 1280, height: 800 };
  const page = await browser.newPage({ colorScheme, viewport, offline: true });
  const [url, trouble] = [pathToFileURL(join(folder, name)).href, []];
  page.on("pageerror", (error) => trouble.push(error));
  page.on("console", (message) => trouble.push(message.text()));
  page.on("request", (request) => request.url() === url || trouble.push(request.url()));
  test.after(async () => {
    await page.close();
    assert.deepEqual(trouble, []);
  });
  await page.goto(url);
  await painted(page);
  return page;
}

/** Runs a command with `--view`, and opens the page. */
export async function view(test, name, words, colorScheme) {
  const result = elect(`${words} --view`, join(folder, `${name}.html`));
  return [await open(test, `${name}.html`, colorScheme), result];
}

export function painted(page) {
  return page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
}

export function screenshot(page, name) {
  return page.screenshot({ path: join(folder, `${name}.png`) });
}

export async function frame(page) {
  return Number(await page.inputValue("#scrub"));
}

/** The rows of the table of messages. */
export async function counts(page) {
  const cells = await page.locator("#counts > *").allTextContents();
  const row = (name, at) => (at % 2 ? [] : [[name, Number(cells[at + 1].replaceAll(",", ""))]]);
  return Object.fromEntries(cells.flatMap(row));
}

/** Runs of some 50,000 steps: one with many messages on their way, and one with many links. */
export const LARGE_RUNS = ["all-the-way ring:224", "mega-merger random:200:12500"];

/** Starts playing half way through the run, and waits until it has moved on. */
export async function playFromMiddle(page) {
  const middle = (await page.getAttribute("#scrub", "max")) >> 1;
  await page.fill("#scrub", `${middle}`);
  await page.click("#play");
  await page.waitForFunction((from) => document.getElementById("scrub").value > from, middle);
}
