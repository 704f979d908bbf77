// The fact table: a row to each document or item, and a column to each field.
const cellButton = (line) => line && $(`cell-${line.index}`);
const columnsOfTables = [];

// The button stays, for it may hold the focus.
function fillCell(button, line) {
  button.ariaCurrent = line === chosen;
  button.classList.toggle("picked", picked.has(line));
  if (isAssessment(line)) {
    button.className = `${tone(verdictOf(line))} verdict${picked.has(line) ? " picked" : ""}`;
    const flags = flagsOn(line).map((flag) => (flag === line.answers.Decision ? element("small", {}, "✓ reviewed") : badge(flag)));
    button.replaceChildren(verdictOf(line), ...flags);
    return button;
  }
  button.replaceChildren(...[
    line.value || `[${spoken(line.status)}]`,
    line.condition && element("small", {}, line.condition),
    line.sheet === "placeholders" && !line.value && element("small", {}, reason(line)),
    line.status === "uncertain" && element("small", {}, "uncertain"),
    ...flagsOn(line).map(badge),
  ].filter(Boolean));
  return button;
}

function cellOf(indexes) {
  const buttons = indexes.map((index) => {
    const line = lines[index];
    const enter = () => line !== chosen && choose(line);
    return fillCell(element("button", { id: `cell-${index}`, className: tone(line.status), title: spoken(line.status), onclick: enter, onfocus: enter }), line);
  });
  return element("td", {}, ...buttons, !buttons.length && element("small", {}, "Nothing was found for this row."));
}

// With more fields than `mostColumns`, the table is set as several tables.
function drawTable(mostColumns = Infinity) {
  if (!data.table) return;
  const { fields, rows } = data.table;
  const names = shortNames([...new Set(rows.map((row) => row.source))]);
  $("table").replaceChildren();
  columnsOfTables.length = 0;
  for (let first = 0; first < fields.length; first += mostColumns) {
    const inThisTable = (all) => all.slice(first, first + mostColumns);
    const row = ({ source, item, cells }) => element(
      "tr", {}, element("th", { scope: "row", title: source }, [isOfOffers ? source : names.get(source), item].filter(Boolean).join(" · ")), ...inThisTable(cells).map(cellOf),
    );
    const head = element("tr", {}, ...[isOfOffers ? "Requirement" : "Source", ...inThisTable(fields)].map((name) => element("th", { scope: "col" }, name)));
    const body = element("tbody", {});
    columnsOfTables.push(inThisTable([...fields.keys()]));
    if (isOfOffers) body.append(verdictTotals(columnsOfTables.at(-1)));
    for (const entry of rows) body.append(row(entry));
    $("table").append(element("table", {}, element("thead", {}, head), body));
  }
}

function chooseInTable() {
  (cellButton(chosen) ?? $("table").querySelector("button"))?.focus();
}

// The first column and the header lie over the cells that scroll under them.
function revealCell(button) {
  const corner = $("table").querySelector("th");
  $("table").style.scrollPadding = `${corner.offsetHeight + 6}px 6px 6px ${corner.offsetWidth + 6}px`;
  if ($("table").contains(document.activeElement)) button.focus({ preventScroll: true });
  button.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function stepInTable(down, right) {
  const cell = cellButton(chosen)?.parentElement;
  if (!cell) return;
  const row = cell.parentElement;
  const cells = down ? [...row.parentElement.rows].map((tableRow) => tableRow.cells[cell.cellIndex]) : [...row.cells];
  const buttons = cells.flatMap((other) => [...other.querySelectorAll("button")]);
  buttons[buttons.indexOf(cellButton(chosen)) + down + right]?.focus();
}
