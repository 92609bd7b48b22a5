// @ts-check
// The board, drawn in SVG with one unit to a cell.

const ROWS = data.cells.length / data.columns;
const IS_LARGE = Math.max(ROWS, data.columns) > 16;

/** @param {Element} parent @param {string} tag @param {Record<string, string | number>} attributes */
function appendShape(parent, tag, attributes) {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  return parent.appendChild(element);
}

/**
 * One path for many cells, since thousands of elements would be slow to open.
 * @param {Element} svg @param {string} className @param {string} cells A character for each cell.
 * @param {(cell: string, x: number, y: number) => string} outline
 */
function appendCellPath(svg, className, cells, outline) {
  const d = [...cells].map((cell, index) => outline(cell, index % data.columns, Math.floor(index / data.columns)));
  return appendShape(svg, "path", { class: className, d: d.join("") });
}

/** @param {number} x @param {number} y */
const getSquarePath = (x, y) => `M${x} ${y}h1v1h-1z`;

/**
 * Empties a drawing, and gives it a floor with numbered rows and columns. The style sheet sizes it.
 * @param {HTMLElement} svg
 */
function drawFloor(svg) {
  const side = Math.min(Math.max(ROWS, data.columns), 64);
  const font = Math.max(0.26, side * 0.032);
  const [left, top] = [font * (0.6 + 0.65 * String(ROWS).length), font * 1.4];
  const [width, height] = [data.columns + left + font / 3, ROWS + top + font / 6];
  svg.replaceChildren();
  svg.setAttribute("viewBox", `${-left} ${-top} ${width} ${height}`);
  svg.style.setProperty("--width", String(width));
  svg.style.setProperty("--height", String(height));
  appendShape(svg, "rect", { class: "floor", width: data.columns, height: ROWS });

  const every = side <= 20 ? 1 : 5 * Math.ceil(side / 50);
  const labels = appendShape(svg, "g", { class: "labels", "font-size": font });
  for (let number = 1; number <= Math.max(ROWS, data.columns); number += 1) {
    if (number > 1 && number % every !== 0) continue;
    const [along, text] = [number - 0.5, String(number)];
    if (number <= ROWS)
      appendShape(labels, "text", { x: -0.4 * font, y: along, "text-anchor": "end" }).textContent = text;
    if (number <= data.columns) appendShape(labels, "text", { x: along, y: -0.7 * font }).textContent = text;
  }
}

/** The grid and the barriers. @param {Element} svg */
function drawWalls(svg) {
  const across = Array.from({ length: ROWS + 1 }, (_, y) => `M0 ${y}H${data.columns}`);
  const down = Array.from({ length: data.columns + 1 }, (_, x) => `M${x} 0V${ROWS}`);
  appendShape(svg, "path", { class: "grid", d: across.join("") + down.join("") });
  appendCellPath(svg, "wall", data.cells, (cell, x, y) => (cell === "#" ? getSquarePath(x, y) : ""));
}

/** Puts at a pose what was drawn around the origin, facing north. @param {Element} group @param {Pose} pose */
function setPose(group, pose) {
  const { row, column, heading } = decodePose(pose);
  group.setAttribute("transform", `translate(${column + 0.5} ${row + 0.5}) rotate(${heading * 90})`);
}

/** @param {Run} run @param {Pose} start @param {Pose} goal The last pose, or the first of the cycle. */
function drawBoard(run, start, goal) {
  const svg = getElement("board");
  drawFloor(svg);
  drawWalls(svg);
  run.path.forEach((cells, layer) =>
    appendCellPath(svg, layer === 0 ? "path" : "cycle", cells, (digit, x, y) => {
      const strokes = ["h0", "h1", "v1"].filter((_, bit) => (Number(digit) >> bit) & 1);
      return strokes.map((stroke) => `M${x + 0.5} ${y + 0.5}${stroke}`).join("");
    }),
  );
  const goalClass = run.playback.cycle.length > 0 ? "goal repeats" : "goal";
  setPose(appendShape(svg, "rect", { class: goalClass, x: -0.42, y: -0.42, width: 0.84, height: 0.84, rx: 0.1 }), goal);
  setPose(appendShape(svg, "circle", { class: "start", r: 0.3 }), start);

  const robot = appendShape(svg, "g", { id: "robot" });
  if (IS_LARGE) appendShape(robot, "circle", { class: "halo", r: 1.4 });
  appendShape(robot, "path", { class: "body", d: "M0-.42L.31-.1V.24q0 .1-.1.1H-.21q-.1 0-.1-.1V-.1z" });
  for (const cx of [-0.11, 0.11]) appendShape(robot, "circle", { class: "eye", cx, cy: -0.07, r: 0.06 });
}

/** Scrolls a box, and never the page, until an element in it can be seen. @param {Element} element */
function scrollIntoBox(element) {
  const box = element.closest(".scroll");
  if (!box) return;
  const [outer, inner] = [box.getBoundingClientRect(), element.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom) box.scrollTop += inner.top - outer.top - outer.height / 3;
  if (inner.left < outer.left || inner.right > outer.right) box.scrollLeft += inner.left - outer.left - outer.width / 2;
}

/** @param {Pose} pose */
function moveRobot(pose) {
  setPose(getElement("robot"), pose);
  getElement("board").setAttribute(
    "aria-label",
    `A board of ${ROWS} by ${data.columns} cells with the robot at ${formatPose(pose)}`,
  );
  scrollIntoBox(getElement("robot"));
}
