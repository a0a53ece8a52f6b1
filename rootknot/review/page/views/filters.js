// Search, filters and sorting, above the list.

import { openFirstFound, setBlind, setFilter } from "../actions.js";
import { $, fill, words } from "../dom.js";
import { NO_CLASS, SORTS, STATES } from "../filtering.js";
import { state } from "../state.js";

const CHOICES = ["flag", "grade", "state", "sort"];

$("search").oninput = () => setFilter({ search: $("search").value });
$("search").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  $("search").blur();
  openFirstFound();
});
$("blind").onchange = () => setBlind($("blind").checked);
for (const name of CHOICES) $(name).onchange = () => setFilter({ [name]: $(name).value });

export function drawFilters() {
  const { trial, filter } = state;
  const flags = new Set([filter.flag, ...trial.photos.flatMap((row) => row.flags)]);
  const grades = new Set([...trial.grades, ...trial.photos.map((row) => row.grade), NO_CLASS]);
  const options = {
    flag: [
      ["", "Any flag"],
      ...Object.keys(trial.flags)
        .filter((f) => flags.has(f))
        .map((f) => [f, trial.flags[f].title]),
    ],
    grade: [
      ["", "Any class"],
      ...[...grades].filter(Boolean).map((grade) => [grade, words(grade)]),
    ],
    state: [["", "Any state"], ...Object.keys(STATES).map((name) => [name, name])],
    sort: Object.entries(SORTS)
      .filter(([, { names }]) => !(names && trial.blind))
      .map(([name, { title }]) => [name, title]),
  };
  for (const name of CHOICES) {
    fill($(name), options[name], (pairs) => pairs.map(([value, text]) => new Option(text, value)));
    if ($(name).value !== filter[name]) $(name).value = filter[name];
  }
  if ($("search").value !== filter.search) $("search").value = filter.search;
  $("search").disabled = $("grade").disabled = trial.blind;
  const done = trial.photos.filter((row) => ["confirmed", "excluded"].includes(row.state)).length;
  const some = state.order.length < state.rows.size ? `, ${state.order.length} shown` : "";
  $("progress").textContent = `${done} of ${state.rows.size} photos reviewed${some}`;
}
