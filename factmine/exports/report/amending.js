// Add a requirement that was missed, or correct one, or a cell. Until `--previous` takes it through the gate,
// a line only shows what the log says: { label, modality, quote, place, of }.
const MODALITIES = ["mandatory", "recommended", "optional", "prohibited"];
const LONGEST_SELECTION = 20000;
const isOfCells = data.job === "table";
const isBySelection = isOfCells || isOfOffers;
const isAmendable = isBySelection || data.job === "requirements";
const shownAs = new Map();
let draft = null;

const oneLine = (text) => text.replace(/\s+/g, " ");
const modalityOf = (line) => line.kinds.find((kind) => MODALITIES.includes(kind)) ?? "";
const isCorrectable = (line) => isAmendable && (line?.sheet === "facts" || (isOfCells && Boolean(line?.topic))) && line.change !== "vanished";
const kindFor = (line) => (!line || line.id.startsWith(ADDED) ? "add" : "correct");

const isOfOffer = (line, source) => Boolean(line) && data.offers[line.source].includes(source);
const fileToCorrect = (line) => (isOfOffers ? [line.panes[1]?.source, ...data.offers[line.source]].find((source) => openable.includes(source)) : line.source);

// Lists the amendments for --previous. Where reviewers differ, each side goes in.
function amendments() {
  return [...entriesByFact.keys()].filter((id) => !isStray(id)).flatMap((fact) => sidesOn(fact).map((side, _, sides) => {
    const { kind, source, value: { place, ...value } } = side.at(-1);
    const who = distinct(side.map((entry) => entry.who).filter(Boolean)).join(", ");
    return { ...value, ...place, kind, fact, who, source: written.get(fact)?.source ?? source, is_disputed: sides.length > 1 };
  }));
}

// A report that was exported with --previous has its corrections written in.
function unamended(id) {
  const line = written.get(id);
  const of = line.amended && entriesOn(id).find((entry) => entry.value.of)?.value.of;
  return of ? { ...line, ...of, panes: line.panes, note: "", why: "as it was found" } : line;
}

function asAmended(line, { kind, value: { label, modality, quote, place } }, who) {
  const kinds = (line.kind?.split(", ") ?? []).filter((part) => !modality || !MODALITIES.includes(part));
  const shown = { label: label ?? line.label, kind: [modality, ...kinds].filter(Boolean).join(", ") };
  if (quote && oneLine(quote) !== line.text) {
    const where = line.source + (place.page ? `#page=${place.page}` : "");
    const pane = { path: where, quote, passage: [[place.before], [quote], [place.after]], pages: [], page: place.page, start: place.start };
    Object.assign(shown, { text: oneLine(quote), where, panes: [pane] }, isOfCells && { value: oneLine(quote), condition: "", note: "" });
  }
  const isNew = Object.keys(shown).some((name) => shown[name] !== line[name]);
  return isNew ? { ...shown, status: kind === "add" ? "added" : "corrected", why: `by ${who || "a reviewer"}; export --previous holds it to the source` } : {};
}

// Returns the line as the log has it, or nothing for a withdrawn addition. A disputed correction
// changes nothing yet, as in an export.
function lineNow(id) {
  const sides = sidesOn(id);
  const entry = sides.at(-1)?.at(-1);
  const isAddition = id.startsWith(ADDED);
  if (!entry || (sides.length > 1 && !isAddition)) return isAddition ? undefined : unamended(id);
  const original = entry.value.quote || !written.has(id) ? written.get(id) : unamended(id);
  const line = original ?? { id, sheet: "facts", topic: "", source: entry.source, label: "", text: "", section: "", attributes: {}, place: Infinity };
  return { ...line, ...asAmended(line, entry, distinct(sides.at(-1).map((other) => other.who).filter(Boolean)).join(", ")) };
}

// Returns whether any line has changed.
function showAmendments() {
  const stateOf = (id) => sidesOn(id).flat().map(versionOf).join();
  const amended = [...entriesByFact].filter(([id, entries]) => !isStray(id) && entries.some((entry) => AMENDING.includes(entry.kind)));
  const changed = amended.map(([id]) => id).filter((id) => shownAs.get(id) !== stateOf(id));
  for (const id of changed) {
    shownAs.set(id, stateOf(id));
    const [now, at] = [lineNow(id), lines.findIndex((other) => other.id === id)];
    if (!now) lines.splice(at, at < 0 ? 0 : 1);
    else if (at < 0) lines.push({ ...now, answers: answersOn(id) });
    else Object.assign(lines[at], now, { answers: answersOn(id) });
  }
  if (changed.length) numberLines();
  return changed.length > 0;
}

function showDraft() {
  const { line, selection } = draft;
  const isTooLong = selection?.quote.length > LONGEST_SELECTION;
  $("selection").textContent = isTooLong ? "That is too long. Select less."
    : isOfOffers && !selection ? "Select the words that answer the requirement."
    : isOfCells && !selection ? (line ? `Select the value for “${line.topic}”, or its label.` : "")
    : selection ? oneLine(selection.quote) : line?.text ?? "Select the words of a requirement that was missed. Those in yellow are listed.";
  $("amend").disabled = isTooLong || !(isBySelection ? selection && line : selection || line);
}

