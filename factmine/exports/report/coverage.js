// What was read of each file.
const LEGEND = [["cited", "cited"], ["examined good", "read"], ["filtered_out", "filtered out"], ["bad", "a gap"]];

function coverageCell(file, [first, last, state], firstIn) {
  const isCited = state === "examined" && file.cited.some(([from, to]) => from <= last && first <= to);
  const title = `${file.unit} ${first}${last > first ? `–${last}` : ""}: ${spoken(state)}`;
  const properties = { className: isCited ? "cited" : `${state} ${tone(state)}`, title, ariaLabel: title };
  const line = isCited && firstIn.get(`${file.source} ${first}`);
  const isHeld = file.unit === "page" ? pagesOf.get(file.source)?.some((page) => page.number === first) : state === "examined" && texts.has(file.source);
  const text = last === first && String(first);
  if (line) return element("button", { ...properties, onclick: () => choose(line), onfocus: () => choose(line) }, text);
  return isHeld ? element("button", { ...properties, onclick: () => browse(file.source, first) }, text) : element("span", { ...properties, role: "img" }, text);
}

// Files with gaps come first, before any account of how the job went about it.
function coverageView() {
  const firstIn = new Map(lines.toReversed().flatMap((line) => line.panes.flatMap((pane) => pane.pages.map((drawn) => [`${pane.source} ${drawn.number}`, line]))));
  const fileView = (file) => [
    element("h3", {}, file.source),
    element("div", { className: "map" }, ...file.cells.map((cell) => coverageCell(file, cell, firstIn))),
    ...file.gaps.map((gap) => element("p", { className: "bad" }, gap)),
    ...file.left_out.map((part) => element("p", { className: "fair" }, `Not read: ${part}`)),
  ];
  const told = data.closing.filter((text) => !text.startsWith("Gap: "));
  const [summary, rest] = [true, false].map((wanted) => told.filter((text) => text.startsWith("Coverage ") === wanted).map((text) => element("p", {}, text)));
  const legend = element("p", { className: "meta legend" }, ...LEGEND.flatMap(([className, name]) => [element("i", { className }), name]));
  const [unread, read] = [true, false].map((wanted) => data.coverage.filter((file) => file.gaps.length > 0 === wanted).flatMap(fileView));
  const view = element("div", {});
  for (const part of [...summary, legend, ...unread, ...read, element("h3", {}, "Notes"), ...rest]) view.append(part);
  return view;
}
