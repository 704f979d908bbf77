// What looks like a requirement and gave no fact. One key adds it, as a selection of it would.
const UNLISTED_AT_ONCE = 300;
let unlistedShown = UNLISTED_AT_ONCE;

const selectionOf = ({ quote, start, page }) => ({ quote, place: { before: "", after: "", start, page } });
const isAdded = (own) => lines.some((line) => line.id === idOfAddition(own.source, selectionOf(own)));

function addUnlisted(own) {
  if (isAdded(own)) return;
  const selection = selectionOf(own);
  const line = { id: idOfAddition(own.source, selection), source: own.source, text: oneLine(own.quote) };
  record({ kind: "add", line, value: { label: own.label, ...selection } });
}

function unlistedRow(own, added) {
  const add = element("button", { type: "button", tabIndex: -1, disabled: added, onclick: () => addUnlisted(own) }, added ? "Added" : "Add");
  const open = element("button", { type: "button", tabIndex: -1, onclick: () => browse(own.source, own.page) }, "Open");
  const about = element("p", { className: "meta" }, `${own.where}: ${own.why}`);
  const words = element("p", {}, own.label && element("strong", {}, `${own.label} `), oneLine(own.quote));
  return element("li", { tabIndex: 0, onkeydown: (event) => onUnlistedKey(event, own) }, element("div", {}, words, about), add, openable.includes(own.source) && open);
}

function onUnlistedKey(event, own) {
  const row = event.currentTarget;
  const action = {
    a: () => addUnlisted(own),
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
  const rows = data.unlisted.slice(0, unlistedShown).map((own) => unlistedRow(own, ids.has(idOfAddition(own.source, selectionOf(own)))));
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
