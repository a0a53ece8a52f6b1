// The list of photos. Rows have one height and are changed in place, so that none ever moves.

import { $, element, fill, words } from "../dom.js";
import { openPhoto } from "../navigation.js";
import { state } from "../state.js";

const buttons = new Map();
let drawn = {};

$("photos").onclick = (event) => {
  const id = event.target.closest("button")?.value;
  if (!id) return;
  drawn.clicked = id;
  openPhoto(id);
};

function content(row) {
  const flags = row.flags
    .filter((flag) => flag !== "excluded")
    .map((flag) => [flag, state.trial.flags[flag].title]);
  return {
    name: row.plant ?? row.name,
    count: String(row.count ?? "no count"),
    detail: [row.cultivar, row.grade && words(row.grade)].filter(Boolean).join(" · "),
    badges: [
      row.state && [row.state, row.state],
      ...flags,
      row.open && ["open", "class open"],
    ].filter(Boolean),
  };
}

const cells = ({ name, count, detail, badges }) => [
  element("span", {}, name),
  element("b", {}, count),
  element("span", { className: "detail" }, detail),
  element(
    "span",
    { className: "badges" },
    ...badges.map(([kind, text]) => element("span", { className: `badge ${kind}` }, text)),
  ),
];

export function drawList() {
  const { order, rows, currentId } = state;
  if (drawn.rows !== rows) {
    for (const [id, row] of rows) {
      if (!buttons.has(id))
        buttons.set(id, element("li", {}, element("button", { value: id })).firstChild);
      fill(buttons.get(id), content(row), cells);
    }
  }
  if (drawn.order !== order)
    $("photos").replaceChildren(...order.map((id) => buttons.get(id).parentNode));
  if (drawn.currentId !== currentId) {
    buttons.get(drawn.currentId)?.removeAttribute("aria-current");
    buttons.get(currentId)?.setAttribute("aria-current", true);
    if (drawn.clicked !== currentId) buttons.get(currentId)?.scrollIntoView({ block: "nearest" });
  }
  drawn = { order, rows, currentId };
}
