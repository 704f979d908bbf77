// The review as a log that only grows, so that logs merge in any order. An entry `replaces` its own
// reviewer's earlier ones for good. It `overrules` those of others only for as long as it stands.
const COLUMNS = { decide: "Decision", comment: "Comment", pick: "Chosen evidence" };
const [MARK, CHANGED_MARK] = ["Earlier answer", "Changed, look again."];
const AMENDING = ["correct", "add"];
const log = new Map();
const factOfEntry = new Map();
const handedDown = new Set();
const listeners = [];
const steps = [];
let entriesByFact = new Map();
let [past, overruled] = [new Set(), new Set()];
let reviewer = "";
let author = "";

const newId = () => [...crypto.getRandomValues(new Uint32Array(2))].map((part) => part.toString(36)).join("-");
const distinct = (values) => [...new Map(values.map((value) => [JSON.stringify(value), value])).values()];
const entriesOn = (id) => entriesByFact.get(id) ?? [];
const isStanding = (entry) => !past.has(entry.id) && !overruled.has(entry.id) && entry.kind !== "undo" && entry.value !== "";
const standingOn = (id, kind) => entriesOn(id).filter((entry) => isStanding(entry) && (!kind || entry.kind === kind));
const isOnThisWording = (entry, id) => !written.has(id) || entry.wording === written.get(id).wording;
const isStray = (id) => id.startsWith("stray ");
const lettersOf = (text) => text.replace(/[^\p{L}\p{N}]/gu, "");

// An entry with no name is known by its browser. A verdict that came with the report may be anyone's.
function isMine(entry) {
  if (entry.who) return entry.who === reviewer;
  return entry.author === author || (entry.kind !== "comment" && !reviewer && (!entry.author || handedDown.has(entry.id)));
}

// Two selections that differ by a closing full stop say the same.
const gistOf = ({ kind, value }) => (AMENDING.includes(kind) && value !== ""
  ? JSON.stringify([value.label, value.modality ?? "", value.quote?.replace(/\s+/g, " ").replace(/[.;]$/, "")])
  : JSON.stringify(value));

// The corrections or additions that stand on a line, in a group for each side.
function sidesOn(id) {
  const entries = standingOn(id).filter((entry) => AMENDING.includes(entry.kind) && isOnThisWording(entry, id));
  return [...Map.groupBy(entries, gistOf).values()];
}

const amendmentOn = (id) => sidesOn(id).map(([entry]) => gistOf(entry)).sort().join();

// A verdict is on what its reviewer saw, and a correction changes that too.
function holds(entry, id) {
  if (!isOnThisWording(entry, id)) return false;
  if (entry.kind !== "decide" || isStray(id)) return true;
  return entry.amended === undefined ? sidesOn(id).flat().every((other) => other.when <= entry.when) : entry.amended === amendmentOn(id);
}

// Each change is { kind, line, value }, and all of one call are one step to undo.
// The kind is "decide", "comment", "pick", "correct", "add" or "clear". The value is any JSON; "" withdraws.
// The line of an addition is a new one, with an id, a source and a text of its own.
function record(...changes) {
  const entries = changes.map(({ kind, line, value }) => {
    const open = entriesOn(line.id).filter((entry) => entry.kind === kind && !past.has(entry.id));
    const settles = value !== "" && (AMENDING.includes(kind) || (kind === "decide" && current(line.id).isSplit));
    const others = settles ? open.filter((entry) => !isMine(entry) && entry.value !== "" && gistOf(entry) !== gistOf({ kind, value })) : [];
    const original = written.get(line.id);
    const about = original ? { ...placeOf(line.id), text: original.text, wording: original.wording } : { fact: line.id, source: line.source, text: line.text };
    return {
      ...signed(), kind, value, ...about, added: line.id.startsWith(ADDED) || undefined, amended: kind === "decide" ? amendmentOn(line.id) : undefined,
      replaces: open.filter(isMine).map((entry) => entry.id), overrules: others.map((entry) => entry.id),
    };
  });
  if (!entries.length) return;
  steps.push({ key: newId(), entries });
  enter(steps.at(-1));
}

function signed() {
  return { id: newId(), who: reviewer, author, when: new Date().toISOString(), project: data.project };
}

function enter({ key, entries }) {
  keep({ entries }, key);
  merge(entries);
}

// Revises a step, for a comment that is still being typed or a name that is given late.
function revise(step, changes) {
  step.entries = step.entries.map((entry) => ({ ...entry, ...changes, edit: (entry.edit ?? 0) + 1 }));
  enter(step);
}

function undo() {
  const entries = steps.pop()?.entries.map((entry) => ({ ...entry, ...signed(), kind: "undo", value: entry.id, replaces: [], overrules: [] }));
  if (entries) enter({ key: newId(), entries });
}

