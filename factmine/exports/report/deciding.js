// The controls by which a reviewer decides, and what the page says of the state of the review.
const KINDS_TOLD = { comment: "commented", pick: "chose evidence", correct: "corrected it", add: "added it", clear: "cleared the mark" };
const EFFECTS = {
  compare: "Accept: it is a real change. Reject: it is none, and the export leaves it out. To object to a change, accept it and comment.",
  check: "Reject takes the claim's citation away in the export, and leaves a placeholder. A comment is kept.",
  assess: "Your verdict takes the place of factmine's in the export.",
  table: "Reject empties the cell in the export. A comment is kept.",
  ask: "Reject leaves it out of the export, where the answer is worked out again. A comment is kept.",
};
const picked = new Set();
let typing = null;

function toldEntry(entry, id) {
  const { kind, value } = entry;
  const deed = value === "" ? "withdrew" : kind === "decide" ? answer(value) : KINDS_TOLD[kind];
  const what = value === "" ? "" : ["comment", "pick"].includes(kind) ? answer(value) : AMENDING.includes(kind) ? [value.label, value.modality, value.quote].filter(Boolean).join(" · ") : "";
  const when = entry.when && new Date(entry.when).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
  const other = isOnThisWording(entry, id) ? ", before the wording was corrected" : entry.text === written.get(id)?.text ? ", with other context" : `, on “${entry.text}”`;
  const isSide = AMENDING.includes(kind) && isStanding(entry) && !isStray(id) && current(id).isDisputed;
  return element(
    "p", {}, element("strong", {}, entry.who || "Someone"), ` ${deed}`, when && `, ${when}`, what && `: ${what}`,
    isStray(id) ? `, on “${entry.text}”` : !holds(entry, id) && other,
    isSide && element("button", { type: "button", onclick: () => record({ kind, line: chosen, value }) }, "Choose this"),
  );
}

function historyOf(id) {
  const { isStale, isClash, isDisputed } = current(id);
  const entries = entriesOn(id).filter((entry) => !["undo", "answer"].includes(entry.kind));
  const earlier = entries.filter((entry) => !isStanding(entry));
  const mark = chosen.answers[MARK];
  return [
    isClash && element("p", { className: "bad" }, `These clash. ${isDisputed ? "Choose one" : "Decide again"} to settle it.`),
    isStale && element("p", { className: "fair" }, "The wording has changed since this was decided. Look again."),
    mark && element("p", { className: "fair" }, answer(mark), element("button", { type: "button", id: "clear", onclick: () => record({ kind: "clear", line: chosen, value: mark }) }, "Clear the mark")),
    ...entries.filter(isStanding).map((entry) => toldEntry(entry, id)),
    earlier.length && element("details", {}, element("summary", {}, `${earlier.length} replaced, overruled or undone`), ...earlier.map((entry) => toldEntry(entry, id))),
  ].filter(Boolean);
}

// Deciding many at once leaves alone whatever has a decision, a clash or wording to look at again.
// The table shows every cell, whatever the list's filters are.
function undecidedIn(scope) {
  const isInScope = (line) => line.sheet === chosen.sheet && (scope === "shown" || (line.source === chosen.source && line.section === chosen.section));
  const shown = $("table").hidden ? matching : lines.filter(cellButton);
  return chosen ? shown.filter((line) => isInScope(line) && !standingOn(line.id, "decide").length && !current(line.id).isClash) : [];
}

function showDecision() {
  $("review").hidden = $("history").hidden = $("many").hidden = !chosen;
  for (const [name, word, verdict] of [["accept", "Accept", "accepted"], ["reject", "Reject", "rejected"]]) {
    $(name).ariaPressed = !picked.size && chosen?.answers.Decision === verdict;
    $(name).textContent = picked.size ? `${word} ${picked.size} selected` : word;
  }
  $("effect").textContent = $("reject").title = chosen?.sheet === "placeholders" ? "A placeholder stays in the export, with what you say of it."
    : EFFECTS[data.job] ?? "Reject leaves it out of the export. A comment is kept.";
  showVerdictButtons();
  const comment = answer(together(standingOn(chosen?.id, "comment").filter(isMine).map((entry) => entry.value)) ?? "");
  if ($("comment").value !== comment) $("comment").value = comment;
  $("history").replaceChildren(...(chosen ? historyOf(chosen.id) : []));
  const [section, shown] = $("scope").options;
  section.text = `${undecidedIn("section").length.toLocaleString("en")} undecided in this section`;
  shown.text = `${undecidedIn("shown").length.toLocaleString("en")} undecided in the ${$("table").hidden ? "list" : "table"}`;
}

function showProgress() {
  const states = lines.filter((line) => entriesByFact.has(line.id) || line.answers[MARK]).map(flagsOn);
  const [stale, clashes] = ["look_again", "clash"].map((name) => states.filter((flags) => flags.includes(name)).length);
  $("progress").textContent = [
    `${lines.filter((line) => line.answers.Decision).length} of ${lines.length} decided`,
    stale && `${stale} to look at again`,
    clashes && `${clashes} ${clashes === 1 ? "clash" : "clashes"}`,
  ].filter(Boolean).join(", ");
  const waiting = unsaved().length;
  $("unsaved").textContent = waiting ? counted(waiting, "unsaved change") : "";
  $("refusal").hidden = !isRefused();
  $("undo").disabled = !steps.length;
  const gone = strays();
  $("strays").hidden = !gone.length;
  $("strays").replaceChildren(
    element("summary", {}, `Kept, and saved with the rest: what was said of ${counted(gone.length, "fact")} that this report does not have`),
    ...gone.flatMap((id) => standingOn(id).filter((entry) => entry.kind !== "answer").map((entry) => toldEntry(entry, id))),
  );
}