function beginDraft(line) {
  draft = { line, selection: null };
  $("amend-label").value = line?.label ?? "";
  $("amend-modality").value = line ? modalityOf(line) : "";
  $("amend").textContent = isOfOffers ? "Use as evidence" : line ? "Save correction" : "Add requirement";
  $("amending").hidden = !isAmendable || (isBySelection && !line);
  $("bounds").hidden = $("teaching").hidden = !line || isBySelection;
  $("amend-label").hidden = $("amend-modality").hidden = isBySelection;
  $("teach").checked = Boolean(line && sidesOn(line.id).at(-1)?.at(-1).value.example);
  $("withdraw").hidden = !line || !standingOn(line.id, kindFor(line)).some(isMine);
  $("opened").disabled = Boolean(line) && !isOfOffers;
  showDraft();
}

// Opens the file at page `number` if that is given, and else at the line's evidence.
function browse(source, number, line) {
  beginDraft(line);
  const pane = (line ?? chosen)?.source === source && !number ? (line ?? chosen).panes[0] : undefined;
  openFile(source, { number: number ?? pane?.page, pane });
}

// The label of the selected value serves the other documents in the next run.
function correctCell(line, selection) {
  const { text, label, kind, status, value } = written.get(line.id);
  const of = entriesOn(line.id).find((entry) => entry.value.of)?.value.of ?? { text, label, kind, status, value };
  record({ kind: "correct", line, value: { field: line.topic, item: line.item, of, ...selection } });
}

function nearestOf(line) {
  const use = (quote) => element("button", { type: "button", onclick: () => correctCell(line, selectionOf({ quote, start: 0 })) }, `Use: ${oneLine(quote)}`);
  return isCorrectable(line) && line.nearest && element("p", { className: "nearest" }, ...line.nearest.map(use));
}

function amend() {
  const { line, selection } = draft;
  if (isBySelection) {
    if (isOfOffers) chooseEvidence(line, selection.quote);
    else correctCell(line, selection);
    return $("browser").close();
  }
  const kind = kindFor(line);
  const before = (line && sidesOn(line.id).at(-1)?.at(-1).value) ?? {};
  const [label, modality] = [$("amend-label").value.trim(), $("amend-modality").value];
  const shown = line && current(line.id).isDisputed && kind === "correct" ? { of: before.of } : before;
  const value = { ...shown, label, modality: modality || undefined, ...selection };
  value.example = line && $("teach").checked && label ? value.quote ?? line.panes[0].quote : undefined;
  if (kind === "correct") {
    const { text, label: printed, kind: kinds, status } = written.get(line.id);
    value.of ??= entriesOn(line.id).find((entry) => entry.value.of)?.value.of ?? { text, label: printed, kind: kinds, status };
  }
  const about = line ?? { id: idOfAddition(opened.source, selection), source: opened.source, text: oneLine(selection.quote) };
  const isSame = line && !selection && label === line.label && modality === modalityOf(line) && value.example === before.example;
  if (!isSame || current(line.id).isDisputed) record({ kind, line: about, value });
  endDraft(about.id);
}

function endDraft(id) {
  $("browser").close();
  showView("list");
  const line = lines.find((other) => other.id === id);
  if (matching.includes(line)) choose(line);
  $("list").focus();
}

function startAmending() {
  startBrowsing();
  showAmendments();
  onChange(() => {
    if (!showAmendments()) return;
    filter();
    drawTable();
    choose(lines.includes(chosen) ? chosen : null);
    $("totals").replaceChildren(...totals());
    showProgress();
  });
  showProgress();
  $("correct").hidden = !isAmendable || (isOfOffers && !openable.length);
  $("amend-modality").append(new Option("Modality as worded", ""), ...MODALITIES.map((name) => new Option(name, name)));
  $("browse").onclick = () => browse(openable.includes(chosen?.source) ? chosen.source : openable[0]);
  $("correct").onclick = () => (isCorrectable(chosen) && fileToCorrect(chosen) ? browse(fileToCorrect(chosen), undefined, chosen) : $("browse").click());
  $("opened").addEventListener("change", () => beginDraft(isOfOffers && isOfOffer(draft.line, $("opened").value) ? draft.line : undefined));
  // A click in the form ends the selection, which must not end the draft.
  document.addEventListener("selectionchange", () => {
    const selection = $("browser").open && selected();
    if (!selection) return;
    draft.selection = selection;
    showDraft();
  });
  $("amending").onsubmit = (event) => {
    event.preventDefault();
    amend();
  };
  $("withdraw").onclick = () => {
    record({ kind: kindFor(draft.line), line: draft.line, value: "" });
    endDraft(draft.line.id);
  };
}
