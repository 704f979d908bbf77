// Any page of any file, with text to select. A file's text comes in pieces, of which a printed line
// has its page and its box.
const texts = new Map(data.texts);
const pagesOf = Map.groupBy(data.pageOf.map(([source, number], index) => ({ source, number, index })), (page) => page.source);
const openable = data.coverage.map((file) => file.source).filter((source) => texts.has(source) || pagesOf.has(source));
const startOf = new WeakMap();
const BESIDE = 60;
const HOLE = "\u22ef";
let opened = null;
let watcher = null;

function vector(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

function selectable(text, start) {
  const node = new Text(text);
  startOf.set(node, start);
  return node;
}

async function textOf(source) {
  const given = texts.has(source) ? JSON.parse(new TextDecoder().decode(await inflated(texts.get(source)))) : [];
  let [end, skipped] = [0, 0];
  // A number stands for text that the report leaves out. `skipped` is how much of that went before.
  const pieces = given.map(([content, page, ...box]) => {
    const text = typeof content === "number" ? HOLE : content;
    if (text !== content) skipped += content - 1;
    return { text, page, box, skipped, isHole: text !== content, start: (end += text.length) - text.length };
  });
  return { source, pieces, text: pieces.map((piece) => piece.text).join("") };
}

// The text is invisible, and is stretched over the printed line.
function lineOver({ text, start, box: [x0, y0, x1, y1] }) {
  const words = text.trimEnd();
  const isUpright = x1 - x0 >= y1 - y0 || words.length < 4;
  const [length, size] = isUpright ? [x1 - x0, y1 - y0] : [y1 - y0, x1 - x0];
  const transform = isUpright ? `translate(${x0} ${y0})` : `translate(${x1} ${y0}) rotate(90)`;
  return vector("text", { transform, y: 0.78 * size, "font-size": 0.85 * size, textLength: length, lengthAdjust: "spacingAndGlyphs" }, selectable(words, start));
}

const panesIn = (source) => lines.filter((line) => line.source === source && line.sheet === "facts").flatMap((line) => line.panes);

// A long file would not fit in memory, so only the pages near the window have their pictures.
function showPages(file) {
  const printed = Map.groupBy(file.pieces, (piece) => piece.page);
  const cited = Map.groupBy(panesIn(file.source).flatMap((pane) => pane.pages), (drawn) => drawn.page);
  // What a reviewer selected has no boxes yet, so its lines are marked.
  const selections = panesIn(file.source).filter((pane) => pane.start !== undefined);
  const isSelected = ({ start, skipped, text }) => selections.some((pane) => start + skipped < pane.start + pane.quote.length && pane.start < start + skipped + text.trimEnd().length);
  const boxesOn = (number, index) => [...(cited.get(index) ?? []).flatMap((drawn) => drawn.boxes), ...(printed.get(number) ?? []).filter(isSelected).map((piece) => piece.box)];
  const fillers = new Map(pagesOf.get(file.source).map(({ number, index }) => {
    const [src, width, height] = data.pages[index];
    const leaf = element("div", { className: "leaf", id: `leaf-${number}` });
    leaf.style.aspectRatio = `${width} / ${height}`;
    const layer = () => vector(
      "svg", { viewBox: `0 0 ${width} ${height}` },
      ...boxesOn(number, index).map(([x, y, x1, y1]) => vector("rect", { x, y, width: x1 - x, height: y1 - y })),
      ...(printed.get(number) ?? []).map(lineOver),
    );
    return [leaf, (isNear) => {
      leaf.querySelector("img")?.remove();
      if (isNear) leaf.prepend(pictureOf(src, `Page ${number}`), ...(leaf.firstChild ? [] : [layer()]));
    }];
  }));
  $("leaves").replaceChildren(...fillers.keys());
  watcher = new IntersectionObserver((seen) => seen.forEach((sighting) => fillers.get(sighting.target)(sighting.isIntersecting)), { root: $("leaves"), rootMargin: "100% 0px" });
  for (const leaf of fillers.keys()) watcher.observe(leaf);
}

function showText({ source, text }, sought) {
  const places = panesIn(source).map((pane) => {
    const before = pane.passage[0].join("").replace(/^…/, "").slice(-BESIDE);
    const at = text.indexOf(before + pane.quote);
    const start = at < 0 ? text.indexOf(pane.quote) : at + before.length;
    return { pane, start, end: start < 0 ? 0 : start + pane.quote.length };
  });
  const parts = [];
  let reached = 0;
  for (const { pane, start, end } of places.sort((a, b) => a.start - b.start)) {
    if (end <= reached) continue;
    const from = Math.max(start, reached);
    const className = pane === sought ? "listed sought" : "listed";
    parts.push(selectable(text.slice(reached, from), reached), element("span", { className }, selectable(text.slice(from, end), from)));
    reached = end;
  }
  const flow = element("div", { className: "flow" });
  for (const part of [...parts, selectable(text.slice(reached), reached)]) flow.append(part);
  $("leaves").replaceChildren(flow);
  flow.querySelector(".sought")?.scrollIntoView({ block: "center" });
}

function turnTo(number) {
  $("page").value = number;
  $(`leaf-${number}`)?.scrollIntoView();
}

// Opens a file at a page, or at the evidence of a pane.
async function openFile(source, { number, pane } = {}) {
  if (!$("browser").open) $("browser").showModal();
  $("opened").value = source;
  opened = null;
  watcher?.disconnect();
  const pages = pagesOf.get(source);
  $("turning").hidden = !pages;
  $("leaves").replaceChildren(openable.includes(source) ? "" : "This file is not in the report.");
  const file = await textOf(source);
  if ($("opened").value !== source) return;
  opened = file;
  if (!openable.includes(source)) return;
  if (!pages) return showText(file, pane);
  showPages(file);
  $("last").textContent = $("page").max = pages.at(-1).number;
  const drawn = pane?.pages[0];
  turnTo(number ?? drawn?.number ?? pages[0].number);
  if (drawn?.boxes.length) $("leaves").scrollTop += Math.max($(`leaf-${drawn.number}`).clientHeight * drawn.boxes[0][1] / data.pages[drawn.page][2] - 80, 0);
}

// Returns the selection as whole words in the file's own order, which leaves out running headers.
function selected() {
  const selection = getSelection();
  if (!opened || selection.isCollapsed || !$("leaves").contains(selection.anchorNode)) return null;
  const range = selection.getRangeAt(0);
  const walker = document.createTreeWalker($("leaves"), NodeFilter.SHOW_TEXT);
  const parts = [];
  for (let node; (node = walker.nextNode());) {
    if (!range.intersectsNode(node)) continue;
    const from = node === range.startContainer ? range.startOffset : 0;
    const part = node.data.slice(from, node === range.endContainer ? range.endOffset : undefined);
    const start = startOf.get(node) + from;
    if (part.trim()) parts.push([start + part.length - part.trimStart().length, start + part.trimEnd().length]);
  }
  if (!parts.length || parts[0][0] >= parts.at(-1)[1]) return null;
  const { text, pieces } = opened;
  const [start, end] = [wordAt(text, parts[0][0])[0], wordAt(text, parts.at(-1)[1] - 1)[1]];
  const holes = pieces.filter((piece) => piece.isHole).map((piece) => piece.start);
  if (holes.some((at) => start <= at && at < end)) return null;
  const [first, last] = [(holes.findLast((at) => at < start) ?? -1) + 1, holes.find((at) => at >= end) ?? text.length];
  const beside = (from, to) => text.slice(Math.max(from, first), Math.min(to, last)).replace(/\p{Surrogate}/gu, "");
  const { page, skipped } = pieces.findLast((piece) => piece.start <= start);
  return {
    quote: text.slice(start, end),
    place: { before: beside(start - BESIDE, start), after: beside(end, end + BESIDE), start: start + skipped, page },
  };
}

function wordAt(text, at) {
  const from = Math.max(at - BESIDE, 0);
  const { index, segment } = new Intl.Segmenter(undefined, { granularity: "word" }).segment(text.slice(from, at + BESIDE)).containing(at - from);
  return [from + index, from + index + segment.length];
}

function startBrowsing() {
  $("browse").hidden = !openable.length;
  $("opened").append(...openable.map((source) => new Option(source, source)));
  $("opened").onchange = () => openFile($("opened").value);
  $("page").onchange = () => turnTo($("page").value);
  $("leaves").onscroll = () => {
    const top = $("leaves").getBoundingClientRect().top + 40;
    const leaf = [...$("leaves").querySelectorAll(".leaf")].find((other) => other.getBoundingClientRect().bottom > top);
    if (leaf && document.activeElement !== $("page")) $("page").value = leaf.id.replace("leaf-", "");
  };
  $("close").onclick = () => $("browser").close();
  // The keys that decide must not reach the list behind it.
  $("browser").onkeydown = (event) => event.stopPropagation();
}
