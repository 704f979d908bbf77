// Joins the views. `chosen` is the line whose evidence is shown, and which the keys decide.
const THEME = "factmine theme";
let chosen = null;

function choose(line) {
  const before = chosen;
  chosen = line;
  [before, line].forEach(redraw);
  if (line) revealRow(line);
  if (cellButton(line) && !$("table").hidden) revealCell(cellButton(line));
  showEvidence(line);
  showDecision();
  fitPanes();
}

function redraw(line) {
  if (line) $(`line-${line.index}`)?.replaceWith(rowOf(line));
  if (cellButton(line)) fillCell(cellButton(line), line);
}

function showView(view) {
  for (const button of document.querySelectorAll("nav button")) {
    button.ariaPressed = button.dataset.view === view;
    $(button.dataset.view).hidden = button.dataset.view !== view;
  }
  document.body.dataset.shown = view;
  $("filters").hidden = view !== "list";
  if (view === "list") chooseInList();
  if (view === "table") chooseInTable();
  if (view === "brief") $("brief").querySelector("summary").focus();
  if (view === "unlisted") {
    choose(null);
    showUnlisted();
    $("unlisted").firstElementChild.focus();
  }
  showDecision();
  fitPanes();
}

function totals() {
  const only = (status) => () => { $("status").value = status; showView("list"); filter(); };
  const count = (test) => lines.filter(test).length;
  const chip = (className, text, onclick) => element("button", { className: `badge ${className}`, onclick }, text);
  const [open, clashes] = [count((line) => line.sheet === "placeholders"), count((line) => line.status === "conflict")];
  const noun = { Changes: "change", Conflicts: "duplicate", "Claim check": "backed claim", Assessments: "assessment" }[data.title] ?? "fact";
  const unbacked = data.job === "check" ? `${open.toLocaleString("en")} not backed` : counted(open, "placeholder");
  const [verdictTone, verdict] = data.verdict;
  return [
    chip("", counted(count((line) => line.sheet === "facts" && line.change !== "vanished"), noun), only("")),
    open > clashes && chip("bad", unbacked, only("placeholders")),
    clashes && chip("bad", counted(clashes, "conflict"), only("conflict")),
    data.ids && chip(data.ids.complete ? "good" : "bad", data.ids.told, () => showView("coverage")),
    chip(verdictTone, verdict, () => showView("coverage")),
  ].filter(Boolean);
}

function onKey(event) {
  if (event.target.matches("input, textarea, select")) {
    if (event.key === "Escape" || (["ArrowDown", "Enter"].includes(event.key) && event.target === $("search"))) {
      // Escape would also empty the search, and so bring other lines into the list.
      event.preventDefault();
      if ($("table").hidden) $("list").focus();
      else chooseInTable();
    }
    return;
  }
  if (event.ctrlKey || event.metaKey || event.altKey || (event.target.matches(".pane") && event.key.startsWith("Arrow"))) return;
  const step = (down, right = 0) => () => {
    if (!$("table").hidden) stepInTable(down, right);
    else if (down) ($("brief").hidden ? stepInList : stepInBrief)(down);
  };
  const action = {
    ArrowDown: step(1), j: step(1), ArrowUp: step(-1), k: step(-1), ArrowRight: step(0, 1), ArrowLeft: step(0, -1),
    "/": () => { showView("list"); $("search").focus(); },
    "+": () => stepZoom(1), "=": () => stepZoom(1), "-": () => stepZoom(-1), 0: () => setZoom(1),
    c: () => $("comment").focus(),
    ...Object.fromEntries(Object.entries(isOfOffers ? VERDICT_KEYS : { a: "accepted", r: "rejected" })
      .map(([key, verdict]) => [key, () => chosen && !event.repeat && decide(verdict)])),
  }[event.key];
  if (action) {
    event.preventDefault();
    action();
  }
}

function numberLines() {
  lines.forEach((line, index) => Object.assign(line, { index, kinds: line.kind?.split(", ") ?? [] }));
}

function showQuestion() {
  const answers = data.answers.map(([text, confidence, why]) => element("p", {}, element("strong", {}, text), " ", badge(confidence), " ", element("span", { className: "faint" }, why)));
  const count = !answers.length && data.count !== null && element("p", {}, element("strong", {}, `Counted: ${data.count.toLocaleString("en")}`));
  const isOutdated = (answers.length || count) && lines.some((line) => line.sheet === "facts" && line.answers.Decision === "rejected" && written.get(line.id)?.answers.Decision !== "rejected");
  const outdated = isOutdated && element("p", { className: "fair" }, "This still counts what has been rejected here. The export works it out again.");
  $("asked").hidden = !data.asked;
  $("asked").replaceChildren(...[element("h2", {}, data.asked), ...answers, count, outdated].filter(Boolean));
}

function startTheme() {
  const style = document.documentElement.style;
  style.colorScheme = stored(THEME) ?? "";
  $("theme").onclick = () => {
    const isDark = (style.colorScheme || (matchMedia("(prefers-color-scheme: dark)").matches && "dark")) === "dark";
    style.colorScheme = isDark ? "light" : "dark";
    put(THEME, JSON.stringify(style.colorScheme));
  };
}

function startDivider() {
  const main = document.querySelector("main");
  const moveTo = (x) => {
    main.style.setProperty("--left", `${Math.min(Math.max((100 * x) / main.clientWidth, 15), 85)}%`);
    fitPanes();
  };
  $("divider").onpointerdown = ({ pointerId }) => $("divider").setPointerCapture(pointerId);
  $("divider").onpointermove = ({ pointerId, clientX }) => $("divider").hasPointerCapture(pointerId) && moveTo(clientX);
  $("divider").onkeydown = (event) => {
    const by = { ArrowLeft: -40, ArrowRight: 40 }[event.key];
    if (!by) return;
    event.stopPropagation();
    moveTo($("left").clientWidth + by);
  };
}

function start() {
  numberLines();
  startDeciding();
  startAmending();
  startVerdicts();
  onChange((changed) => changed.forEach(redraw));
  document.body.dataset.job = data.job;
  document.title = $("title").textContent = data.title;
  $("nothing").textContent = data.nothing;
  startList();
  startEvidence();
  startPrinting();
  $("totals").append(...totals());
  $("coverage").append(coverageView());
  drawTable();
  for (const button of document.querySelectorAll("nav button")) {
    button.onclick = () => showView(button.dataset.view);
    button.hidden = button.dataset.view === "table" && !data.table;
  }
  startUnlisted();
  startBrief();
  startTheme();
  startDivider();
  showQuestion();
  onChange(showQuestion);
  document.onkeydown = onKey;
  showView(data.table ? "table" : data.brief ? "brief" : "list");
  filter();
}

start();
