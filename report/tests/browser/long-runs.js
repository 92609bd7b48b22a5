// Runs that a page cannot hold whole.

const assert = require("node:assert/strict");
const fs = require("node:fs");
const { test } = require("node:test");
const { getBox, getState, recordStates, assertReversible, getText, getTexts, withPage } = require("./browser.js");
const { createCasePage, runKarel, buildOpenCase } = require("./pages.js");

/**
 * A generated input, and its run that `measure` ranks highest, with `suffix` added, alone on a board of 40 by 40.
 * @param {string} family @param {(explanation: string) => number} measure @param {string} suffix
 */
function findHardestRun(family, measure, suffix) {
  const input = runKarel(["gen", "--family", family, "--seed", "1"]).output;
  const sizes = runKarel(["explain", "hard.in"], { "hard.in": input }).output.split(/^Run /m).slice(1).map(measure);
  const best = sizes.indexOf(Math.max(...sizes));
  const [header, ...lines] = input.trimEnd().split("\n");
  const [rows, , procedures] = header.split(" ").map(Number);
  const [start, program] = lines.slice(rows + procedures + 2 * best);
  // Barriers stop the robot as the edge did.
  const board = Array.from({ length: 40 }, (_, row) => (row < rows ? lines[row] : "").padEnd(40, "#"));
  const kept = [`40 40 ${procedures} 1`, ...board, ...lines.slice(rows, rows + procedures), start, program + suffix];
  return { whole: input, single: `${kept.join("\n")}\n`, size: sizes[best] };
}

/**
 * Clicks at a fraction of the slider, and returns the steps done.
 * @param {import("./browser.js").Page} page @param {number} fraction
 */
async function clickSlider(page, fraction) {
  const { left, top, width, height } = await getBox(page, "#seek");
  await page.mouse.click(left + width * fraction, top + height / 2);
  return extractNumber((await getState(page)).clock, /([\d,]+) of/);
}

/** @param {string} sentence @param {RegExp} pattern */
const extractNumber = (sentence, pattern) => Number(sentence.match(pattern)[1].replaceAll(",", ""));

const FRACTIONS = [0.1, 0.3, 0.5, 0.7, 0.9];

module.exports = () => {
  for (const [family, measure, minSize] of [
    ["steps", (text) => Number(text.match(/halts[^.]*\.\d × 10\^(\d+)/)?.[1] ?? 0), 400],
    ["depth", (text) => Number(text.match(/nest\s([\d,]+)/)?.[1].replaceAll(",", "") ?? 0), 160_000],
  ]) {
    test(`the start and the end of the ${family} family's run can be played`, async () => {
      const { whole, single, size } = findHardestRun(family, measure, "");
      assert.ok(size >= minSize, `the input reaches only ${size}`);
      await withPage(createCasePage(whole), (page) => assertReversible(page, 20));
      await withPage(createCasePage(single), async (page) => {
        assert.match(await getText(page, "#summarized"), /^Summarized/);
        assert.match((await assertReversible(page, 100)).at(-1).clock, /^100 of /);
        await page.click("#end");
        assert.equal(
          `${(await getState(page)).pose}\n`,
          runKarel(["solve", "single.in"], { "single.in": single }).output,
        );
        const states = await assertReversible(page, 100, ["back", "step"]);
        assert.ok(states.every(({ notice }) => notice === ""));
        if (family === "steps") assert.equal(states.at(-1).clock, "100 steps before the end");
      });
    });

    test(`a cycle that follows the ${family} family's run can be played`, async () => {
      const { single } = findHardestRun(family, measure, "un(l)ue(ll)");
      await withPage(createCasePage(single), async (page) => {
        await page.keyboard.press("End");
        const links = await getTexts(page, "#cycle button");
        assert.deepEqual(
          links.map((link) => link.at(-1)),
          ["n", "s"],
        );
        assert.equal((await assertReversible(page, 7)).at(-1).clock, "Turn 2 of the cycle: 1 of 6 steps");
        await assertReversible(page, 100, ["back", "step"]);
      });
    });
  }

  test("the slider lands in the middle of a long chain of calls, and a step over a gap says so", () =>
    withPage(createCasePage(buildOpenCase(1, 16000, ["A=mllllA"], ["1 1 e\nA"])), async (page) => {
      for (const fraction of FRACTIONS) {
        const steps = await clickSlider(page, fraction);
        // The thumb's width keeps the value from being exactly the fraction of the track.
        const value = await page.$eval("#seek", (slider) => slider.value / slider.max);
        assert.ok(Math.abs(value - fraction) < 0.05, `${fraction} of the slider has the value ${value}`);
        assert.ok(Math.abs(steps / 96_000 - value) < 0.03, `${fraction} of the slider is step ${steps}`);
      }
      await clickSlider(page, 0.4);
      const states = await recordStates(page, "step", 6);
      const gap = states.findIndex(({ notice }) => notice !== "");
      const jumped = extractNumber(states[gap].notice, /^Summarized: the next step jumps over ([\d,]+) calls/);
      const column = ({ pose }) => Number(pose.split(" ")[1]);
      assert.equal(column(states[gap + 1]), column(states[gap]) + jumped);
      await page.click("#end");
      assert.equal((await getState(page)).pose, "1 16000 e");
      assert.equal(await getText(page, "#depth"), "16,000 calls open");
      assert.match((await getState(page)).stack, /more calls … < program$/);
    }));

  test("a gap of one link is named in the singular", () => {
    const file = createCasePage(buildOpenCase(1, 1, ["A=A"], ["1 1 e\nA"]), "gap.in");
    fs.writeFileSync(file, fs.readFileSync(file, "utf8").replace('"cycle":[[1,0,', '"cycle":[[1,1,'));
    return withPage(file, async (page) => assert.match((await getState(page)).notice, / over 1 call or round\.$/));
  });

  test("no wide part of the slider is one step, even where deep calls return", () =>
    withPage(createCasePage(buildOpenCase(1, 16000, ["A=ib()(mAl)"], ["1 1 e\nAl"])), async (page) => {
      let before = 0;
      for (const fraction of FRACTIONS) {
        const steps = await clickSlider(page, fraction);
        assert.ok(steps > before, `${fraction} of the slider is step ${steps}, after ${before}`);
        before = steps;
      }
    }));

  test("every hand-over of a long cycle is marked", () => {
    const procedures = ["A=ib(B)(mA)", "B=ie(lllib(C)(mlllA))(lib(C)(mlA))", "C=llub(m)lllub(m)llA"];
    const runs = [...Array(9).fill("15 20 w\nA"), "1 1 e\nun(lllD)"];
    return withPage(
      createCasePage(buildOpenCase(40, 40, [...procedures, "D=ue(lE)", "E=un(ib(l)(m))D"], runs)),
      async (page) => {
        const marked = () =>
          page.$$eval("#source code", (lines) =>
            lines.map((line) =>
              [...line.children].map((it) => (it.matches(".repeats") ? it.textContent : ".")).join(""),
            ),
          );
        assert.deepEqual((await marked()).slice(1, 4), [
          "...B...A.",
          ".........C......A............A..",
          ".................A",
        ]);
        await page.select("#run", "9");
        assert.deepEqual((await marked()).slice(4), ["ue..E.", "............D"]);
      },
    );
  });
};