function tell(message, offered = [], isInFile = false) {
  const button = (text, action) => element("button", { type: "button", onclick: () => { tell(""); action?.(); } }, text);
  $("message").hidden = !message;
  $("message").replaceChildren(message, ...(offered.length ? [button("Take them", () => take(offered, { isInFile }))] : []), button("Close"));
}

function decideAll(some, value) {
  record(...some.map((line) => ({ kind: "decide", line, value })));
}

function decide(decision) {
  const selection = [...picked];
  pick([]);
  if (selection.length) return decideAll(selection, decision);
  const isSaid = standingOn(chosen.id, "decide").some((entry) => isMine(entry) && holds(entry, chosen.id) && entry.value === decision);
  decideAll([chosen], isSaid && !current(chosen.id).isSplit ? "" : decision);
}

function pick(selection) {
  const before = [...picked];
  picked.clear();
  for (const line of selection) picked.add(line);
  new Set([...before, ...selection]).forEach(redraw);
  showDecision();
}

const toggled = (line) => (picked.has(line) ? [...picked].filter((other) => other !== line) : [...picked, line]);

// It runs before the row's own handler, so `chosen` is still where a range starts.
function pickByClick(event) {
  const row = event.target.closest("li[id^=line-]");
  const line = row && lines.find((other) => `line-${other.index}` === row.id);
  if (!line) return;
  const [from, to] = [Math.max(matching.indexOf(chosen), 0), matching.indexOf(line)].sort((a, b) => a - b);
  if (event.shiftKey) pick([...picked, ...matching.slice(from, to + 1)]);
  else if (event.ctrlKey || event.metaKey) pick(picked.size || !chosen ? toggled(line) : [chosen, line]);
  else if (picked.size) pick([]);
}

function onDecidingKey(event) {
  if (event.target.matches("input, textarea, select") || event.altKey) return;
  const key = (event.ctrlKey || event.metaKey ? "Control+" : "") + event.key;
  if (key === "u" || key === "Control+z") undo();
  else if (key === "x" && chosen) pick(toggled(chosen));
  else if (key === "Escape") pick([]);
}

// All that is typed in one visit to the box is one entry.
function typeComment() {
  const value = $("comment").value;
  if (typing && typing === steps.at(-1) && typing.entries[0].fact === chosen.id && !past.has(typing.entries[0].id)) return revise(typing, { value });
  record({ kind: "comment", line: chosen, value });
  typing = steps.at(-1);
}

function sign() {
  reviewer = $("reviewer").value.trim();
  put(REVIEWER, JSON.stringify(reviewer));
  for (const step of steps.filter((other) => reviewer && !other.entries[0].who)) revise(step, { who: reviewer });
  showDecision();
}

async function load(file) {
  let found;
  try {
    found = entriesOfFile(JSON.parse(await file.text()));
  } catch {
    return tell(`${file.name} holds no decisions. Choose a file that “Save decisions” wrote.`);
  }
  const { certain, foreign } = found;
  const doubted = found.doubted.filter(isNews);
  const added = certain.filter(isNews).length;
  take(certain, { isInFile: true });
  tell([
    `${file.name}: ${counted(added, "new change")}.`,
    foreign && `Left out, as this report lacks their files: ${foreign}.`,
    doubted.length && `Held back, as they are of another project or folder: ${doubted.length}.`,
  ].filter(Boolean).join(" "), doubted, true);
}

function startDeciding() {
  takePrevious();
  startKeeping();
  const offered = takeFirstRelease();
  if (offered.length) tell(`This browser has ${counted(offered.length, "answer")} from an older report of a file of the same name, which may be another project's.`, offered);
  showProgress();
  onChange(showProgress);
  onChange(showDecision);
  $("reviewer").value = reviewer;
  $("reviewer").onchange = sign;
  // The second click of a double click would take the decision back.
  $("accept").onclick = ({ detail }) => detail < 2 && decide("accepted");
  $("reject").onclick = ({ detail }) => detail < 2 && decide("rejected");
  $("accept-all").onclick = () => decideAll(undecidedIn($("scope").value), "accepted");
  $("reject-all").onclick = () => decideAll(undecidedIn($("scope").value), "rejected");
  $("undo").onclick = undo;
  $("comment").oninput = typeComment;
  $("comment").onblur = () => { typing = null; };
  $("list").addEventListener("click", pickByClick, true);
  // A selection must not outlast the list in which it was made.
  document.addEventListener("input", (event) => event.target.closest("#filters") && pick([]));
  document.addEventListener("click", (event) => event.target.closest("nav, #totals") && pick([]));
  document.addEventListener("keydown", onDecidingKey);
  $("load").onclick = () => $("file").click();
  $("file").onchange = async () => {
    for (const file of [...$("file").files]) await load(file);
    $("file").value = ""; // Otherwise choosing the same path again would fire no event.
  };
  $("save").onclick = () => {
    typing = null;
    saveDecisions();
    showProgress();
  };
}
