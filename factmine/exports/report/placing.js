// Which line an entry of the log is about. An id will not do: it changes with the wording, and
// passes from one file to another that has the same sentence.
const ALIKE = 0.5;
const EDGE = "edge";
const OTHER_WORDING = "other";

// The lines as factmine wrote them, by id. A workbook can hold one row id twice.
const written = new Map();
for (const line of lines) {
  while (written.has(line.id)) line.id += "-v";
  written.set(line.id, { ...line, answers: { ...line.answers } });
}

const digests = new Map(data.coverage.map((file) => [file.source, null]));
for (const line of lines) digests.set(line.source, digests.get(line.source) ?? line.source_digest);

// What was said of one field or question is never about another.
const topics = new Set(lines.map((line) => line.topic));
const fileOf = (item) => `${item.sheet} ${item.source} ${item.topic ?? ""}`;
const linesByFile = Map.groupBy(written.values(), fileOf);
const besides = new Map([...linesByFile.values()].flatMap((inFile) =>
  inFile.map((line, at) => [line.id, [inFile[at - 1]?.wording ?? EDGE, inFile[at + 1]?.wording ?? EDGE]])));

// A function that gives the lines of an entry's file which have some value.
function lookUpBy(valueOf) {
  let groups;
  return (entry, value) => {
    groups ??= Map.groupBy(written.values(), (line) => `${fileOf(line)} ${valueOf(line)}`);
    return groups.get(`${fileOf(entry)} ${value}`) ?? [];
  };
}

const [withWording, withText, withLabel, inSection] = ["wording", "text", "label", "section"].map((name) => lookUpBy((line) => line[name]));
const [following, preceding] = [0, 1].map((side) => lookUpBy((line) => besides.get(line.id)[side]));
const sole = (found) => (found.length === 1 ? found[0] : undefined);

// What an entry keeps in order to find its line in a later report.
function placeOf(id) {
  const line = written.get(id);
  const { source, sheet, topic, label, section, wording: at } = line;
  const repeated = withText(line, line.text).length > 1 || undefined;
  const siblings = inSection(line, section);
  const rank = [siblings.indexOf(line), siblings.length];
  return { fact: id, source, source_digest: digests.get(source), sheet, topic, label, section, at, beside: besides.get(id), rank, repeated };
}

function likeness(one, other) {
  const [ones, others] = [one, other].map((text) => new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu)));
  return [...ones].filter((word) => others.has(word)).length / Math.max(ones.size, others.size, 1);
}

// Earlier releases kept no topic, so only the very wording tells which it was.
const underAnyTopic = (entry, find) => (entry.topic === undefined ? [...topics].flatMap((topic) => find({ ...entry, topic })) : find(entry));

// The line with the entry's wording or, failing that, the one which that wording has become.
function lineOf(entry) {
  const same = underAnyTopic(entry, (variant) => withWording(variant, entry.at));
  if (same.length) return same.find((line) => line.id === entry.fact) ?? same[0];
  const namesake = entry.repeated ? undefined : sole(withText(entry, entry.text));
  if (namesake && namesake.section === entry.section) return namesake;
  const labelled = entry.label && sole(withLabel(entry, entry.label));
  if (labelled) return labelled;
  if (!entry.beside) return entry.text ? sole((linesByFile.get(fileOf(entry)) ?? []).filter((line) => line.text.includes(entry.text))) : undefined;
  return inPlaceOf(entry) ?? (inSection(entry, entry.section).length ? undefined : namesake);
}

// A line is in place next to one of its old neighbours, or at its old rank in a section of the same length.
function inPlaceOf(entry) {
  const siblings = inSection(entry, entry.section);
  const ranked = siblings.length === entry.rank?.[1] ? [siblings[entry.rank[0]]] : [];
  const near = [...following(entry, entry.beside[0]), ...preceding(entry, entry.beside[1]), ...ranked];
  return near
    .filter((line) => line.section === entry.section && line.label === entry.label && !entry.beside.includes(line.wording))
    .map((line) => [likeness(entry.text, line.text), line])
    .filter(([share]) => share >= ALIKE)
    .sort(([a], [b]) => b - a)[0]?.[1];
}
