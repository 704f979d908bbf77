// How a line is put into words and colours, in every view.
const TONES = {
  met: "good", partly: "fair", to_check: "open", no_evidence: "",
  verified: "good", accepted: "good", added: "good", examined: "good", supported: "fair", corrected: "fair", changed: "fair", look_again: "fair", not_stated: "fair",
  modified: "fair", moved: "", new: "", unchanged: "", vanished: "", filtered_out: "",
};
const REASONS = {
  not_stated: "All of the file was read, and it does not say.",
  not_found: "The file speaks of it, but no answer could be picked.",
  not_examined: "It may be in a part that was not read.",
  unreadable: "A part that may hold it could not be read.",
  to_be_decided: "The source leaves it open.",
  unsupported: "The source does not back what was proposed.",
  contradicted: "The source says otherwise.",
  conflict: "The sources disagree.",
};

const spoken = (name) => name.replaceAll("_", " ");
const tone = (name) => TONES[name.replace(" ", "_")] ?? "bad";
const badge = (name) => name && element("span", { className: `badge ${tone(name)}` }, spoken(name));
const reason = (line) => line.why || REASONS[line.status];
const kindOfChange = (line) => data.job === "compare" && ["added", "removed", "modified", "moved"].find((kind) => line.kinds[0] === kind);
const addedOrRemoved = (line) => data.job === "compare" && ["added", "removed"].find((kind) => line.kinds[0] === kind);

// A line's verdict or the lack of one, and whether what was said of it needs a new look.
function flagsOn(line) {
  const { isStale, isClash } = current(line.id);
  return [isClash && "clash", line.answers.Decision && answer(line.answers.Decision), (isStale || line.answers[MARK]) && "look_again"].filter(Boolean);
}

// Names each file by as much of the end of its path as no other file shares.
function shortNames(paths) {
  const tails = (path) => path.split("/").map((_, count, parts) => parts.slice(-count - 1).join("/"));
  const uses = new Map();
  for (const tail of paths.flatMap(tails)) uses.set(tail, (uses.get(tail) ?? 0) + 1);
  return new Map(paths.map((path) => [path, tails(path).find((tail) => uses.get(tail) === 1) ?? path]));
}

const shortName = shortNames(data.coverage.map((file) => file.source));
const briefly = (line) => [line.source, ...line.panes.map((pane) => pane.source)].filter(Boolean).reduce((where, source) => where.replaceAll(source, () => shortName.get(source) ?? source), line.where);

function wording(line) {
  if (addedOrRemoved(line) === "removed") return [element("del", { title: "removed" }, line.text)];
  if (!line.words) return [line.text];
  const tags = { same: "span", removed: "del", added: "ins" };
  return line.words.flatMap(([kind, words], index) => [
    index && !/^[.,;:)]/.test(words) && " ",
    element(tags[kind], kind === "same" ? {} : { title: kind }, words),
  ]);
}

function heading(line) {
  const value = line.words ? line.value?.replaceAll(" → ∅", " (removed)").replaceAll("∅ → ", "(added) ") : line.value;
  return [
    ...[line.label || line.clause, line.title].map((text) => text && element("span", { className: "label" }, text)),
    value && element("span", { className: "value" }, value),
  ];
}
