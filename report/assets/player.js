// @ts-check
// A position in a run. It only walks the frames that it was given, and never looks at the board.

/**
 * A frame, and the index of the step that is about to run or is running in it.
 * @typedef {{frame: Frame, at: number}} Level
 */

/**
 * A line of the call stack. `calls` and `loops` count those open up to and including it.
 * @typedef {Level & {calls: number, loops: number, round: number}} StackEntry
 */

/** @param {Level} level */
const getStep = ({ frame, at }) => frame.s[at];

/** @param {Frame} frame */
const isCall = (frame) => frame.o !== NONE && frame.l === NONE;

/** @param {Frame} frame */
const isRound = (frame) => frame.l !== NONE;

class Player {
  /** The index of the current link. */
  link = 0;
  /** Whole turns of the cycle that have been played. */
  turns = 0;
  /** Whether the run has halted. The levels then stay at its last step. */
  ended = false;
  /** The current link's frame, and the frames open inside it. @type {Level[]} */
  levels = [];

  /** @param {Playback} playback */
  constructor(playback) {
    this.playback = playback;
    this.links = [...playback.leadIn, ...playback.cycle].map(unpackLink);
    this.cycleStart = playback.leadIn.length;
    this.halts = playback.cycle.length === 0;
    /** Steps before the cycle, or of the whole of a halting run. */
    this.leadInSteps = this.#countStepsFrom(0);
    this.period = this.halts ? 0 : this.#countStepsFrom(this.cycleStart);
    this.goTo(0);
  }

  get top() {
    return this.levels[this.levels.length - 1];
  }

  get inCycle() {
    return this.link >= this.cycleStart;
  }

  get atStart() {
    return this.link === 0 && this.levels.length === 1 && this.top.at === 0 && !this.ended;
  }

  /** @returns {Pose} */
  get pose() {
    const { frame, at } = this.top;
    const done = this.ended ? at + 1 : at;
    return done === 0 ? frame.p : frame.s[done - 1][3];
  }

  /** The link that the current step enters, if it enters one. */
  get nextLink() {
    const { frame, at } = this.top;
    if (this.levels.length > 1 || at < frame.s.length - 1 || frame.s[at][0] < Kind.call) return undefined;
    return this.links[this.link + 1] ?? this.links[this.cycleStart];
  }

  /** @param {number} link */
  getFrame(link) {
    return data.frames[this.links[link].frame];
  }

  /** Goes to the first step of a link. @param {number} link */
  goTo(link, turns = 0) {
    Object.assign(this, { link, turns, ended: false, levels: [{ frame: this.getFrame(link), at: 0 }] });
  }

  /** Goes to the end of a halting run, or to the start of the cycle. */
  goToEnd() {
    if (!this.halts) return this.goTo(this.cycleStart);
    this.goTo(this.links.length - 1);
    this.top.at = this.top.frame.s.length - 1;
    this.ended = true;
  }

  step() {
    if (this.ended) return;
    const inner = data.frames[getStep(this.top)[5]];
    if (this.nextLink && this.link + 1 < this.links.length) this.goTo(this.link + 1, this.turns);
    else if (this.nextLink) this.goTo(this.cycleStart, this.turns + 1);
    else if (inner) this.levels.push({ frame: inner, at: 0 });
    else this.#pass();
  }

  /** Runs the whole of the current command. Returns false, somewhere in the cycle, if it never ends. */
  stepOver() {
    if (this.ended) return true;
    const level = this.top;
    const [, from, to] = getStep(level);
    const isInside = (/** @type {Step | undefined} */ step) => step && step[1] > from && step[1] < to;
    while (isInside(level.frame.s[level.at + 1])) level.at += 1;
    if (!this.nextLink) {
      this.#pass();
      return true;
    }
    if (this.inCycle) this.step();
    else this.goToEnd();
    return this.halts;
  }

