// What a reader of the page sees and does, in one browser after the other. Run it with `.ci/page`.

const { after, before, describe } = require("node:test");
const { BROWSERS, launchBrowser, closeBrowser } = require("./browser.js");
const { removePages } = require("./pages.js");

const SUITES = [
  require("./playing.js"),
  require("./long-runs.js"),
  require("./screens.js"),
  require("./findings.js"),
  require("./reports.js"),
];

for (const name of BROWSERS) {
  describe(name, () => {
    before(() => launchBrowser(name));
    after(closeBrowser);
    for (const suite of SUITES) suite();
  });
}

after(removePages);
