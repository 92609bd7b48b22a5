// @ts-check
// The run and the step, kept in the URL's fragment for a reload or a link.

/** Milliseconds between changes of the URL. Browsers reject a page's changes if it makes many. */
const ADDRESS_DELAY = 350;
const STORAGE_KEY = `karel:${location.pathname}`;

/** @type {number | undefined} */
let addressTimer;
/** The fragment for the current state, which the URL lags behind. */
let latestFragment = "";

/** @param {Run} run @param {Player} player */
function saveAddress(run, player) {
  const indices = [player.turns, player.link, ...player.levels.map(({ at }) => at)];
  latestFragment = `#run=${run.index + 1}&at=${player.ended ? "end" : indices.join(".")}`;
  addressTimer ??= setTimeout(() => {
    addressTimer = undefined;
    history.replaceState(null, "", latestFragment);
  }, ADDRESS_DELAY);
}

/** A reload takes the URL as it is, so session storage carries a pending fragment across it. */
function restoreAddressAfterReload() {
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  try {
    const fragment = sessionStorage.getItem(STORAGE_KEY);
    if (fragment && navigation?.type === "reload") history.replaceState(null, "", fragment);
    addEventListener("pagehide", () => sessionStorage.setItem(STORAGE_KEY, latestFragment));
  } catch {
    // The user has blocked storage, which leaves the URL alone.
  }
}

/** The run that the URL names, if the page holds it, and the move to its step. */
function readAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const run = data.runs.find(({ index }) => index + 1 === Number(fields.get("run")));
  const at = fields.get("at") ?? "";
  /** @param {Player} player */
  const move = (player) => {
    const [turns, link, ...path] = /^\d{1,15}(\.\d+)+$/.test(at) ? at.split(".").map(Number) : [0, 0];
    if (at === "end") player.goToEnd();
    else if (link < player.links.length) player.goInto(link, link < player.cycleStart ? 0 : turns, path);
  };
  return run && { run, move };
}
