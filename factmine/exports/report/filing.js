// The log in files: the one that is saved, those that are loaded, and the one given to --previous.
const SAVED = ["id", "sheet", "topic", "label", "text", "value", "source", "section", "context", "title", "attributes", "source_digest", "pictures", "previous_text"];
const LOOK_AGAIN = /^look again \(was (.*)\)$/s;
const FIRST_RELEASE_KEY = /^[0-9a-f]{16}$/;

const fileName = (source) => source.split("/").at(-1);
const strays = () => [...entriesByFact.keys()].filter((id) => isStray(id) && standingOn(id).length);

// The mark is saved apart, since no reviewer wrote it.
function savedAnswers(id) {
  const { [MARK]: mark, ...answers } = answersOn(id);
  const { isStale, isClash, isDisputed } = current(id);
  const verdicts = distinct(standingOn(id, "decide").filter((entry) => isStale || holds(entry, id)).map((entry) => answer(entry.value))).join(", ");
  if (isClash) answers.Decision = `clash (${isDisputed ? "corrections" : verdicts})`;
  else if (isStale) answers.Decision = `look again (was ${verdicts || "corrected"})`;
  return { answers, mark: mark && answer(mark) };
}

// The rows say what stands, for --previous. The log says who said it and when, for merging.
function decisions() {
  const rows = lines.map(({ id }, at) => (written.has(id) ? unamended(id) : lines[at]))
    .map((line) => ({ ...Object.fromEntries(SAVED.map((name) => [name, line[name]])), ...savedAnswers(line.id) }));
  const [entries, shown] = [[], new Set(lines.map((line) => line.id))];
  for (const [id, onFact] of entriesByFact) {
    const place = written.has(id) ? placeOf(id) : isStray(id) ? { fact: `gone-${onFact[0].id}` } : { fact: id };
    entries.push(...onFact.filter((entry) => entry.kind !== "answer").map((entry) => ({ ...entry, ...place })));
    // What was said of an addition stays when the addition is withdrawn.
    if (isStray(id) ? standingOn(id).length : !shown.has(id) && standingOn(id, "comment").length) {
      const { sheet = "facts", topic, label, text, source, section } = onFact.at(-1);
      rows.push({ id: place.fact, sheet, topic, label, text, source, section, ...savedAnswers(id) });
    }
  }
  const columns = [...new Set([...data.kept.columns, "Decision", "Comment"])];
  return JSON.stringify({ format_version: 1, ...data.kept, columns, rows: [...rows, ...data.kept.rows], amendments: amendments(), log: entries }, null, 1);
}

function saveDecisions() {
  catchUp();
  const href = URL.createObjectURL(new Blob([decisions()], { type: "application/json" }));
  element("a", { href, download: "decisions.json" }).click();
  keep({ filed: unsaved().map(versionOf) });
}

// A workbook and a file of the first release have answers and no log. An answer's entry has the same
// id whenever it is read, so that one which was withdrawn does not come back.
function entriesOfAnswers(row, logged, about) {
  return Object.entries({ ...row.answers, ...(row.mark && { [MARK]: row.mark }) }).flatMap(([column, given]) => {
    const kind = Object.keys(COLUMNS).find((name) => COLUMNS[name] === column) ?? "answer";
    if (logged.has(`${kind} ${row.id}`)) return [];
    const earlier = kind === "decide" && LOOK_AGAIN.exec(answer(given))?.[1];
    // A workbook's word for a clash has no sides to show, so it only asks for a new look.
    const isClash = kind === "decide" && answer(given).startsWith("clash (");
    const value = kind === "answer" ? [column, given] : kind === "decide" ? earlier || answer(given).trim().toLowerCase() : given;
    const id = JSON.stringify([row.source, row.id, kind, value]);
    return [{ id, who: "", when: "", kind, value, text: row.text, ...about, ...((earlier || isClash) && { wording: OTHER_WORDING }), replaces: [] }];
  });
}

const loggedIn = (entries) => new Set(entries.map((entry) => `${entry.kind} ${entry.fact}`));

