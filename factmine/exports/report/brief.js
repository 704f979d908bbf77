// The brief of a comparison. Each entry unfolds into its changes.
const ENTRIES_AT_ONCE = 200;

function entryOf([summary, indexes]) {
  const changes = element("div", {});
  const button = (line) => element("button", { type: "button", onfocus: () => choose(line), onclick: () => choose(line) }, badge(line.kinds[0]), " ", ...heading(line), ...wording(line));
  const first = () => choose(lines[indexes[0]]);
  const title = element("summary", { onfocus: first, onclick: first }, summary);
  const unfold = () => changes.childElementCount || changes.append(...indexes.map((index) => button(lines[index])));
  return element("li", {}, element("details", { ontoggle: unfold }, title, changes));
}

function stepInBrief(by) {
  const stops = [...$("brief").querySelectorAll("summary, details[open] button")];
  stops[Math.max(stops.indexOf(document.activeElement) + by, 0)]?.focus();
}

function startBrief() {
  document.querySelector('nav [data-view="brief"]').hidden = !data.brief;
  if (!data.brief) return;
  const list = element("ol", {});
  const more = element("button", { type: "button" }, "Show more");
  more.onclick = () => {
    list.append(...data.brief.entries.slice(list.childElementCount, list.childElementCount + ENTRIES_AT_ONCE).map(entryOf));
    more.hidden = list.childElementCount === data.brief.entries.length;
  };
  more.click();
  $("brief").append(element("p", { className: "meta" }, data.brief.counts), list, more);
}
