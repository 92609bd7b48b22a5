// @ts-check
// The controls, and which run is shown.

const runSelect = /** @type {HTMLSelectElement} */ (getElement("run"));
const speedSelect = /** @type {HTMLSelectElement} */ (getElement("speed"));
const slider = /** @type {HTMLInputElement} */ (getElement("seek"));
const statusBox = getElement("status");
/** Holds the player. A finding starts with it closed, unless a run's path bears on the failure. */
const fold = /** @type {HTMLDetailsElement} */ (getElement("fold"));
/** The most times a second that playing redraws. */
const FRAME_RATE = 25;

/** @type {{run: Run, player: Player, timeline: Timeline, source: Source}} */
let current;
/** @type {number | undefined} */
let timer;

/** @param {string} id @param {string} text */
function setLabel(id, text) {
  /** @type {Element} */ (getElement(id).firstElementChild).textContent = text;
}

function render(notice = "") {
  const { run, player, timeline, source } = current;
  moveRobot(player.pose);
  source.mark(player.ended ? undefined : player.top);
  showStack(run, player);
  markCurrent("link", player.link);
  getElement("pose").textContent = formatPose(player.pose);
  getElement("clock").textContent = formatClock(player);
  getElement("action").textContent = formatAction(run, player);
  getElement("notice").textContent = `${notice} ${formatOmission(player)}`.trim();
  // The status grows to fit its text and then keeps that height, so that the panels below it do not jitter.
  statusBox.style.setProperty("--reached-height", `${statusBox.getBoundingClientRect().height}px`);
  const currentLink = document.querySelector("#cycle [aria-current=true]");
  if (currentLink) scrollIntoBox(currentLink);
  slider.value = String(timeline.position);
  // Not `disabled`, which would take the focus away from a button that was just pressed.
  for (const id of ["start", "back"]) getElement(id).ariaDisabled = String(player.atStart);
  for (const id of ["step", "over"]) getElement(id).ariaDisabled = String(player.ended);
  // A page that nobody has touched keeps its plain address.
  if (location.hash || !player.atStart || run !== data.runs[0]) saveAddress(run, player);
}

/** @param {boolean} playing */
function setPlaying(playing) {
  clearInterval(timer);
  const speed = Number(speedSelect.value);
  const steps = Math.ceil(speed / FRAME_RATE);
  const tick = () => {
    for (let step = 0; step < steps; step += 1) current.player.step();
    if (current.player.ended) setPlaying(false);
    render();
  };
  timer = playing ? setInterval(tick, (1000 * steps) / speed) : undefined;
  setLabel("play", playing ? "Pause" : "Play");
  statusBox.ariaLive = playing ? "off" : "polite";
}

/** Pauses, moves, and shows the notice that the move returns. @param {(player: Player) => string | void} move */
function applyMove(move) {
  setPlaying(false);
  render(move(current.player) ?? "");
}

/** @param {number} index A run's index in the case. Nothing happens if the page does not hold it. */
function showRun(index) {
  const run = data.runs.find((it) => it.index === index);
  if (!run) return;
  const player = new Player(run.playback);
  current = { run, player, timeline: new Timeline(player), source: new Source(run) };
  const start = player.pose;
  player.goToEnd();
  drawBoard(run, start, player.pose);
  drawMap(run, start);
  listCycle(player, (link) => applyMove(() => player.goTo(link)));

  document.body.classList.toggle("endless", !player.halts);
  getElement("heading").replaceChildren(
    `Run ${index + 1}, from ${formatPose(start)}: `,
    createElement("code", "answer", run.answer),
  );
  getElement("summary").textContent = run.summary;
  const omissions = [
    run.playback.complete ? "" : "Summarized: the run is too long to hold whole. A step that passes more says so.",
    run.traced ? "" : "The case is too large to trace in full: the robot may visit more cells than are drawn.",
  ];
  const summarized = omissions.join(" ").trim();
  Object.assign(getElement("summarized"), { textContent: summarized, hidden: summarized === "" });
  setLabel("end", player.halts ? "End" : "Cycle");
  /** @type {Element} */ (document.querySelector(".key-goal")).textContent = player.halts ? "end" : "cycle start";
  Object.assign(slider, { max: current.timeline.lastPosition, hidden: current.timeline.length === 0 });
  statusBox.style.removeProperty("--reached-height");
  runSelect.value = String(index);
  markCurrent("run", index);
  applyMove(() => player.goTo(0));
}

