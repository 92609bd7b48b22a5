// A finding's page.

const assert = require("node:assert/strict");
const fs = require("node:fs");
const { test } = require("node:test");
const {
  PHONE,
  findClippedElements,
  getState,
  getTexts,
  printText,
  getBox,
  isInView,
  isVisible,
  scrollTo,
  getText,
  withPage,
} = require("./browser.js");
const { CORRIDOR, buildOpenCase, createFindingPage } = require("./pages.js");

/** It fails only in the third run of an input, so shrinking keeps several runs. Its fault is on one long line. */
const THIRD_RUN_SOLUTION = fs
  .readFileSync("tests/solutions/base.c", "utf8")
  .replace(
    "/*RESULT_HOOK*/",
    "if (run == 2 && line[0] == 'l' && pose >= 0 && rows > 0 && columns > 0) pose = (pose & ~3) | ((pose + 1) & 3);",
  );

const createThirdRunPage = () =>
  createFindingPage(buildOpenCase(1, 1, [], Array(4).fill("1 1 n\nl")), THIRD_RUN_SOLUTION, "mine.c");

module.exports = () => {
  test("a finding shows both answers, and the solution's stays text", () => {
    const output = `</script><!--<img src=x onerror="alert(1)">`;
    return withPage(createFindingPage(CORRIDOR, `print('${output}')\n`), async (page) => {
      assert.equal(await getText(page, "#finding .printed"), output);
      assert.equal(await getText(page, "#finding .expected"), await getText(page, "#heading .answer"));
      assert.equal(await page.$("img"), null);
    });
  });

  test("on a phone, a crash shows its input and the whole of its last words, and folds the player away", () => {
    const lines = [
      "    cells[row][column] = board[row + step][column + step]",
      "                         ~~~~~^^^^^^^^^^^^",
    ];
    const message = `Trouble: ${"the row is off the board, ".repeat(5)}sadly`;
    const errors = JSON.stringify([...lines, ...lines, message].join("\n"));
    return withPage(
      createFindingPage(CORRIDOR, `import sys\nsys.exit(${errors})\n`),
      async (page) => {
        assert.ok(await isInView(page, "#input"));
        assert.ok((await getBox(page, "#input")).top < (await getBox(page, ".note")).top);
        await scrollTo(page, ".message");
        assert.equal((await getText(page, ".message")).trim(), message);
        assert.ok(await isInView(page, ".message"));
        assert.ok(await page.$eval(".message", (it) => it.scrollWidth <= it.clientWidth));
        const style = await page.$eval("pre:has(.message)", (it) => [
          getComputedStyle(it).whiteSpace,
          getComputedStyle(it).fontFamily,
        ]);
        assert.match(style.join(" "), /^pre .*monospace$/);

        assert.equal(await isVisible(page, "#board"), false);
        await page.tap("summary");
        await page.waitForSelector("#fold[open]");
        assert.ok(await isVisible(page, "#board"));
      },
      PHONE,
    );
  });

  test("a finding with several runs opens on the failing one, and marks only that", () =>
    withPage(createThirdRunPage(), async (page) => {
      assert.match(await getText(page, "#failing"), /run 3/);
      assert.match(await getText(page, "#heading"), /^Run 3,/);
      assert.deepEqual(await getTexts(page, "#runs .wrong button"), ["Run 3"]);
      await page.click("[data-run='0']");
      assert.match(await getText(page, "#heading"), /^Run 1,/);
    }));

  test("on a phone, suspects and the replay command wrap, with code in place of backticks", () =>
    withPage(
      createThirdRunPage(),
      async (page) => {
        assert.ok((await getTexts(page, "#suspects li li code")).length > 0);
        assert.doesNotMatch(await getText(page, "#finding"), /`/);
        assert.deepEqual(await findClippedElements(page, "html, #suspects *, #replay"), []);
      },
      { ...PHONE, width: 390 },
    ));

  test("a finding has its replay command, and links to every other file of its directory", () =>
    withPage(createThirdRunPage(), async (page) => {
      const record = JSON.parse(fs.readFileSync(new URL("finding.json", page.url()), "utf8"));
      assert.equal(await getText(page, "#replay"), record.replay);
      const links = await page.$$eval("#files a", (links) => links.map((link) => link.getAttribute("href")));
      assert.deepEqual([...links, "page.html"].sort(), fs.readdirSync(new URL(".", page.url())).sort());
    }));

  test("Space and End scroll the page while the player is off screen", async () => {
    for (const key of [" ", "End"]) {
      await withPage(createThirdRunPage(), async (page) => {
        assert.equal(await isInView(page, "#play"), false);
        const initialState = await getState(page);
        await page.keyboard.press(key);
        await page.waitForFunction(() => scrollY > 0);
        assert.deepEqual([await getState(page), await getText(page, "#play span")], [initialState, "Play"]);
      });
    }
  });

  test("a printed finding has the whole of its input and of its table of answers", () => {
    const input = buildOpenCase(20, 1, [], [...Array(9).fill("1 1 n\nm"), `1 1 n\n${"l".repeat(100)}`]);
    const solution = `import sys\nif len(sys.stdin.read()) >= ${input.length}: sys.exit(1)\n`;
    return withPage(createFindingPage(input, solution), async (page) => {
      const printed = await printText(page);
      assert.equal((await findClippedElements(page, "#input")).length, 1);
      for (const text of await getTexts(page, "#input, #runs tr")) {
        assert.ok(printed.includes(text.replace(/\s/g, "")), text);
      }
    });
  });
};
