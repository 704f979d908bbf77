// Each word of a search must be found, in any of its forms; words in quotes, just as they stand.
const SHORTEST_ROOT = 3;
const WORD = /[\p{L}\p{N}]+/gu;
const folded = (text) => text.normalize("NFKD").replace(/\p{M}|\u00ad/gu, "").toLowerCase().replace(/[‘’]/g, "'").replace(/[‐–—−]/g, "-").replace(/\s+/g, " ");
const stems = new Map(Object.entries(data.search.stems).flatMap(([stem, forms]) => forms.map((form) => [folded(form), stem])));
const indexed = new WeakMap();

function searchedIn(line) {
  const side = (without) => line.words?.filter(([kind]) => kind !== without).map(([, words]) => words).join(" ");
  const parts = [
    line.label, line.text, line.value, line.section, line.context, line.note, line.clause, line.title, line.party,
    ...Object.values(line.attributes), ...Object.values(line.answers).map(answer),
    line.previous_text, side("added"), side("removed"), addedOrRemoved(line),
  ];
  // A line break keeps a phrase within one part.
  const raw = parts.filter(Boolean).join("\0");
  if (indexed.get(line)?.raw !== raw) {
    const text = folded(raw).replaceAll("\0", "\n");
    indexed.set(line, { raw, text, tight: text.replace(/(?<=\d) (?=\D)/g, ""), stems: new Set(text.match(WORD)?.map((word) => stems.get(word))) });
  }
  return indexed.get(line);
}

// The report knows the stems of its own words. Any other word is tried with other endings.
function stemsOf(word) {
  if (stems.has(word)) return [stems.get(word)];
  const endings = ["", ...data.search.endings.map(folded)];
  return endings
    .filter((ending) => word.endsWith(ending) && word.length - ending.length >= SHORTEST_ROOT)
    .map((ending) => word.slice(0, word.length - ending.length))
    .flatMap((root) => [root, root.replace(/(.)\1$/, "$1"), root + root.at(-1)])
    .flatMap((root) => endings.map((ending) => stems.get(root + ending)))
    .filter(Boolean);
}

function searchFor(query) {
  const tests = [...folded(query).matchAll(/["“„]([^"“”]*)["“”]?|\S+/g)].map(([word, phrase]) => {
    if (phrase !== undefined) return ({ text }) => text.includes(phrase.trim());
    const bare = word.replace(/^[(\[']+|[,.;:!?)\]']+$/g, "") || word;
    const wanted = stemsOf(bare);
    // A figure may be printed with a space before its unit, or without.
    const hasFigure = /\d/.test(bare);
    return (parts) => parts.text.includes(bare) || (hasFigure && parts.tight.includes(bare)) || wanted.some((stem) => parts.stems.has(stem));
  });
  if (!tests.length) return () => true;
  return (line) => {
    const parts = searchedIn(line);
    return tests.every((test) => test(parts));
  };
}
