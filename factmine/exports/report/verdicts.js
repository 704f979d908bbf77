// The matrix of `assess`: a reviewer sets a verdict by one key, and may choose other evidence.
const isOfOffers = data.job === "assess";
const VERDICT_KEYS = { m: "met", p: "partly", n: "not met", e: "no evidence" };
const TOTALLED = ["met", "partly", "not met", "to check", "no evidence"];

const isAssessment = (line) => isOfOffers && line?.sheet === "facts" && line.change !== "vanished";

// Returns the verdict as an export will have it.
function verdictOf(line) {
  const said = spoken(answer(line.answers.Decision ?? ""));
  return TOTALLED.includes(said) ? said : said === "rejected" ? "to check" : spoken(line.status);
}

function verdictTotals(columns) {
  const mandatory = data.table.rows.filter((row) => row.is_mandatory);
  const count = (column, verdict) => mandatory.filter((row) => verdictOf(lines[row.cells[column][0]]) === verdict).length;
  const cell = (column) => element("td", {}, ...TOTALLED.map((verdict) => element("small", {}, `${count(column, verdict)} ${verdict}`)));
  return element("tr", { className: "totals" }, element("th", { scope: "row" }, `Of ${mandatory.length} mandatory`), ...columns.map(cell));
}

const chooseEvidence = (line, quote) => record({ kind: "pick", line, value: quote });

function evidenceButton(line, pane) {
  const isChosen = answer(line.answers[COLUMNS.pick] ?? "") === pane.quote;
  const onclick = () => chooseEvidence(line, isChosen ? "" : pane.quote);
  return isAssessment(line) && pane.side !== "Requirement" && element("button", { type: "button", ariaPressed: isChosen, onclick }, isChosen ? "Chosen" : "Use this");
}

function showVerdictButtons() {
  for (const button of $("verdicts").children) {
    button.ariaPressed = chosen?.answers.Decision === button.value;
    button.disabled = !isAssessment(chosen);
  }
}

function startVerdicts() {
  if (!isOfOffers) return;
  const button = ([key, verdict]) => element("button", { type: "button", value: verdict, title: `Key ${key}`, onclick: () => decide(verdict) }, verdict);
  $("verdicts").append(...Object.entries(VERDICT_KEYS).map(button));
  $("accept").hidden = $("reject").hidden = $("reject-all").hidden = true;
  $("accept-all").textContent = "Confirm all";
  $("accept-all").onclick = () => record(...undecidedIn($("scope").value)
    .filter((line) => isAssessment(line) && line.status !== "to_check").map((line) => ({ kind: "decide", line, value: spoken(line.status) })));
  $("to-table").textContent = "Matrix";
  $("correct").textContent = "Select evidence";
  $("keys").replaceChildren(...Object.entries(VERDICT_KEYS).flatMap(([key, verdict]) => [element("kbd", {}, key), ` ${verdict} `]));
  onChange((changed) => {
    for (const [index, row] of [...document.querySelectorAll("#table .totals")].entries()) row.replaceWith(verdictTotals(columnsOfTables[index]));
    if (changed.includes(chosen)) {
      showEvidence(chosen);
      fitPanes();
    }
  });
}
