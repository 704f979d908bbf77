// The list, with its filters and orders.
const BATCH = 100;
const FILTERS = ["status", "kind", "party", "source", "decision"];
const DOUBT = { verified: 0, supported: 1, uncertain: 2 };
const collator = new Intl.Collator(undefined, { numeric: true });
const isOpen = (line) => line.sheet === "placeholders" && line.status !== "not_stated";
const isDuplicate = (line) => data.job === "conflicts" && line.sheet === "facts";
const ORDERS = {
  given: (a, b) => (a.place > b.place) - (a.place < b.place),
  attention: (a, b) => isOpen(b) - isOpen(a),
  label: (a, b) => !a.label - !b.label || collator.compare(a.label, b.label),
  doubt: (a, b) => (DOUBT[b.status] ?? 3) - (DOUBT[a.status] ?? 3),
};
let matching = [];
let rowsShown = 0;
let isListStarted = false;

function rowOf(line) {
  const kinds = line.kinds.slice(kindOfChange(line) ? 1 : 0).join(", ");
  const meta = element(
    "div", { className: "meta" },
    badge(kindOfChange(line)), !(kindOfChange(line) && line.status === "verified") && badge(line.status), line.change !== "unchanged" && badge(line.change), ...flagsOn(line).map(badge),
    kinds && element("span", {}, kinds), line.where && element("span", { className: "where", title: line.where }, line.where),
    line.where && element("span", { className: "printed" }, briefly(line)),
    line.answers.Comment && element("em", {}, answer(line.answers.Comment)),
  );
  return element(
    "li",
    { id: `line-${line.index}`, className: `${line.sheet}${picked.has(line) ? " picked" : ""}`, role: "option", ariaSelected: line === chosen, onclick: () => choose(line) },
    element("div", { className: "text" }, ...heading(line), ...wording(line)), meta,
    reason(line) && element("div", { className: "meta printed" }, reason(line)),
  );
}

function showRows(count) {
  for (; rowsShown < Math.min(count, matching.length); rowsShown++) {
    const [before, line] = [matching[rowsShown - 1], matching[rowsShown]];
    if (isDuplicate(line) && !(before && isDuplicate(before))) {
      $("list").append(element("li", { className: "group", role: "presentation" }, "Duplicates: said more than once, and no conflict"));
    }
    $("list").append(rowOf(line));
  }
}

function filter() {
  const isFound = searchFor($("search").value);
  const [status, kind, party, source, decision] = FILTERS.map((id) => $(id).value);
  matching = lines.filter((line) =>
    (!status || line.status === status || line.sheet === status) &&
    (!kind || line.kinds.includes(kind)) &&
    (!party || line.party === party) &&
    (!source || line.source === source) &&
    (!decision || [line.answers.Decision ?? "undecided", ...flagsOn(line), line.change].includes(decision)) &&
    isFound(line));
  const order = ORDERS[$("sort").value];
  matching.sort((a, b) => isDuplicate(a) - isDuplicate(b) || order(a, b));
  $("list").replaceChildren();
  $("list").scrollTop = rowsShown = 0;
  showRows(BATCH);
  $("shown").textContent = `${matching.length.toLocaleString("en")} of ${lines.length.toLocaleString("en")}`;
  $("unmatched").hidden = matching.length > 0 || !lines.length;
  if (!$("list").hidden) chooseInList();
}

// What others decided may take rows into the list or out of it. The reviewer's own decisions do not,
// so that a row stays in sight to be commented on.
function refiltering(change) {
  const before = log.size;
  change();
  if (log.size !== before && isListStarted && ($("decision").value || $("search").value)) filter();
}

// The keys decide the chosen line, so that is never one which the list hides.
function chooseInList() {
  if (matching.includes(chosen)) revealRow(chosen);
  else choose(matching[0] ?? null);
}

function revealRow(line) {
  showRows(matching.indexOf(line) + 10);
  $(`line-${line.index}`)?.scrollIntoView({ block: "nearest" });
  $("list").setAttribute("aria-activedescendant", `line-${line.index}`);
}

function stepInList(by) {
  const line = matching[Math.min(Math.max(matching.indexOf(chosen) + by, 0), matching.length - 1)];
  if (line) choose(line);
}

function offer(id, all, values) {
  const options = [...new Set(values)].filter(Boolean);
  $(id).append(new Option(all, ""), ...options.map((value) => new Option(["source", "party"].includes(id) ? value : spoken(value), value)));
  $(id).hidden = options.length < 2;
}

function startList() {
  isListStarted = true;
  offer("status", "Any confidence", lines.flatMap((line) => [line.sheet === "placeholders" && line.sheet, line.status]));
  offer("kind", "Any kind", lines.flatMap((line) => line.kinds));
  offer("party", "Any party", lines.map((line) => line.party));
  offer("source", "Any source", lines.map((line) => line.source));
  offer("decision", "Any review", ["undecided", "accepted", "rejected", "look_again", "clash", ...lines.map((line) => line.change)]);
  $("filters").oninput = ({ target }) => {
    // A new search starts at its first match.
    if (target === $("search") && target.value.trim()) chosen = null;
    filter();
  };
  $("list").onscroll = ({ target }) => {
    if (target.scrollTop + 2 * target.clientHeight > target.scrollHeight) showRows(rowsShown + BATCH);
  };
}
