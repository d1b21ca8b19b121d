// How fast two large runs play, from their middle at normal speed. `npm run bench` runs this.

import { test } from "node:test";
import { LARGE_RUNS, playFromMiddle, view } from "../tests/browser.js";

const FRAMES = 180;

for (const words of LARGE_RUNS) {
  test(words, async (t) => {
    const [page] = await view(t, "frames", `run ${words}`);
    await playFromMiddle(page);
    const rate = await page.evaluate(async (frames) => {
      const start = performance.now();
      for (let frame = 0; frame < frames; frame++) await new Promise(requestAnimationFrame);
      return (1000 * frames) / (performance.now() - start);
    }, FRAMES);
    t.diagnostic(`${await page.textContent("#position")}: ${rate.toFixed(0)} frames a second`);
  });
}
