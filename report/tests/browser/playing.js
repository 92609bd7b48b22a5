// The controls, and what they show.

const assert = require("node:assert/strict");
const { test } = require("node:test");
const {
  getBox,
  isVisible,
  getState,
  recordStates,
  assertReversible,
  getText,
  getTexts,
  withPage,
} = require("./browser.js");
const { CORRIDOR, createCasePage, buildOpenCase } = require("./pages.js");

/** @param {import("./browser.js").Page} page @param {string} pose @param {string} command @param {string} stack */
async function assertState(page, pose, command, stack) {
  const now = await getState(page);
  assert.deepEqual([now.pose, now.command, now.stack], [pose, command, stack]);
}

module.exports = () => {
  for (const [name, press] of Object.entries({
    mouse: (page, button) => page.click(`#${button}`),
    keyboard: (page, button) => {
      const keys = { start: "Home", back: "ArrowLeft", play: " ", step: "ArrowRight", over: "o", end: "End" };
      return page.keyboard.press(keys[button]);
    },
  })) {
    test(`every control works by ${name}`, () =>
      withPage(createCasePage(CORRIDOR), async (page) => {
        await assertState(page, "1 1 e", "program:0 W", "program");
        for (const [button, ...expected] of [
          ["step", "1 1 e", "W:0 ub(m)", "W < program"],
          ["step", "1 1 e", "W:3 m", "loop in W, round 1 < W < program"],
          ["step", "1 2 e", "W:0 ub(m)", "loop in W, round 1 < W < program"],
          ["step", "1 2 e", "W:3 m", "loop in W, round 2 < W < program"],
          ["back", "1 2 e", "W:0 ub(m)", "loop in W, round 1 < W < program"],
          ["over", "1 3 e", "program:1 R", "program"],
          ["over", "1 3 s", "program:2 ib(l)(m)", "program"],
          ["back", "1 3 w", "R:2 l", "R < program"],
          ["step", "1 3 s", "program:2 ib(l)(m)", "program"],
          ["over", "2 3 s", "", ""],
          ["back", "1 3 s", "program:8 m", "program"],
          ["start", "1 1 e", "program:0 W", "program"],
          ["end", "2 3 s", "", ""],
        ]) {
          await press(page, button);
          await assertState(page, ...expected);
        }
        assert.equal((await getState(page)).robot, "translate(2.5 1.5) rotate(180)");

        await press(page, "start");
        await page.select("#speed", "100");
        await press(page, "play");
        await page.waitForFunction(() => document.querySelector("#action").textContent.includes("halted"));
        assert.equal((await getState(page)).clock, "after 12 steps");
      }));
  }

  test("an endless loop shows its cycle and goes round it", () =>
    withPage(createCasePage(CORRIDOR), async (page) => {
      assert.equal(await isVisible(page, "#cycle-card"), false);
      await page.keyboard.press("]");
      assert.equal(await getText(page, "#heading"), "Run 2, from 1 1 e: inf");
      assert.deepEqual(await getTexts(page, "#cycle button"), ["round at 1 3 e"]);
      assert.equal((await getTexts(page, "#source .repeats")).join(""), "un(m)");
      assert.equal(await page.$eval("#board .cycle", (it) => it.getAttribute("d")), "M2.5 0.5h0");
      assert.equal(await getText(page, "#halting"), "It halts from 5 of 20 starts.");

      await page.click("#over");
      await assertState(page, "1 3 e", "program:3 m", "loop, round 3 < program");
      assert.match((await getState(page)).notice, /^The loop un\(m\) never ends/);
      const later = (await recordStates(page, "step", 5)).at(-1);
      assert.deepEqual([later.stack, later.clock], ["loop, round 5 < program", "Turn 3 of the cycle: 1 of 2 steps"]);
    }));

  test("endless recursion grows the stack, and the slider agrees with stepping", () =>
    withPage(createCasePage(CORRIDOR), async (page) => {
      await page.click("[data-run='2']");
      const states = await assertReversible(page, 80);
      assert.match(states.at(-1).stack, /^(S < ){12}… 13 more calls … < program$/);
      const last = Number(await page.$eval("#seek", (it) => it.getAttribute("max")));
      for (let steps = 0; steps <= last; steps += 1) {
        await page.$eval("#seek", (it, value) => Object.assign(it, { value }).dispatchEvent(new Event("input")), steps);
        assert.deepEqual(await getState(page), states[steps]);
      }
    }));

  test("a cycle that starts inside a loop numbers the rounds of every turn", () =>
    withPage(createCasePage("1 3 1 1\n...\nA=un(ib(llub(m)llA)(m))\n1 2 e\nA\n"), async (page) => {
      const loops = (await assertReversible(page, 60)).filter(({ command }) => command === "A:3 ib(llub(m)llA)(m)");
      const rounds = loops.map(({ pose, stack }) => `${pose.split(" ")[1]}:${stack.match(/round (\d+)/)[1]}`);
      assert.deepEqual(rounds.slice(0, 8), ["2:1", "3:2", "1:1", "2:2", "3:3", "1:1", "2:2", "3:3"]);
    }));

  test("stepping over a command that never ends names it", () =>
    withPage(
      createCasePage(buildOpenCase(1, 2, ["A=A"], ["1 1 e\nA", "1 1 e\nie(mmmmmmmmmmmmmmA)()"])),
      async (page) => {
        for (const name of ["The call of A", "The command ie(mmmmmmmmmmmmm…"]) {
          await page.keyboard.press("o");
          assert.equal((await getState(page)).notice, `${name} never ends. This is inside it, in the cycle.`);
          await page.keyboard.press("]");
        }
      },
    ));

  test("the stack counts the loops that it does not list", () => {
    const runs = [`1 1 e\n${"un(".repeat(15)}l${")".repeat(15)}`, "1 1 e\nA"];
    return withPage(createCasePage(buildOpenCase(1, 1, ["A=un(un(A))"], runs)), async (page) => {
      const { stack } = (await recordStates(page, "step", 15)).at(-1);
      assert.match(stack, /^(loop, round 1 < ){12}… 3 more loops … < program$/);
      await page.keyboard.press("]");
      assert.match((await recordStates(page, "step", 30)).at(-1).stack, /< … 6 more calls, 12 more loops … < program$/);
    });
  });

  test("Space plays after a list is used", () =>
    withPage(createCasePage(CORRIDOR), async (page) => {
      await page.keyboard.press("]");
      for (const list of ["#run", "#speed"]) {
        await page.focus(list);
        await page.keyboard.press("ArrowDown");
        for (const label of ["Pause", "Play"]) {
          await page.keyboard.press(" ");
          assert.deepEqual([await getText(page, "#play span"), await getTexts(page, "select:open")], [label, []]);
        }
      }
      assert.match(await getText(page, "#heading"), /^Run 3/);
    }));

  test("brackets work with AltGr and Option, and leave the browser its own shortcuts", () =>
    withPage(createCasePage(CORRIDOR), async (page) => {
      for (const [held, key, run] of [
        [["Control", "Alt"], "]", 2],
        [["Alt"], "]", 3],
        [["Control", "Alt"], "[", 2],
        [["Control"], "]", 2],
      ]) {
        for (const modifier of held) await page.keyboard.down(modifier);
        await page.keyboard.press(key);
        for (const modifier of held) await page.keyboard.up(modifier);
        assert.match(await getText(page, "#heading"), new RegExp(`^Run ${run},`));
      }
    }));

  test("a reload keeps the run and the step, and a wrong address does no harm", () =>
    withPage(createCasePage(CORRIDOR), async (page) => {
      for (const [run, steps] of [
        ["0", 4],
        ["0", 12],
        ["2", 41],
      ]) {
        const address = await page.evaluate(() => location.hash);
        // All in one task, so that no address in between is saved.
        await page.evaluate(
          (run, steps) => {
            Object.assign(document.querySelector("#run"), { value: run }).dispatchEvent(new Event("change"));
            for (let step = 0; step < steps; step += 1) document.querySelector("#step").click();
          },
          run,
          steps,
        );
        const before = [await getText(page, "#heading"), await getState(page)];
        await page.waitForFunction((address) => location.hash !== address, {}, address);
        await page.reload();
        assert.deepEqual([await getText(page, "#heading"), await getState(page)], before);
      }
      const [file] = page.url().split("#");
      for (const address of ["run=9", "run=1&at=0.99.0", "run=1&at=7.0.99.99", "run=1&at=-1.x"]) {
        await page.goto("about:blank");
        await page.goto(`${file}#${address}`);
        await assertState(page, "1 1 e", "program:0 W", "program");
      }
    }));

  test("a file's name stays text", () => {
    const name = `<!--<script>alert("1")<img src=x onerror='alert(2)'>&amp;.in`;
    return withPage(createCasePage(CORRIDOR, name), async (page) => {
      assert.ok((await getText(page, "h1")).includes(name));
      assert.equal(await page.$$eval("img", (found) => found.length), 0);
      await assertState(page, "1 1 e", "program:0 W", "program");
    });
  });

  test("an immediate reload keeps the last moves", () =>
    withPage(createCasePage(CORRIDOR), async (page) => {
      for (const expected of ["3 of 12 steps", "6 of 12 steps"]) {
        const reloadAfterSteps = () => {
          for (let step = 0; step < 3; step += 1) document.querySelector("#step").click();
          window.isOldDocument = true;
          // In a later task, so that this function returns before its document is gone.
          setTimeout(() => location.reload());
        };
        await page.evaluate(reloadAfterSteps);
        // A change of the fragment also counts as a navigation, so wait for the new document itself.
        await page.waitForFunction(() => !window.isOldDocument && document.querySelector("#clock")?.textContent);
        assert.equal((await getState(page)).clock, expected);
      }
    }));

  test("the slider of an endless run stays at its right end", () =>
    withPage(createCasePage(CORRIDOR), async (page) => {
      for (const run of ["1", "2"]) {
        await page.select("#run", run);
        const { right, top, height } = await getBox(page, "#seek");
        await page.mouse.click(right - 1, top + height / 2);
        assert.ok(await page.$eval("#seek", (slider) => slider.value === slider.max));
        assert.match((await recordStates(page, "step", 1))[1].clock, /^Turn 2 of the cycle: 0 of/);
      }
    }));

  test("Space plays after a run or a link of the cycle is chosen by keyboard", () =>
    withPage(createCasePage(CORRIDOR), async (page) => {
      for (const button of ["[data-run='2']", "#cycle li:nth-child(2) button"]) {
        await page.focus(button);
        await page.keyboard.press("Enter");
        await page.keyboard.press(" ");
        assert.equal(await getText(page, "#play span"), "Pause");
      }
    }));
};