/** @param {number} by */
function selectAdjacentRun(by) {
  const option = runSelect.options[runSelect.selectedIndex + by];
  if (option) showRun(Number(option.value));
}

/** Shows what the address names, and returns whether it names anything. */
function followAddress() {
  const named = readAddress();
  if (!named) return false;
  fold.open = true;
  showRun(named.run.index);
  applyMove(named.move);
  return true;
}

/** @param {Player} player */
function stepOver(player) {
  const command = formatCommand(current.run, player.top);
  return player.stepOver() ? "" : `${command} never ends. This is inside it, in the cycle.`;
}

/** What each button does, by its id. @type {Record<string, () => void>} */
const commands = {
  start: () => applyMove((player) => player.goTo(0)),
  back: () => applyMove((player) => player.back()),
  step: () => applyMove((player) => player.step()),
  over: () => applyMove(stepOver),
  end: () => applyMove((player) => player.goToEnd()),
  play() {
    if (current.player.ended) commands.start();
    setPlaying(timer === undefined);
  },
};

/** @type {Record<string, () => void>} */
const shortcuts = {
  home: commands.start,
  arrowleft: commands.back,
  " ": commands.play,
  arrowright: commands.step,
  o: commands.over,
  end: commands.end,
  "[": () => selectAdjacentRun(-1),
  "]": () => selectAdjacentRun(1),
};

/** Whether a key is the browser's, or the focused element's. @param {KeyboardEvent} event */
function isReservedKey({ key, target, ctrlKey, altKey, metaKey }) {
  // Many keyboards type a bracket with AltGr, which Windows reports as Ctrl and Alt, or with Option.
  if (key === "[" || key === "]") return metaKey || (ctrlKey && !altKey);
  // Space presses a button, unless that would select the current choice again. The other keys scroll a listing.
  const owners = key === " " ? "button:not([aria-current=true]), summary" : "pre";
  return ctrlKey || altKey || metaKey || /** @type {Element} */ (target).matches(owners);
}

/** The fraction of an element's height that is in the viewport. @param {string} id */
function getVisibleFraction(id) {
  const { top, bottom, height } = getElement(id).getBoundingClientRect();
  return (Math.min(bottom, innerHeight) - Math.max(top, 0)) / Math.min(height, innerHeight);
}

/** Whether the user can see the effect of a shortcut. If not, its key scrolls the page as usual. @param {string} key */
function isEffectVisible(key) {
  const ids = key === "[" || key === "]" ? ["story", "stage", "playback", "starts"] : ["stage", "playback"];
  return fold.open && ids.some((id) => getVisibleFraction(id) > 0.5);
}

document.addEventListener("keydown", (event) => {
  const shortcut = shortcuts[event.key.toLowerCase()];
  if (!shortcut || isReservedKey(event) || !isEffectVisible(event.key)) return;
  event.preventDefault();
  shortcut();
});

// A click leaves no focus on its button, so that Space still plays afterwards.
document.addEventListener("click", ({ target, detail }) => {
  const pressed = /** @type {Element} */ (target).closest("button, summary");
  if (detail > 0 && pressed instanceof HTMLElement) pressed.blur();
});

for (const [id, command] of Object.entries(commands)) getElement(id).onclick = command;
for (const button of getElement("runs").querySelectorAll("button")) {
  button.onclick = () => {
    fold.open = true;
    showRun(Number(button.dataset.run));
    getElement("story").scrollIntoView();
    getElement("play").focus({ preventScroll: true });
  };
}
for (const tab of getElement("tabs").querySelectorAll("button")) {
  tab.onclick = () => {
    selectPanel(String(tab.dataset.panel));
    render();
  };
}
for (const { index, answer } of data.runs.toSorted((a, b) => a.index - b.index)) {
  runSelect.add(new Option(`Run ${index + 1}: ${answer}`, String(index)));
}
runSelect.hidden = data.runs.length === 1;
runSelect.onchange = () => showRun(Number(runSelect.value));
speedSelect.onchange = () => setPlaying(timer !== undefined);
slider.oninput = () => applyMove(() => current.timeline.seek(Number(slider.value)));
// Nothing can be scrolled into view while it is folded away.
fold.ontoggle = () => render();
window.onhashchange = followAddress;
window.onresize = () => statusBox.style.removeProperty("--reached-height");
selectPanel("source");
restoreAddressAfterReload();
if (!followAddress()) showRun(data.runs[0].index);
