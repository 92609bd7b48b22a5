// @ts-check
// The data that Rust prepared, and arithmetic on its step counts.

/**
 * A number of steps: itself while a double holds it exactly, and past that minus its logarithm.
 * @typedef {number} Count
 */

/**
 * Four times a cell's index, row by row, plus the heading's index in "nesw".
 * @typedef {number} Pose
 */

/**
 * A command being run. `after` is NONE if it never ends, `count` includes all that it enters, and
 * `inner` is the frame that it enters, if the page holds that.
 * @typedef {[kind: number, from: number, to: number, after: Pose, count: Count, inner: number]} Step
 */

/**
 * One level of the run's program, of a call, or of one round of a loop.
 * @typedef {object} Frame
 * @property {number} o Whose text it is: a procedure's index, or NONE for the run's program.
 * @property {number} l Where the loop starts in that text, or NONE if this is not a round.
 * @property {Pose} p The pose that it starts from.
 * @property {Step[]} s
 */

/**
 * A frame that the run stays in to its end, or for ever. Its last step enters the next link.
 * @typedef {object} Link
 * @property {number} frame
 * @property {number} skipped Links left out just before this one.
 * @property {number} calls Calls open, in the first turn.
 * @property {number} loops Loops open, in the first turn.
 * @property {number} round Which round of its loop it is, in the first turn.
 * @property {Count} before Steps since the start of the run, or of the turn.
 * @property {Count} after Steps from the next link to the end of the run, the lead-in or the turn.
 */

/**
 * The fields of a Link, in order.
 * @typedef {[number, number, number, number, number, Count, Count]} PackedLink
 */

/**
 * @typedef {object} Playback
 * @property {PackedLink[]} leadIn The links that happen once; the first is the run's program.
 * @property {PackedLink[]} cycle The links that repeat; none if the run halts.
 * @property {[links: number, calls: number, loops: number]} turn What one turn of the cycle holds.
 * @property {boolean} complete Whether nothing is left out.
 */

/**
 * @typedef {object} Run
 * @property {number} index
 * @property {string} program
 * @property {string} answer
 * @property {string} summary
 * @property {Playback} playback
 * @property {[owner: number, from: number, to: number][]} cycleSpans Where links of the cycle enter the next, in order.
 * @property {[leadIn: string, cycle: string]} path A digit a cell: 1 visited, 2 joined east, 4 joined south.
 * @property {boolean} traced Whether the path is whole.
 * @property {string | null} halts A hexadecimal digit a cell, with a bit for each heading that halts.
 */

/**
 * @typedef {object} Data
 * @property {number} columns
 * @property {string} cells
 * @property {[name: string, body: string][]} procedures
 * @property {Frame[]} frames The frames of all runs.
 * @property {Run[]} runs
 */

const NONE = -1;
const Kind = { move: 0, left: 1, then: 2, otherwise: 3, loopEnds: 4, call: 5, firstRound: 6, nextRound: 7 };

/** @param {string} id */
const getElement = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {Data} */
const data = JSON.parse(getElement("data").textContent ?? "");

/** @param {PackedLink} link @returns {Link} */
function unpackLink([frame, skipped, calls, loops, round, before, after]) {
  return { frame, skipped, calls, loops, round, before, after };
}

/** @param {Count} count */
const isExact = (count) => count >= 0;

/** @param {Count[]} counts @returns {Count} */
function sumCounts(counts) {
  const sum = counts.reduce((a, b) => a + b, 0);
  if (counts.every(isExact) && Number.isSafeInteger(sum)) return sum;
  const logs = counts.map((count) => (isExact(count) ? Math.log10(count) : -count));
  const largest = logs.reduce((a, b) => Math.max(a, b));
  return -(largest + Math.log10(logs.reduce((scaled, log) => scaled + 10 ** (log - largest), 0)));
}

/** @param {Step[]} steps */
const sumSteps = (steps) => sumCounts(steps.map(([, , , , count]) => count));

/** @param {Pose} pose */
function decodePose(pose) {
  const cell = Math.floor(pose / 4);
  return { row: Math.floor(cell / data.columns), column: cell % data.columns, heading: pose % 4 };
}

/** @param {Run} run @param {Frame} frame */
const getText = (run, frame) => (frame.o === NONE ? run.program : data.procedures[frame.o][1]);
