// @ts-check
// The slider's scale. It is the run's steps, except that what the page leaves out is shortened:
// the slider cannot stop there, so a wide range of it would select one step.

/** No stretch that is left out takes more than one of this many parts of the slider. */
const SLIDER_PARTS = 50;

/** @param {number[]} numbers */
const sumNumbers = (numbers) => numbers.reduce((a, b) => a + b, 0);

/** `frames` and their callees, each after all that it enters. Calls nest too deep for recursion. @param {Frame[]} frames */
function sortCalleesFirst(frames) {
  /** @type {Set<Frame>} */
  const order = new Set();
  const pending = [...frames];
  for (let frame; (frame = pending.at(-1));) {
    const waiting = frame.s
      .map(([, , , , , inner]) => data.frames[inner])
      .filter((inner) => inner && !order.has(inner));
    if (waiting.length > 0) pending.push(...waiting);
    else order.add(/** @type {Frame} */ (pending.pop()));
  }
  return [...order];
}

class Timeline {
  /** The width of the lead-in and one turn; 0 if their steps are too many to count exactly. */
  length = 0;
  /** The most width that a stretch which is left out gets. */
  #maxGapWidth = 0;
  /** @type {Map<Frame, number>} */
  #frameWidths = new Map();
  /** Where each link starts. @type {number[]} */
  #starts = [];

  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    const steps = sumCounts([player.leadInSteps, player.period]);
    if (!isExact(steps)) return;
    const frames = sortCalleesFirst(player.links.map(({ frame }) => data.frames[frame]));
    for (this.#maxGapWidth = Math.ceil(steps / SLIDER_PARTS); ; this.#maxGapWidth = Math.ceil(this.#maxGapWidth / 2)) {
      this.#measure(frames);
      if (this.#maxGapWidth <= Math.ceil(this.length / SLIDER_PARTS)) break;
    }
  }

  /** The last position. In an endless run that is the turn's last step, since the next one is the cycle's first again. */
  get lastPosition() {
    return this.player.halts ? this.length : Math.max(this.length - 1, 0);
  }

  /** Where the player is. */
  get position() {
    const { ended, levels, link } = this.player;
    if (ended || this.length === 0) return this.length;
    const earlier = levels.map(({ frame, at }) => this.#getWidth(frame.s.slice(0, at)));
    return this.#starts[link] + levels.length - 1 + sumNumbers(earlier);
  }

  /** Moves the player to the last moment at or before a position. @param {number} position */
  seek(position) {
    const { player } = this;
    if (position >= this.length) return player.goToEnd();
    player.goTo(this.#starts.findLastIndex((start) => start <= position));
    for (let left = position - this.#starts[player.link]; left > 0 && !player.nextLink;) {
      const step = getStep(player.top);
      const width = this.#getWidth([step]);
      if (width <= left) player.top.at += 1;
      else if (step[5] !== NONE) player.step();
      else return;
      left -= width <= left ? width : 1;
    }
  }

  /** @param {Frame[]} frames Callees first. */
  #measure(frames) {
    const { player } = this;
    for (const frame of frames) this.#frameWidths.set(frame, this.#getWidth(frame.s));
    let [position, time] = [0, 0];
    this.#starts = player.links.map(({ before }, link) => {
      const startTime = before + (link < player.cycleStart ? 0 : player.leadInSteps);
      const start = position + Math.min(startTime - time, this.#maxGapWidth);
      // A link's last step counts as one: what it enters is the next link.
      const own = player.getFrame(link).s.slice(0, -1);
      [position, time] = [start + this.#getWidth(own) + 1, startTime + sumSteps(own) + 1];
      return start;
    });
    this.length = position;
  }

  /** @param {Step[]} steps */
  #getWidth(steps) {
    const widths = steps.map(([, , , , count, inner]) => {
      const inside = this.#frameWidths.get(data.frames[inner]);
      return inside === undefined ? Math.min(count, this.#maxGapWidth) : 1 + inside;
    });
    return sumNumbers(widths);
  }
}
