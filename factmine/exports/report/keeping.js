// The log in the browser's storage. Each step has a key of its own, so no tab writes over another.
const PREFIX = `factmine ${data.project} `;
const REVIEWER = "factmine reviewer";
const AUTHOR = "factmine browser";
const refused = new Map();
const inFiles = new Set();
let hasStorage = true;

const versionOf = (entry) => `${entry.id} ${entry.edit ?? 0}`;
const unsaved = () => [...log.values()].filter((entry) => !inFiles.has(versionOf(entry)));
const isRefused = () => !hasStorage || refused.size > 0;

// A browser may deny storage to a local file, and any may be full.
function put(key, text) {
  try {
    localStorage.setItem(key, text);
    return true;
  } catch {
    return false;
  }
}

function stored(key) {
  try {
    return JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

function storedKeys() {
  try {
    return Object.keys(localStorage);
  } catch {
    return [];
  }
}

// `filed` has the versions of the entries that a saved file holds.
function keep({ entries = [], filed = [] }, key = newId()) {
  for (const version of filed) inFiles.add(version);
  if (entries.length || filed.length) refused.set(key, JSON.stringify({ entries, filed }));
  for (const [waiting, text] of refused) if (put(PREFIX + waiting, text)) refused.delete(waiting);
}

// Other reports of the project keep their decisions here too.
const isOfThisReport = (entry) => digests.has(entry.source) && (!entry.topic || topics.has(entry.topic));

function catchUp(keys = storedKeys()) {
  const records = keys.filter((key) => key?.startsWith(PREFIX)).map(stored).filter(Boolean);
  for (const version of records.flatMap((step) => step.filed)) inFiles.add(version);
  merge(records.flatMap((step) => step.entries).filter(isOfThisReport));
}

function startKeeping() {
  // Chromium gives a local page a storage that keeps nothing, if the page asks before the browser
  // has noted that it is open. To register a blob's address is to wait for that.
  URL.revokeObjectURL(URL.createObjectURL(new Blob()));
  hasStorage = put("factmine", "1");
  reviewer = stored(REVIEWER) ?? "";
  author = stored(AUTHOR) ?? newId();
  put(AUTHOR, JSON.stringify(author));
  catchUp();
  addEventListener("storage", (event) => refiltering(() => catchUp([event.key])));
  addEventListener("focus", () => refiltering(catchUp));
  addEventListener("beforeunload", (event) => {
    if (isRefused() && unsaved().length) event.preventDefault();
  });
}