const isNews = (entry) => !log.has(entry.id) || (entry.edit ?? 0) > (log.get(entry.id).edit ?? 0);

function merge(entries) {
  const touched = new Set();
  const twins = twinsAmong([...log.values(), ...entries]);
  for (const entry of entries) {
    if (!isNews(entry)) continue;
    log.set(entry.id, entry);
    if (!factOfEntry.has(entry.id)) {
      factOfEntry.set(entry.id, entry.added ? twins.get(entry.fact) ?? entry.fact : lineOf(entry)?.id ?? `stray ${fileOf(entry)} ${entry.at ?? entry.text}`);
    }
    touched.add(factOfEntry.get(entry.id));
  }
  const before = new Set([...past, ...overruled]);
  past = pastEntries();
  overruled = new Set([...log.values()].filter((entry) => !past.has(entry.id)).flatMap((entry) => entry.overrules ?? []));
  for (const id of log.keys()) if (before.has(id) !== (past.has(id) || overruled.has(id))) touched.add(factOfEntry.get(id));
  const inOrder = [...log.values()].sort((a, b) => (a.when + a.id < b.when + b.id ? -1 : 1));
  entriesByFact = Map.groupBy(inOrder, (entry) => factOfEntry.get(entry.id));
  const changed = lines.filter((line) => touched.has(line.id));
  for (const line of changed) line.answers = answersOn(line.id);
  for (const listener of listeners) listener(changed);
}

// An addition's id comes from its words and their place, so two reviewers give it the same.
const ADDED = "added-";
function idOfAddition(source, { quote, place }) {
  let hash = 0n;
  for (const letter of `${source} ${lettersOf(place.before)} ${lettersOf(quote)}`) {
    hash = BigInt.asUintN(48, hash * 1000003n + BigInt(letter.codePointAt(0)));
  }
  return ADDED + hash.toString(16).padStart(12, "0");
}

// An earlier release gave each addition a random id.
function twinsAmong(entries) {
  const isFirst = (entry) => entry.kind === "add" && entry.value.place && !entry.replaces.length && !entry.author && !written.has(entry.fact);
  return new Map(entries.filter(isFirst).map((entry) => [entry.fact, idOfAddition(entry.source, entry.value)]));
}

// The entries that were undone, and all that an entry which was not undone has built on.
function pastEntries() {
  const entries = [...log.values()];
  const undone = new Set(entries.filter((entry) => entry.kind === "undo").map((entry) => entry.value));
  const replaced = new Set(entries.filter((entry) => !undone.has(entry.id)).flatMap((entry) => entry.replaces));
  for (const id of replaced) for (const earlier of log.get(id)?.replaces ?? []) replaced.add(earlier);
  return new Set([...undone, ...replaced]);
}

// What stands on a line: `decide` and `comment` by value, whether a decision was made on other wording
// (`isStale`), and whether reviewers disagree (`isClash`), if only on the verdict (`isSplit`).
function current(id) {
  const verdicts = distinct(standingOn(id, "decide").filter((entry) => holds(entry, id)).map((entry) => entry.value));
  const isDisputed = sidesOn(id).length > 1;
  const comments = standingOn(id, "comment");
  const isShared = new Set(comments.map((entry) => entry.who)).size > 1;
  return {
    decide: isDisputed ? undefined : sole(verdicts),
    comment: together(comments.map(({ who, value }) => (isShared && who ? `${who}: ${answer(value)}` : value))),
    pick: standingOn(id, "pick").at(-1)?.value,
    isStale: !isDisputed && !verdicts.length && ["decide", "correct"].some((kind) => standingOn(id, kind).some((entry) => !holds(entry, id))),
    isClash: isDisputed || verdicts.length > 1,
    isSplit: verdicts.length > 1,
    isDisputed,
  };
}

function together(values) {
  const unique = distinct(values);
  return unique.length > 1 ? unique.map(answer).join("\n") : unique[0];
}

// An entry of the kind "answer" holds another column of a loaded file.
function answersOn(id) {
  const answers = { ...written.get(id)?.answers };
  for (const { value: [column, value] } of standingOn(id, "answer")) {
    answers[column] = together(column in answers ? [answers[column], value] : [value]);
  }
  const state = current(id);
  for (const [kind, column] of Object.entries(COLUMNS)) {
    if (state[kind] === undefined) delete answers[column];
    else answers[column] = state[kind];
  }
  if (standingOn(id, "comment").some((entry) => !holds(entry, id))) answers[MARK] ??= CHANGED_MARK;
  if (standingOn(id, "clear").some((entry) => holds(entry, id) && entry.value === answers[MARK])) delete answers[MARK];
  return answers;
}

// The listener gets the lines that changed: here, in another tab, by undo or by a loaded file.
function onChange(listener) {
  listeners.push(listener);
}
