// Making pages with the binary that $KAREL names. Each is made once, for all browsers.

const assert = require("node:assert/strict");
const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

const CORRIDOR = "2 3 3 3\n...\n#..\nR=lll\nW=ub(m)\nS=ib(l)(m)S\n1 1 e\nWRib(l)(m)\n1 1 e\nun(m)\n1 1 e\nmRS\n";

const CORRIDOR_ANSWERS = "2 3 s\ninf\ninf\n";

const root = fs.mkdtempSync(path.join(os.tmpdir(), "karel-page-"));
/** @type {Map<string, {directory: string, output: string}>} */
const results = new Map();

/**
 * Runs the binary in a new directory that holds these files.
 * @param {string[]} args @param {Record<string, string>} files @param {number} status
 */
function runKarel(args, files = {}, status = 0) {
  const key = JSON.stringify([args, files]);
  if (!results.has(key)) {
    const directory = fs.mkdtempSync(path.join(root, "run-"));
    for (const [name, text] of Object.entries(files)) {
      fs.mkdirSync(path.dirname(path.join(directory, name)), { recursive: true });
      fs.writeFileSync(path.join(directory, name), text);
    }
    const result = spawnSync(process.env.KAREL, args, { cwd: directory, encoding: "utf8", maxBuffer: 1 << 26 });
    assert.equal(result.status, status, `karel ${args.join(" ")}\n${result.stderr}`);
    results.set(key, { directory, output: result.stdout });
  }
  return results.get(key);
}

/** The path of an input's page. @param {string} input */
function createCasePage(input, name = "case.in") {
  return path.join(runKarel(["explain", name, "--html", "page.html"], { [name]: input }).directory, "page.html");
}

/** The path of the page of a solution's failure on an input. @param {string} input @param {string} source */
function createFindingPage(input, source, name = "mine.py") {
  const files = { "case.in": input, [name]: source };
  const out = path.join(runKarel(["shrink", "case.in", name, "--out", "found"], files, 1).directory, "found");
  return fs
    .readdirSync(out)
    .map((entry) => path.join(out, entry, "page.html"))
    .find(fs.existsSync);
}

/**
 * An input without barriers.
 * @param {number} rows @param {number} columns @param {string[]} procedures @param {string[]} runs
 */
function buildOpenCase(rows, columns, procedures, runs) {
  const header = `${rows} ${columns} ${procedures.length} ${runs.length}`;
  return [header, ...Array(rows).fill(".".repeat(columns)), ...procedures, ...runs, ""].join("\n");
}

const removePages = () => fs.rmSync(root, { recursive: true });

module.exports = {
  CORRIDOR,
  CORRIDOR_ANSWERS,
  createCasePage,
  createFindingPage,
  runKarel,
  buildOpenCase,
  removePages,
};
