// Opening pages in the browsers that $CHROMIUM and $FIREFOX name, and looking at them.

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const puppeteer = require("puppeteer-core");

/** @typedef {import("puppeteer-core").Page} Page */
/** @typedef {import("puppeteer-core").Viewport} Screen */

const MAX_PAGE_BYTES = 2_000_000;
/** Milliseconds after which a wait is taken for a hang. No test depends on being quick. */
const TIMEOUT_MS = 180_000;

const LAPTOP = { width: 1366, height: 650 };
const PHONE = { width: 360, height: 640, hasTouch: true, isMobile: true };

/** Neither browser may use the network. */
const OPTIONS = {
  Chromium: {
    executablePath: process.env.CHROMIUM,
    pipe: true,
    args: ["--no-sandbox", "--disable-gpu", "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"],
  },
  Firefox: {
    browser: "firefox",
    executablePath: process.env.FIREFOX,
    extraPrefsFirefox: {
      "network.dns.disabled": true,
      "network.proxy.type": 0,
      "network.connectivity-service.enabled": false,
    },
  },
};

/** @type {import("puppeteer-core").Browser} */
let browser;
/** @type {import("puppeteer-core").BrowserContext} */
let context;
/** @type {string} */
let downloadDirectory;

/** @param {keyof OPTIONS} name */
async function launchBrowser(name) {
  browser = await puppeteer.launch({ ...OPTIONS[name], timeout: TIMEOUT_MS, protocolTimeout: TIMEOUT_MS });
  downloadDirectory = fs.mkdtempSync(path.join(os.tmpdir(), "karel-downloads-"));
  context = await browser.createBrowserContext({
    downloadBehavior: { policy: "allow", downloadPath: downloadDirectory },
  });
}

async function closeBrowser() {
  await browser?.close();
  if (downloadDirectory) fs.rmSync(downloadDirectory, { recursive: true, force: true });
}

/**
 * Opens a page for `use`, and fails on any error, dialog or request, or if the file is too large.
 * @param {string} file @param {(page: Page, downloadDirectory: string) => Promise<unknown>} use @param {Screen} screen
 */
async function withPage(file, use, screen = LAPTOP) {
  assert.ok(fs.statSync(file).size < MAX_PAGE_BYTES, "the page is under 2 MB");
  const url = pathToFileURL(file).href;
  const page = await context.newPage();
  const problems = [];
  page.setDefaultTimeout(TIMEOUT_MS);
  page.on("console", (message) => problems.push(`console: ${message.text()}`));
  page.on("pageerror", (error) => problems.push(`error: ${error.stack}`));
  page.on("dialog", (dialog) => (problems.push(`dialog: ${dialog.message()}`), dialog.dismiss()));
  page.on("request", (request) => {
    if (![url, "data:"].some((own) => request.url().startsWith(own))) problems.push(`request: ${request.url()}`);
  });
  try {
    await page.setViewport(screen);
    await page.goto(url);
    await use(page, downloadDirectory);
  } finally {
    await page.close();
    assert.deepEqual(problems, []);
  }
}

/**
 * Runs in the page: presses a button `times` times, and returns what shows first and after each.
 * @param {string} button @param {number} times
 */
function captureStates(button, times) {
  const getTexts = (selector) => [...document.querySelectorAll(selector)].map((element) => element.textContent);
  const captureState = () => {
    const marked = document.querySelector("#source .current");
    const line = marked?.closest(".line");
    const offset = marked && [...marked.parentElement.children].indexOf(marked);
    return {
      pose: getTexts("#pose")[0],
      robot: document.querySelector("#robot").getAttribute("transform"),
      command: marked
        ? `${line.firstChild.textContent.split(" ")[0]}:${offset} ${getTexts("#source .current").join("")}`
        : "",
      stack: getTexts("#stack b, #stack .gap").join(" < "),
      clock: getTexts("#clock")[0],
      notice: getTexts("#notice")[0],
    };
  };
  return [
    captureState(),
    ...Array.from({ length: times }, () => (document.getElementById(button).click(), captureState())),
  ];
}

/** @param {Page} page @param {string} button @param {number} times */
const recordStates = (page, button, times) => page.evaluate(captureStates, button, times);

/** @param {Page} page */
const getState = async (page) => (await recordStates(page, "", 0))[0];

/**
 * Steps forwards and back again, which must show the same states. Returns them.
 * @param {Page} page @param {number} times
 */
async function assertReversible(page, times, [there, back] = ["step", "back"]) {
  const states = await recordStates(page, there, times);
  assert.deepEqual((await recordStates(page, back, times)).reverse(), states);
  return states;
}

/** @param {Page} page @param {string} selector */
const getTexts = (page, selector) => page.$$eval(selector, (found) => found.map((element) => element.textContent));

/** @param {Page} page @param {string} selector */
const getText = (page, selector) => page.$eval(selector, (element) => element.textContent);

/** @param {Page} page @param {string} selector */
const isVisible = (page, selector) => page.$eval(selector, (element) => element.checkVisibility());

/** An element's place on the screen. @param {Page} page @param {string} selector @returns {Promise<DOMRect>} */
const getBox = (page, selector) => page.$eval(selector, (element) => element.getBoundingClientRect().toJSON());

/**
 * Whether all of an element is on the screen, and inside every box that scrolls.
 * @param {Page} page @param {string} selector
 */
function isInView(page, selector) {
  return page.$eval(selector, (element) => {
    const inner = element.getBoundingClientRect();
    const bounds = [new DOMRect(0, 0, document.documentElement.clientWidth, innerHeight)];
    for (let outer = element; (outer = outer.parentElement);) {
      if (getComputedStyle(outer).overflow === "auto") bounds.push(outer.getBoundingClientRect());
    }
    const holds = ({ top, right, bottom, left }) =>
      Math.max(top - inner.top, inner.right - right, inner.bottom - bottom, left - inner.left) < 1;
    return inner.height > 0 && bounds.every(holds);
  });
}

/** @param {Page} page @param {string} selector */
const scrollTo = (page, selector) => page.$eval(selector, (element) => element.scrollIntoView());

/**
 * The start of the text of each element that matches `selector` and is smaller than its content.
 * @param {Page} page @param {string} selector
 */
function findClippedElements(page, selector) {
  return page.$$eval(selector, (elements) => {
    const isClipped = (element) =>
      element === document.documentElement
        ? element.scrollWidth > element.clientWidth
        : getComputedStyle(element).overflow !== "visible" &&
          (element.scrollWidth > element.clientWidth + 1 || element.scrollHeight > element.clientHeight + 1);
    return elements.filter(isClipped).map((element) => `${element.tagName}: ${element.textContent.slice(0, 40)}`);
  });
}

/** Prints the page on A4, and returns the text within the sheets, line by line but without whitespace. @param {Page} page */
async function printText(page) {
  const margin = Object.fromEntries(["top", "right", "bottom", "left"].map((side) => [side, "1cm"]));
  const input = await page.pdf({ format: "A4", margin, timeout: TIMEOUT_MS });
  const text = execFileSync("pdftotext", ["-raw", "-", "-"], { input, encoding: "utf8" });
  // Firefox prints ligatures such as "ff" as one character.
  return text.normalize("NFKC").replace(/\s/g, "");
}

module.exports = {
  ...{ findClippedElements, printText },
  BROWSERS: Object.keys(OPTIONS),
  ...{ LAPTOP, PHONE, launchBrowser, closeBrowser, withPage },
  ...{ getBox, isInView, isVisible, getState, recordStates, assertReversible, scrollTo, getText, getTexts },
};
