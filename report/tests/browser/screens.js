// The player on a low laptop screen, and on a phone with touch.

const assert = require("node:assert/strict");
const { test } = require("node:test");
const {
  LAPTOP,
  PHONE,
  findClippedElements,
  isVisible,
  getBox,
  isInView,
  getState,
  scrollTo,
  getText,
  getTexts,
  withPage,
} = require("./browser.js");
const { CORRIDOR, createCasePage, buildOpenCase } = require("./pages.js");

/** The largest board and the most procedures. The first run calls each, and the last never ends. */
const LARGE = buildOpenCase(
  40,
  40,
  [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"].map((name, index) => `${name}=ib(l)(m)${"BCDEFGHIJKLMNOPQRSTUVWXYZm"[index]}`),
  ["40 1 e\nAub(m)", ...Array(8).fill("1 1 s\nZ"), "20 20 e\nun(m)"],
);

const BUTTONS = ["#start", "#back", "#play", "#step", "#over", "#end"];

module.exports = () => {
  for (const [name, screen] of Object.entries({ laptop: LAPTOP, phone: PHONE })) {
    const press = (page, selector) => (screen.hasTouch ? page.tap(selector) : page.click(selector));

    test(`on a ${name}, the board, the buttons and the marked command show together, and nothing jumps`, async () => {
      for (const input of [LARGE, CORRIDOR]) {
        await withPage(
          createCasePage(input),
          async (page) => {
            if (screen.hasTouch) await scrollTo(page, "#stage");
            const getBoxes = () =>
              Promise.all(["#board", "#step", "#source", "#stack", "#starts"].map((it) => getBox(page, it)));
            const first = await getBoxes();
            for (const button of ["#step", "#step", "#step", "#over", "#end", "#back"]) {
              const before = await getState(page);
              await press(page, button);
              assert.notDeepEqual(await getState(page), before);
              assert.deepEqual(await getBoxes(), first);
            }
            for (const part of ["#board", ...BUTTONS, "#seek", "#action", "#source .head"]) {
              assert.ok(await isInView(page, part), `${part} is in view`);
            }
            assert.ok(await page.evaluate((width) => document.documentElement.scrollWidth <= width, screen.width));
          },
          screen,
        );
      }
    });

    test(`on a ${name}, the stack and the cycle show with the board and the buttons`, () =>
      withPage(
        createCasePage(LARGE),
        async (page) => {
          await page.select("#run", "9");
          if (screen.hasTouch) await scrollTo(page, "#stage");
          await press(page, "#end");
          for (const [tab, content] of [
            ["#stack-tab", "#stack li"],
            ["#cycle-tab", "#cycle button"],
          ]) {
            if (await isVisible(page, tab)) await press(page, tab);
            for (const part of ["#board", "#step", content])
              assert.ok(await isInView(page, part), `${part} is in view`);
          }
          await page.select("#run", "0");
          assert.ok(await isVisible(page, "#source"));
        },
        screen,
      ));

    test(`on a ${name}, the longest status is shown whole`, () =>
      withPage(
        createCasePage(buildOpenCase(1, 16000, ["A=ue(m)mA"], ["1 1 e\nus(Ammmmmmmmmmmmmmmmmm)"])),
        async (page) => {
          await press(page, "#over");
          assert.notEqual(await getText(page, "#notice"), "");
          assert.deepEqual(await findClippedElements(page, "#playback, #playback div"), []);
          assert.ok((await getBox(page, "#action")).bottom <= (await getBox(page, "#status")).bottom + 1);
        },
        screen,
      ));

    test(`on a ${name}, choosing a run shows it, and its map can be read`, () =>
      withPage(
        createCasePage(LARGE),
        async (page) => {
          await scrollTo(page, "[data-run='9']");
          await press(page, "[data-run='9']");
          assert.equal(await getText(page, "#heading"), "Run 10, from 20 20 e: inf");
          assert.ok((await isInView(page, "#heading")) && (await isInView(page, "#board")));

          await scrollTo(page, "#probe");
          const { left, top, width } = await getBox(page, "#map .floor");
          const cell = width / 40;
          assert.ok(cell >= 11.9, `a cell has ${cell} pixels`);
          assert.ok((await getTexts(page, "#map text")).includes("40"));
          const point = [left + 21.5 * cell, top + 17.5 * cell];
          await (screen.hasTouch ? page.touchscreen.tap(...point) : page.mouse.move(...point));
          assert.equal(await getText(page, "#probe"), "From 18 22 it halts facing n, and never ends facing e, s, w.");
          assert.ok(await isInView(page, "#probe"));
        },
        screen,
      ));
  }

  test("the arrow keys move about the map, and not through the run", () =>
    withPage(createCasePage(CORRIDOR), async (page) => {
      await page.focus("#atlas");
      for (const [key, expected] of [
        ["ArrowDown", "2 1 is a barrier."],
        ["ArrowDown", "2 1 is a barrier."],
        ["ArrowRight", "From 2 2 it halts, whichever way it faces."],
      ]) {
        await page.keyboard.press(key);
        assert.equal(await getText(page, "#probe"), expected);
      }
      assert.equal((await getState(page)).clock, "0 of 12 steps");
    }));

  test("a narrow window needs no sideways scrolling", () =>
    withPage(
      createCasePage(CORRIDOR),
      async (page) => assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= 320)),
      { width: 320, height: 640 },
    ));

  test("on boards of every size, each mark of the map points in its heading", async () => {
    for (const size of [3, 17]) {
      const runs = [..."nesw"].map((heading) => `1 1 n\nu${heading}()`);
      await withPage(createCasePage(buildOpenCase(size, size, [], runs)), async (page) => {
        for (let heading = 0; heading < 4; heading += 1) {
          await page.select("#run", String(heading));
          // The mark's width at two distances from the first cell's centre, along the one heading that halts.
          const [innerWidth, outerWidth] = await page.$eval(
            "#map .halts",
            (path, heading) => {
              const transform = new DOMMatrix().translate(0.5, 0.5).rotate(90 * heading);
              const offsets = Array.from({ length: 99 }, (_, index) => (index - 49) / 100);
              const isFilled = (x, y) => path.isPointInFill(transform.transformPoint({ x, y }));
              return [0.22, 0.38].map((distance) => offsets.filter((x) => isFilled(x, -distance)).length);
            },
            heading,
          );
          assert.ok(innerWidth > outerWidth && outerWidth > 0, `heading ${heading}: ${innerWidth}, ${outerWidth}`);
        }
      });
    }
  });
};
