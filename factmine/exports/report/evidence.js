// The chosen line in full, and a pane for each place that it cites.
const ZOOMS = [0.5, 0.75, 1, 1.25, 1.5, 2, 3, 4];
const [READABLE_WIDTH, WIDEST, PANE_PADDING] = [640, 920, 32];
let zoom = 1;

function sheetOf(drawn, pane) {
  const [src, width, height] = data.pages[drawn.page];
  const classes = { quote: "box", context: "box context", around: "around", removed: "box removed", added: "box added" };
  const boxes = drawn.boxes.map(([x0, y0, x1, y1, kind]) => {
    const box = element("div", { className: classes[kind] });
    const share = (length, whole) => `${(100 * length) / whole}%`;
    Object.assign(box.style, {
      left: share(x0, width), top: share(y0, height), width: share(x1 - x0, width), height: share(y1 - y0, height),
    });
    return box;
  });
  const image = pictureOf(src, `Page ${drawn.number}, on which is boxed: ${pane.quote}`);
  const sheet = element("div", { className: "sheet" }, image, ...boxes);
  sheet.style.aspectRatio = `${width} / ${height}`;
  return sheet;
}

function passageOf(pane) {
  const [before, quote, after] = pane.passage.map((pieces) => pieces.map((piece, index) => {
    const text = piece.replaceAll("\t", "  |  ");
    return index % 2 ? element(pane.side === "Old" ? "del" : "ins", {}, text) : text;
  }));
  return element("div", { className: "passage" }, ...before, element("mark", { className: pane.side && !isOfOffers ? "side" : "" }, ...quote), ...after);
}

function paneOf(pane, line) {
  const note = "The page is not shown: its file had changed or gone, or the report has too many pages.";
  return element(
    "div", { className: "pane", tabIndex: 0 },
    element("h2", {}, pane.side && element("strong", {}, `${pane.side} `), pane.path, evidenceButton(line, pane)),
    ...(pane.pages.length ? pane.pages.map((drawn) => sheetOf(drawn, pane)) : [passageOf(pane)]),
    pane.undrawn && element("p", { className: "meta" }, note),
  );
}

function detailOf(line) {
  const told = (name, text) => text && element("p", { className: "meta" }, `${name}: ${text}`);
  const answers = Object.entries(line.answers).filter(([name]) => !["Decision", "Comment", MARK].includes(name));
  const oneSided = { added: "It is only in the new version.", removed: "It is only in the old version." };
  return element(
    "div", {},
    element("p", { className: "claim" }, ...heading(line), ...wording(line)),
    addedOrRemoved(line) && element("p", { className: "meta" }, badge(addedOrRemoved(line)), oneSided[addedOrRemoved(line)]),
    element("p", { className: "meta" }, badge(line.status), reason(line), line.section && element("span", {}, `· ${line.section}`)),
    nearestOf(line), sidesOf(line),
    told("Condition", line.condition), told("Clause", line.clause), told("Party", line.party),
    ...Object.entries(line.attributes).map(([name, text]) => told(name, text)),
    line.note !== line.why && told("Note", line.note), told("Previous text", line.previous_text),
    ...answers.map(([name, value]) => told(name, answer(value))),
  );
}

// The choice is a comment, so that every export and the next run keep it.
function sidesOf(line) {
  const hold = (pane) => () => record({ kind: "comment", line, value: [$("comment").value, `Holds: “${oneLine(pane.quote)}” (${pane.path})`].filter(Boolean).join("\n") });
  const button = (pane) => element("button", { type: "button", onclick: hold(pane) }, `This holds: ${oneLine(pane.quote)}`);
  return line.status === "conflict" && line.panes.length > 1 && element("p", { className: "nearest", id: "sides" }, ...line.panes.map(button));
}

function showEvidence(line) {
  $("detail").replaceChildren(...(line ? [detailOf(line)] : []));
  const nothing = element("div", { className: "pane" }, element("h2", {}, "There is no evidence to show."));
  $("panes").replaceChildren(...(line?.panes.length ? line.panes.map((pane) => paneOf(pane, line)) : [nothing]));
}

function fitPanes() {
  for (const pane of $("panes").children) bringIntoView(pane);
}

// A page in a narrow pane is enlarged until the evidence fills it. The user's zoom comes on top.
function bringIntoView(pane) {
  const all = (selector) => [...pane.querySelectorAll(selector)];
  const bounds = (marks) => {
    const edges = (side) => marks.map((mark) => mark.getBoundingClientRect()[side]);
    const [left, top] = [Math.min(...edges("left")), edges("top")[0]];
    return { left, top, width: Math.max(...edges("right")) - left, height: Math.max(...edges("bottom")) - top };
  };
  const setWidth = (width) => pane.style.setProperty("--sheet-width", `${width}px`);
  const marks = all(".box:not(.context), .around, mark");
  const room = pane.clientWidth - PANE_PADDING;
  let width = Math.min(room, WIDEST);
  setWidth(width);
  if (marks.length) width = Math.max(width, Math.min((width * room) / bounds(marks).width, READABLE_WIDTH));
  setWidth(width * zoom);
  if (!marks.length) return;
  const corner = pane.getBoundingClientRect();
  const title = pane.querySelector("h2").offsetHeight;
  const height = pane.clientHeight - title;
  const changed = all(".box.removed, .box.added, del, ins");
  const whole = bounds(marks);
  const target = changed.length && (whole.width > room + 1 || whole.height > height) ? bounds(changed) : whole;
  pane.scrollBy(
    target.left - corner.left - PANE_PADDING / 2 - Math.max((room - target.width) / 2, 0),
    target.top - corner.top - title - Math.max((height - target.height) / 3, 4),
  );
}

function setZoom(value) {
  zoom = value ?? zoom;
  $("panes").style.setProperty("--zoom", zoom);
  $("zoom-fit").textContent = `${100 * zoom}%`;
  fitPanes();
}

const stepZoom = (by) => setZoom(ZOOMS[ZOOMS.indexOf(zoom) + by]);

function startEvidence() {
  $("zoom-out").onclick = () => stepZoom(-1);
  $("zoom-fit").onclick = () => setZoom(1);
  $("zoom-in").onclick = () => stepZoom(1);
  window.addEventListener("resize", fitPanes);
}