// --previous has matched the rows to the lines, and has judged whether their wording changed.
function takePrevious() {
  const earlier = data.kept.log ?? [];
  const logged = loggedIn(earlier);
  const carried = earlier.filter((entry) => written.has(entry.fact)).map((entry) => {
    const line = written.get(entry.fact);
    const isRecut = entry.kind === "decide" && /^(\[\d+\]|look again)/.test(answer(line.answers.Decision ?? ""));
    const isSame = line.change !== "changed" && entry.wording === entry.at && !isRecut;
    return { ...entry, ...placeOf(line.id), wording: isSame ? line.wording : isRecut ? OTHER_WORDING : entry.wording };
  });
  const answered = [...written.values()].filter((line) => Object.values(COLUMNS).some((column) => column in line.answers)).flatMap((line) => {
    const about = { ...placeOf(line.id), text: line.previous_text ?? line.text, wording: line.change === "changed" ? OTHER_WORDING : line.wording };
    return entriesOfAnswers(line, logged, about).filter((entry) => entry.kind !== "answer");
  });
  for (const entry of [...carried, ...answered]) factOfEntry.set(entry.id, entry.fact);
  const others = earlier.filter((entry) => !written.has(entry.fact) && isOfThisReport(entry));
  const entries = [...carried, ...answered, ...others].map((entry) => ({ ...entry, project: data.project }));
  for (const entry of entries) {
    inFiles.add(versionOf(entry));
    handedDown.add(entry.id);
  }
  merge(entries);
}

// The entries of saved decisions: `certain` are surely of this report's files, `doubted` are of files of
// the same name, and `foreign` counts the rest.
function entriesOfFile({ rows, log: entries = [] }) {
  const isSound = (entry) => ["id", "kind", "who", "when", "fact", "source", "text"].every((name) => typeof entry[name] === "string") && Array.isArray(entry.replaces) && entry.value != null;
  if (!entries.every(isSound)) throw new TypeError("not a log of decisions");
  const byName = Map.groupBy(digests.keys(), fileName);
  const theirDigests = new Map(rows.filter((row) => row.source_digest).map((row) => [row.source, row.source_digest]));
  const found = { certain: [], doubted: [], foreign: 0 };
  const sort = (origin, project, entriesIn) => {
    const source = digests.has(origin.source) ? origin.source : sole(byName.get(fileName(origin.source)) ?? []);
    // An addition keeps no digest, but the other rows of its file do.
    const digest = origin.source_digest ?? theirDigests.get(origin.source);
    const isSameFile = digest && digest === digests.get(source);
    const isOwn = source === origin.source && (!project || project === data.project || isSameFile);
    const taken = entriesIn(source ?? origin.source).map((entry) => ({ ...entry, project: data.project }));
    if (source === undefined) found.foreign += taken.length;
    else found[isOwn ? "certain" : "doubted"].push(...taken);
  };
  for (const entry of entries) sort(entry, entry.project, (source) => [{ ...entry, source }]);
  const logged = loggedIn(entries);
  for (const row of rows.filter((saved) => saved.sheet !== "table" && Object.keys(saved.answers).length)) {
    sort(row, entries[0]?.project, (source) => entriesOfRow({ ...row, source }, logged));
  }
  return found;
}

function entriesOfRow(row, logged) {
  const same = underAnyTopic(row, (variant) => withText(variant, row.text));
  const line = same.find((other) => other.id === row.id) ?? sole(same) ?? sole(same.filter((other) => other.label === row.label));
  const about = line ? { ...placeOf(line.id), wording: line.wording } : { fact: row.id, source: row.source, sheet: row.sheet, topic: row.topic, label: row.label, wording: OTHER_WORDING };
  return entriesOfAnswers(row, logged, about);
}

function take(entries, { isInFile }) {
  keep({ entries: entries.filter(isNews), filed: isInFile ? entries.map(versionOf).filter((version) => !inFiles.has(version)) : [] });
  refiltering(() => merge(entries));
}

// The first release kept a report's decisions under a digest of its ids, with no word of the project.
// So the first project with that digest takes them, and any other is only offered them.
function takeFirstRelease() {
  return storedKeys().filter((key) => FIRST_RELEASE_KEY.test(key)).flatMap((key) => {
    let found;
    try {
      found = entriesOfFile(stored(key));
    } catch {
      return []; // Local pages of other programs may share this storage.
    }
    const claim = `factmine taken ${key}`;
    if (key !== data.key || !found.certain.length || (stored(claim) ?? data.project) !== data.project) return found.certain.filter(isNews);
    put(claim, JSON.stringify(data.project));
    take(found.certain, { isInFile: false });
    return found.doubted.filter(isNews);
  });
}
