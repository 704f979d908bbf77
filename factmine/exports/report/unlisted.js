// What looks like a requirement and gave no fact. One key adds it, as a selection of it would.
const UNLISTED_AT_ONCE = 300;
let unlistedShown = UNLISTED_AT_ONCE;

const selectionOf = ({ quote, start, page }) => ({ quote, place: { before: "", after: "", start, page } });
const isAdded = (candidate) => lines.some((line) => line.id === idOfAddition(candidate.source, selectionOf(candidate)));

function addUnlisted(candidate) {
  if (isAdded(candidate)) return;
  const selection = selectionOf(candidate);
  const line = { id: idOfAddition(candidate.source, selection), source: candidate.source, text: oneLine(candidate.quote) };
  record({ kind: "add", line, value: { label: candidate.label, ...selection } });
}

function unlistedRow(candidate, added) {
  const add = element("button", { type: "button", tabIndex: -1, disabled: added, onclick: () => addUnlisted(candidate) }, added ? "Added" : "Add");
  const open = element("button", { type: "button", tabIndex: -1, onclick: () => browse(candidate.source, candidate.page) }, "Open");
  const about = element("p", { className: "meta" }, `${candidate.where}: ${candidate.why}`);
  const words = element("p", {}, candidate.label && element("strong", {}, `${candidate.label} `), oneLine(candidate.quote));
  return element("li", { tabIndex: 0, onkeydown: (event) => onUnlistedKey(event, candidate) }, element("div", {}, words, about), add, openable.includes(candidate.source) && open);
}

function onUnlistedKey(event, candidate) {
  const row = event.currentTarget;
  const action = {
    a: () => addUnlisted(candidate),
    ArrowDown: () => row.nextElementSibling?.focus(), j: () => row.nextElementSibling?.focus(),
    ArrowUp: () => row.previousElementSibling?.focus(), k: () => row.previousElementSibling?.focus(),
  }[event.key];
  // The keys that decide would act on a line that is not in view.
  if (event.key !== "u") event.stopPropagation();
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
}

function showUnlisted() {
  const list = $("unlisted");
  const focused = [...list.children].indexOf(document.activeElement);
  const ids = new Set(lines.map((line) => line.id));
  const rows = data.unlisted.slice(0, unlistedShown).map((candidate) => unlistedRow(candidate, ids.has(idOfAddition(candidate.source, selectionOf(candidate)))));
  const more = () => { unlistedShown += UNLISTED_AT_ONCE; showUnlisted(); };
  const rest = data.unlisted.length - rows.length;
  list.replaceChildren(...rows, ...(rest ? [element("li", {}, element("button", { type: "button", onclick: more }, `Show more of ${rest.toLocaleString("en")}`))] : []));
  list.children[focused]?.focus();
}

function startUnlisted() {
  const button = document.querySelector('nav [data-view="unlisted"]');
  button.textContent = `Unlisted (${data.unlisted.length.toLocaleString("en")})`;
  button.hidden = !data.unlisted.length;
  onChange(() => $("unlisted").hidden || showUnlisted());
  $("misread").hidden = !data.doubts.length;
  $("misread").append(...data.doubts.map((text) => element("p", {}, text)));
}
