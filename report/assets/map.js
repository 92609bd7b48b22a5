// @ts-check
// The map of starts: whether the run's program halts from each pose.

/** An arrowhead for each heading, drawn from a cell's centre. On a large board they are as big as the cell allows. */
const ARROWHEADS = IS_LARGE
  ? ["m0-.5l.19 .32h-.38z", "m.5 0l-.32 .19v-.38z", "m0 .5l.19-.32h-.38z", "m-.5 0l.32 .19v-.38z"]
  : ["m0-.45l.17 .26h-.34z", "m.45 0l-.26 .17v-.34z", "m0 .45l.17-.26h-.34z", "m-.45 0l.26 .17v-.34z"];

/** @type {Record<string, [down: number, right: number] | undefined>} */
const ARROW_KEYS = { ArrowUp: [-1, 0], ArrowRight: [0, 1], ArrowDown: [1, 0], ArrowLeft: [0, -1] };

/** @param {string} halts As in a Run. @param {number} cell @param {number} heading */
const haltsFrom = (halts, cell, heading) => ((parseInt(halts[cell], 16) >> heading) & 1) === 1;

/** @param {string} halts @param {number} row @param {number} column */
function formatCellResult(halts, row, column) {
  const [cell, name] = [row * data.columns + column, `${row + 1} ${column + 1}`];
  if (data.cells[cell] === "#") return `${name} is a barrier.`;
  const [halting, endless] = [true, false].map((isHalting) =>
    [..."nesw"].filter((_, heading) => haltsFrom(halts, cell, heading) === isHalting).join(", "),
  );
  if (!halting || !endless) return `From ${name} it ${halting ? "halts" : "never ends"}, whichever way it faces.`;
  return `From ${name} it halts facing ${halting}, and never ends facing ${endless}.`;
}

/** @param {Run} run @param {Pose} start */
function drawMap({ halts }, start) {
  for (const id of ["atlas", "probe", "map-help"]) getElement(id).hidden = halts === null;
  if (halts === null) {
    getElement("halting").textContent = "Summarized: the case is too large to try this program from every start.";
    return;
  }
  const svg = getElement("map");
  drawFloor(svg);
  const [endless, halting] = [false, true].map((isHalting) => {
    let count = 0;
    appendCellPath(svg, isHalting ? "halts" : "never", data.cells, (cell, x, y) => {
      const own = ARROWHEADS.filter(
        (_, heading) => cell === "." && haltsFrom(halts, y * data.columns + x, heading) === isHalting,
      );
      count += own.length;
      if (IS_LARGE && own.length === ARROWHEADS.length) return getSquarePath(x, y);
      return own.map((mark) => `M${x + 0.5} ${y + 0.5}${mark}`).join("");
    });
    return count;
  });
  drawWalls(svg);
  getElement("halting").textContent =
    `It halts from ${formatCount(halting)} of ${formatCountOf(halting + endless, "start")}.`;
  addCursor(halts, start);
}

/**
 * Outlines one cell and shows its results. The pointer, a tap and the arrow keys move it.
 * @param {string} halts @param {Pose} start
 */
function addCursor(halts, start) {
  const svg = getElement("map");
  const cursor = appendShape(svg, "rect", { class: "chosen", width: 1, height: 1 });
  let { row, column } = decodePose(start);
  /** @param {number} toRow @param {number} toColumn */
  const choose = (toRow, toColumn) => {
    if (toRow < 0 || toRow >= ROWS || toColumn < 0 || toColumn >= data.columns) return;
    [row, column] = [toRow, toColumn];
    cursor.setAttribute("transform", `translate(${column} ${row})`);
    getElement("probe").textContent = formatCellResult(halts, row, column);
  };
  svg.onpointermove = svg.onpointerdown = ({ clientX, clientY }) => {
    const { left, top, width, height } = /** @type {Element} */ (svg.firstElementChild).getBoundingClientRect();
    choose(Math.floor(((clientY - top) / height) * ROWS), Math.floor(((clientX - left) / width) * data.columns));
  };
  getElement("atlas").onkeydown = (event) => {
    const arrow = ARROW_KEYS[event.key];
    if (!arrow || event.altKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    choose(row + arrow[0], column + arrow[1]);
    scrollIntoBox(cursor);
  };
  choose(row, column);
  scrollIntoBox(cursor);
}
