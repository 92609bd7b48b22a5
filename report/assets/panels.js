// @ts-check
// The source, the call stack and the cycle. Text only ever goes in as text nodes.

const STACK_ENTRIES = 12;
/** How many links are listed at each end of a long cycle. */
const CYCLE_ENDS = 6;
/** Characters of source on each side of a command in the call stack. */
const CONTEXT = 10;

/** @param {string} tag @param {string} className @param {(Node | string)[]} children */
function createElement(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/** The source of one run, with its current command marked. */
class Source {
  /** An element for each character, by a frame's owner. @type {Map<number, HTMLElement[]>} */
  #characters = new Map();
  /** @type {HTMLElement[]} */
  #marked = [];

  /** @param {Run} run */
  constructor(run) {
    const programs = [["program", run.program], ...data.procedures];
    const lines = programs.map(([label, text], index) => {
      const characters = [...text].map((character) => createElement("span", "", character));
      this.#characters.set(index - 1, characters);
      return createElement(
        "div",
        "line",
        createElement("b", "", index === 0 ? label : `${label} =`),
        createElement("code", "", ...characters),
      );
    });
    getElement("source").replaceChildren(...lines);
    run.cycleSpans.forEach(([owner, from, to], index) => {
      // A line under the whole of a loop would hide the places inside it.
      const next = run.cycleSpans[index + 1];
      const end = next?.[0] === owner && next[1] < to ? from + 2 : to;
      for (const character of this.#span(owner, from, end)) character.classList.add("repeats");
    });
  }

  /** @param {Level | undefined} level */
  mark(level) {
    for (const character of this.#marked) character.classList.remove("current", "head");
    this.#marked = level ? this.#span(level.frame.o, getStep(level)[1], getStep(level)[2]) : [];
    this.#marked.forEach((character, index) => character.classList.add("current", index < 2 ? "head" : "current"));
    if (level) scrollIntoBox(this.#marked[0]);
  }

  /** @param {number} owner @param {number} from @param {number} to */
  #span(owner, from, to) {
    return this.#characters.get(owner)?.slice(from, to) ?? [];
  }
}

/** The command that a level is at, among its neighbours. @param {Run} run @param {Level} level */
function createExcerpt(run, level) {
  const [text, [, from, end]] = [getText(run, level.frame), getStep(level)];
  const to = Math.min(end, from + 2);
  const before = (from > CONTEXT ? "…" : "") + text.slice(Math.max(0, from - CONTEXT), from);
  const after = text.slice(to, to + CONTEXT) + (to + CONTEXT < text.length ? "…" : "");
  return createElement("code", "", before, createElement("mark", "", text.slice(from, to)), after);
}

/** What is open between two listed entries, if anything. @param {StackEntry} inner @param {StackEntry} [outer] */
function formatUnlisted(inner, outer) {
  const calls = inner.calls - Number(isCall(inner.frame)) - (outer?.calls ?? 0);
  const loops = inner.loops - Number(isRound(inner.frame)) - (outer?.loops ?? 0);
  return [calls > 0 && formatCountOf(calls, "more call"), loops > 0 && formatCountOf(loops, "more loop")]
    .filter(Boolean)
    .join(", ");
}

/** @param {Run} run @param {Player} player */
function showStack(run, player) {
  const entries = player.ended ? [] : player.stack(STACK_ENTRIES);
  const lines = entries.flatMap((entry, index) => {
    const { frame, round } = entry;
    const title = formatFrameName(frame) + (frame.l === NONE ? "" : `, round ${formatCount(round)}`);
    const line = createElement(
      "li",
      "",
      createElement("b", "", title),
      createElement("span", "muted", `from ${formatPose(frame.p)}`),
      createExcerpt(run, entry),
    );
    const gap = formatUnlisted(entry, entries[index + 1]);
    return gap ? [line, createElement("li", "gap", `… ${gap} …`)] : [line];
  });
  getElement("stack").replaceChildren(...lines);
  getElement("depth").textContent = `${formatCountOf(entries[0]?.calls ?? 0, "call")} open`;
}

/** Lists the cycle's links as buttons. @param {Player} player @param {(link: number) => void} choose */
function listCycle(player, choose) {
  const [cycle, { turn }] = [player.links.slice(player.cycleStart), player.playback];
  for (const id of ["cycle-card", "cycle-tab"]) getElement(id).hidden = player.halts;
  if (player.halts && getElement("sidebar").dataset.selected === "cycle") selectPanel("source");
  getElement("period").textContent = `${formatCountOf(player.period, "step")} a turn`;
  // Only links that follow one another are listed.
  const followsGap = (/** @type {Link} */ link) => link.skipped > 0;
  const [front, back] = cycle.some(followsGap)
    ? [cycle.findIndex(followsGap), cycle.length - cycle.findLastIndex(followsGap)].map((it) =>
        Math.min(it, CYCLE_ENDS),
      )
    : [CYCLE_ENDS, CYCLE_ENDS];
  const items = cycle.flatMap((_, index) => {
    if (index >= front && index < cycle.length - back) return [];
    const link = player.cycleStart + index;
    const frame = player.getFrame(link);
    const button = createElement(
      "button",
      "",
      `${frame.l === NONE ? formatFrameName(frame) : "round"} at ${formatPose(frame.p)}`,
    );
    button.dataset.link = String(link);
    button.onclick = () => choose(link);
    return [createElement("li", "", button)];
  });
  if (items.length < turn[0])
    items.splice(front, 0, createElement("li", "muted", `${formatCount(turn[0] - items.length)} more`));
  getElement("cycle").replaceChildren(...items, createElement("li", "muted", "and again"));
}

/** Marks as current the buttons whose data attribute has this value. @param {string} key @param {number | string} value */
function markCurrent(key, value) {
  for (const button of document.querySelectorAll(`[data-${key}]`)) {
    button.setAttribute("aria-current", String(button.getAttribute(`data-${key}`) === String(value)));
  }
}

/** Selects the panel that is shown where there are tabs. @param {string} panel */
function selectPanel(panel) {
  getElement("sidebar").dataset.selected = panel;
  markCurrent("panel", panel);
}
