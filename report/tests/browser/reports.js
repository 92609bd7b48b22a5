// The pages of `grade` and `judge`, on screens and on paper.

const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { test } = require("node:test");
const { LAPTOP, PHONE, findClippedElements, getBox, getText, getTexts, printText, withPage } = require("./browser.js");
const { CORRIDOR, CORRIDOR_ANSWERS, buildOpenCase, runKarel } = require("./pages.js");

const STUDENTS = Array.from({ length: 60 }, (_, index) => `student-${String(index + 1).padStart(2, "0")}`);
const LONG_TEST_NAME = "secret/group-2-endless-recursion/a-test-whose-name-is-longer-than-a-phone-is-wide";

/** @param {string} answers */
const buildPrintingSolution = (answers) => `print(${JSON.stringify(answers)})\n`;

/** A grade of 40 weak tests, which most known faults and one solution pass. */
function createGradePage() {
  const files = { "accepted.py": buildPrintingSolution("1 1 n") };
  for (let index = 1; index <= 40; index += 1) {
    files[`data/${index}.in`] = buildOpenCase(1, index, [], ["1 1 n\nm"]);
    files[`data/${index}.ans`] = "1 1 n\n";
  }
  const { directory } = runKarel(["grade", "data", "accepted.py", "--html", "pages/grade.html"], files, 1);
  return path.join(directory, "pages/grade.html");
}

/** A class of 60, whose files all have one name. Every third is wrong in run 2, and the last does not compile. */
function createClassPage() {
  const files = {};
  for (const name of ["sample/1", LONG_TEST_NAME]) {
    Object.assign(files, { [`data/${name}.in`]: CORRIDOR, [`data/${name}.ans`]: CORRIDOR_ANSWERS });
  }
  STUDENTS.slice(0, -1).forEach((student, index) => {
    const answers = index % 3 === 0 ? CORRIDOR_ANSWERS.replace("inf", "1 3 e") : CORRIDOR_ANSWERS;
    files[`class/${student}/src/main/python/karel/solution.py`] = buildPrintingSolution(answers);
  });
  files[`class/${STUDENTS.at(-1)}/solution.c`] = `int main(void) { return ${"an_undeclared_name_".repeat(4)}; }\n`;
  return path.join(runKarel(["judge", "data", "class", "--html", "class.html"], files, 1).directory, "class.html");
}

/** Runs in the page: the indices of the first table's rows that are wholly in view, below its heading. */
function listUncoveredRows() {
  const table = document.querySelector(".matrix");
  const headingBottom = Math.max(0, table.tHead.getBoundingClientRect().bottom);
  return [...table.tBodies[0].rows].flatMap((row, index) => {
    const { top, bottom } = row.getBoundingClientRect();
    return top >= headingBottom - 1 && bottom <= innerHeight + 1 ? [index] : [];
  });
}

/** Runs in the page: resolves when the scroll position has been the same for 15 frames. */
async function waitUntilScrollEnds() {
  for (let stableFrames = 0, position = scrollY; stableFrames < 15; position = scrollY) {
    await new Promise(requestAnimationFrame);
    stableFrames = position === scrollY ? stableFrames + 1 : 0;
  }
}

/** @param {import("./browser.js").Page} page */
const getFailureColor = (page) => page.$eval(".matrix td[title]", (cell) => getComputedStyle(cell).color);