  back() {
    if (this.ended) {
      this.ended = false;
    } else if (this.top.at > 0) {
      this.top.at -= 1;
      for (let inner; (inner = data.frames[getStep(this.top)[5]]);) {
        this.levels.push({ frame: inner, at: inner.s.length - 1 });
      }
    } else if (this.levels.length > 1) {
      this.levels.pop();
    } else if (this.link > 0) {
      this.goTo(...this.#previous(this.link, this.turns));
      this.top.at = this.top.frame.s.length - 1;
    }
  }

  /**
   * Goes into a link, to the step of this index at each level. It stops short where there is no such step.
   * @param {number} link @param {number} turns @param {number[]} path
   */
  goInto(link, turns, path) {
    this.goTo(link, turns);
    for (const [depth, at] of path.entries()) {
      const frame = depth === 0 ? this.top.frame : data.frames[getStep(this.top)[5]];
      if (!frame?.s[at] || (depth > 0 && this.nextLink)) return;
      this.levels[depth] = { frame, at };
    }
  }

  /** Steps since the start of the run, or of this turn of the cycle. */
  countStepsDone() {
    if (this.ended) return this.leadInSteps;
    const earlier = this.levels.map(({ frame, at }) => sumSteps(frame.s.slice(0, at)));
    return sumCounts([this.links[this.link].before, this.levels.length - 1, ...earlier]);
  }

  /** Steps to the end of the run, of the lead-in, or of this turn. */
  countStepsLeft() {
    if (this.ended) return 0;
    const [, ...inside] = this.levels;
    const later = this.levels.map(({ frame, at }, depth) =>
      // A link's last step counts as one: what it enters is in the link's `after`.
      sumSteps(frame.s.slice(depth === inside.length ? at : at + 1, depth === 0 ? -1 : undefined)),
    );
    return sumCounts([this.links[this.link].after, 1, ...later]);
  }

  /**
   * The innermost `limit` entries of the stack, then the run's program. A loop is one entry,
   * however many rounds it has element.
   * @param {number} limit
   */
  stack(limit) {
    /** @type {StackEntry[]} */
    const inside = [this.#entry(this.link, this.turns, this.levels[0].at)];
    for (const level of this.levels.slice(1)) {
      const outer = inside[inside.length - 1];
      const again = getStep(outer)[0] === Kind.nextRound;
      if (again) inside.pop();
      const calls = outer.calls + Number(isCall(level.frame));
      const loops = outer.loops + Number(isRound(level.frame) && !again);
      inside.push({ ...level, calls, loops, round: again ? outer.round + 1 : 1 });
    }
    const entries = inside.reverse().slice(0, limit);
    // Earlier turns of a cycle without calls are only earlier rounds.
    let [link, turns] = [this.link, this.playback.turn[1] === 0 ? 0 : this.turns];
    while (link > 0 && entries.length < limit) {
      [link, turns] = this.#previous(link, turns);
      const entry = this.#entry(link, turns, this.getFrame(link).s.length - 1);
      if (getStep(entry)[0] !== Kind.nextRound) entries.push(entry);
    }
    const program = this.getFrame(0);
    if (entries[entries.length - 1].frame !== program) {
      entries.push(this.#entry(0, 0, this.link === 0 ? this.levels[0].at : program.s.length - 1));
    }
    return entries;
  }

  /** Goes past the current step and all that it enters. */
  #pass() {
    while (this.levels.length > 1 && this.top.at === this.top.frame.s.length - 1) this.levels.pop();
    if (this.top.at < this.top.frame.s.length - 1) this.top.at += 1;
    else this.ended = true;
  }

  /** @param {number} link @param {number} turns @returns {[link: number, turns: number]} */
  #previous(link, turns) {
    return link === this.cycleStart && turns > 0 ? [this.links.length - 1, turns - 1] : [link - 1, turns];
  }

  /** @param {number} link @param {number} turns @param {number} at @returns {StackEntry} */
  #entry(link, turns, at) {
    const { calls, loops, round } = this.links[link];
    const [turnLinks, turnCalls, turnLoops] = this.playback.turn;
    return {
      frame: this.getFrame(link),
      at,
      calls: calls + turns * turnCalls,
      loops: loops + turns * turnLoops,
      round: round + (turnCalls === 0 ? turns * turnLinks : this.#countExtraRounds(link, turns)),
    };
  }

  /**
   * A cycle with calls can start in the middle of a loop that its last links start again, and
   * then that loop's rounds are numbered from there in every turn but the first.
   * @param {number} link @param {number} turns
   */
  #countExtraRounds(link, turns) {
    const [first, last] = [this.links[this.cycleStart], this.links[this.links.length - 1]];
    if (turns === 0 || this.links[link].calls !== first.calls) return 0;
    const [opening, frame] = [this.getFrame(this.cycleStart), this.getFrame(link)];
    if (frame.l !== opening.l) return 0;
    const continues = this.getFrame(this.links.length - 1).s.at(-1)?.[0] === Kind.nextRound;
    return (continues ? last.round + 1 : 1) - first.round;
  }

  /** Steps from the start of a link to the end of its phase. @param {number} link */
  #countStepsFrom(link) {
    return sumCounts([sumSteps(this.getFrame(link).s.slice(0, -1)), 1, this.links[link].after]);
  }
}
