// @ts-check
// Sentences about the current step.

const HEADINGS = ["north", "east", "south", "west"];
/** How much of a command a sentence quotes. */
const QUOTE_LENGTH = 16;

/** @param {Count} count */
function formatCount(count) {
  if (isExact(count)) return count.toLocaleString("en-US");
  // Formatting the fraction as a float carries 9.97 over into the next power of ten.
  const [digits, carry] = (10 ** (-count % 1)).toExponential(1).split("e");
  return `about ${digits} × 10^${Math.floor(-count) + Number(carry)}`;
}

/** @param {Count} count @param {string} noun */
const formatCountOf = (count, noun) => `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {Pose} pose */
function formatPose(pose) {
  const { row, column, heading } = decodePose(pose);
  return `${row + 1} ${column + 1} ${HEADINGS[heading][0]}`;
}

/** @param {Frame} frame */
function formatFrameName(frame) {
  const owner = frame.o === NONE ? "program" : data.procedures[frame.o][0];
  return frame.l === NONE ? owner : frame.o === NONE ? "loop" : `loop in ${owner}`;
}

/** @param {string} letter @param {boolean} holds */
function formatCondition(letter, holds) {
  const state = letter === "b" ? "blocked" : `facing ${HEADINGS["nesw".indexOf(letter)]}`;
  return `The robot is ${holds ? "" : "not "}${state}`;
}

/** The command that a level is at, as the subject of a sentence. @param {Run} run @param {Level} level */
function formatCommand(run, level) {
  const [kind, from, to] = getStep(level);
  const text = getText(run, level.frame).slice(from, to);
  if (kind === Kind.call) return `The call of ${text}`;
  const quote = text.length > QUOTE_LENGTH ? `${text.slice(0, QUOTE_LENGTH)}…` : text;
  return `The ${kind === Kind.then || kind === Kind.otherwise ? "command" : "loop"} ${quote}`;
}

/** What the next step does. @param {Run} run @param {Player} player */
function formatAction(run, player) {
  if (player.ended) return "The program has halted.";
  const [kind, from, , after] = getStep(player.top);
  const [letter, condition] = getText(run, player.top.frame).slice(from, from + 2);
  switch (kind) {
    case Kind.move:
      return after === player.pose
        ? "Next: m. The way is blocked, so nothing happens."
        : "Next: m moves one cell forward.";
    case Kind.left:
      return `Next: l turns left, to face ${HEADINGS[after % 4]}.`;
    case Kind.then:
      return `Next: i${condition}. ${formatCondition(condition, true)}, so the first branch runs.`;
    case Kind.otherwise:
      return `Next: i${condition}. ${formatCondition(condition, false)}, so the second branch runs.`;
    case Kind.loopEnds:
      return `Next: u${condition}. ${formatCondition(condition, true)}, so the loop is over.`;
    case Kind.call:
      return `Next: call ${letter}.${after === NONE ? " It never returns." : ""}`;
    default:
      return `Next: u${condition}. ${formatCondition(condition, false)}, so the loop goes round${
        kind === Kind.nextRound ? " again" : ""
      }.`;
  }
}

/** What the next step passes at once because the page does not hold it; usually nothing. @param {Player} player */
function formatOmission(player) {
  const [kind, , , , count, inner] = getStep(player.top);
  const link = player.nextLink;
  if (player.ended || kind < Kind.call || (link ? link.skipped === 0 : inner !== NONE)) return "";
  if (link) {
    const noun = link.skipped === 1 ? "call or round" : "calls or rounds";
    return `Summarized: the next step jumps over ${formatCount(link.skipped)} ${noun}.`;
  }
  const what = kind === Kind.call ? "call" : "loop";
  return `Summarized: the next step runs this ${what} to its end, ${formatCountOf(count, "step")} at once.`;
}

/** Where the player is in the run, counted from whichever side can be told exactly. @param {Player} player */
function formatClock(player) {
  if (player.ended) return `after ${formatCountOf(player.leadInSteps, "step")}`;
  const [done, left] = [player.countStepsDone(), player.countStepsLeft()];
  const turn = `Turn ${formatCount(player.turns + 1)} of the cycle: `;
  if (!isExact(done) && isExact(left)) {
    const goal = player.halts ? "the end" : player.inCycle ? "the next turn" : "the cycle";
    return `${player.inCycle ? turn : ""}${formatCountOf(left, "step")} before ${goal}`;
  }
  if (player.inCycle) return `${turn}${formatCount(done)} of ${formatCountOf(player.period, "step")}`;
  return `${player.halts ? "" : "Before the cycle: "}${formatCount(done)} of ${formatCountOf(player.leadInSteps, "step")}`;
}