module.exports = () => {
  for (const [name, screen] of Object.entries({ laptop: LAPTOP, phone: PHONE })) {
    test(`on a ${name}, a report truncates nothing, and a matrix keeps its heading in view`, async () => {
      for (const file of [createGradePage(), createClassPage()]) {
        await withPage(
          file,
          async (page) => {
            assert.deepEqual(await findClippedElements(page, "html, main *"), []);
            await page.$eval(".matrix tbody tr:nth-child(45)", (row) => row.scrollIntoView({ block: "center" }));
            assert.ok(Math.abs((await getBox(page, ".matrix thead")).top) < 1);
            const columnOffsets = await page.$$eval(".matrix", ([table]) =>
              [...table.rows].map((row) => Math.round(row.lastElementChild.getBoundingClientRect().left)),
            );
            assert.equal(new Set(columnOffsets).size, 1);
          },
          screen,
        );
      }
    });
  }

  test("PageDown shows every row of a matrix, and Shift+Tab never focuses one under the heading", () =>
    withPage(createGradePage(), async (page) => {
      const rowCount = await page.$eval(".matrix", (table) => table.tBodies[0].rows.length);
      await page.$eval(".matrix", (table) => table.scrollIntoView());
      const seenRows = new Set();
      for (let pageCount = 0; pageCount < 5; pageCount += 1) {
        for (const index of await page.evaluate(listUncoveredRows)) seenRows.add(index);
        await page.keyboard.press("PageDown");
        await page.evaluate(waitUntilScrollEnds);
      }
      assert.equal(seenRows.size, rowCount);

      await page.focus(".matrix tbody tr:last-child a");
      await page.keyboard.down("Shift");
      for (let index = rowCount - 2; index > 0; index -= 1) {
        await page.keyboard.press("Tab");
        assert.ok((await page.evaluate(listUncoveredRows)).includes(index), `row ${index}`);
      }
      await page.keyboard.up("Shift");
    }));

  test("a printed matrix has every row and every column", async () => {
    await withPage(createGradePage(), async (page) => {
      const rows = await page.$$eval(".matrix tbody tr", (rows) => rows.map((row) => row.textContent));
      assert.ok(rows.length > 100);
      const printed = await printText(page);
      for (const row of rows) assert.ok(printed.includes(row.replace(/\s/g, "")), row);
    });
    await withPage(createClassPage(), async (page) => {
      const printed = await printText(page);
      for (const student of STUDENTS) assert.ok(printed.split(student).length > 2, student);
    });
  });

  test("a class's page names every student and test in full", () =>
    withPage(createClassPage(), async (page) => {
      const names = await getTexts(page, ".matrix tbody .name");
      assert.deepEqual(
        names.map((name) => name.split("/")[1]),
        STUDENTS.slice(0, -1),
      );
      assert.ok((await getTexts(page, ".tests li")).includes(LONG_TEST_NAME));
      assert.match(await getText(page, "pre"), /(an_undeclared_name_){4}/);
    }));

  test("a class's page has the run and both answers of every wrong answer", () =>
    withPage(createClassPage(), async (page) => {
      const getVisibleRows = () =>
        page.$$eval("tr:has([data-label=Printed])", (rows) =>
          rows.filter((row) => row.checkVisibility()).map((row) => [...row.cells].map((cell) => cell.textContent)),
        );
      const firstRows = await getVisibleRows();
      assert.equal(firstRows.length, 20);
      assert.match(firstRows[1].join("|"), /^class\/student-04\b[^|]*\|sample\/1\|2\|inf\|1 3 e$/);
      await page.click("summary");
      assert.equal((await getVisibleRows()).length, 20 + 40);
    }));

  test("a failure has one color on both pages, and an accepted solution is not a mistake", async () => {
    let judgeColor;
    await withPage(createClassPage(), async (page) => (judgeColor = await getFailureColor(page)));
    await withPage(createGradePage(), async (page) => {
      assert.equal(await getFailureColor(page), judgeColor);
      const flaggedRows = await getTexts(page, "tr:has([data-label=Mistake]), .uncaught");
      assert.ok(flaggedRows.length > 0 && !flaggedRows.some((row) => row.includes("accepted.py")));
    });
  });

  test("each suggested test downloads under its own name, with its answers", () =>
    withPage(createGradePage(), async (page, downloadDirectory) => {
      const names = await page.$$eval("a[download]", (links) => links.map((link) => link.download));
      assert.equal(new Set(names).size, 2 * (await getTexts(page, "[data-label=Mistake]")).length);
      const contents = [];
      for (const name of names.slice(0, 2)) {
        await page.click(`a[download="${name}"]`);
        const file = path.join(downloadDirectory, name);
        while (!fs.statSync(file, { throwIfNoEntry: false })?.size) await page.evaluate(waitUntilScrollEnds);
        contents.push(fs.readFileSync(file, "utf8"));
      }
      assert.equal(runKarel(["solve", "test.in"], { "test.in": contents[0] }).output, contents[1]);
    }));
};
