// The list of photos. Users' text goes into the page only as text nodes.

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/** File and plant names usually give the cultivar away, so blind scoring hides them too. */
export const label = (row, blind) =>
  blind ? `Photo ${row.id?.slice(0, 5) ?? ""}` : (row.plant ?? row.name);

function item(row, blind, onPick) {
  const flags = Object.keys(row.flags).filter((flag) => flag !== "excluded");
  const words = [row.state, ...flags, row.near_boundary && !row.state && "doubtful"].filter(Boolean);
  const detail = [!blind && row.cultivar, row.grade].filter(Boolean).join(" · ");
  const button = element(
    "button",
    "",
    element("span", "", label(row, blind)),
    element("b", "", String(row.count ?? "no count")),
    element("span", "detail", detail),
    element("span", "badges", ...words.map((w) => element("span", `badge ${w}`, w.replace("_", " ")))),
  );
  button.disabled = !row.id;
  button.onclick = () => onPick(row);
  return button;
}

export function drawList(list, rows, current, blind, onPick) {
  list.replaceChildren(
    ...rows.map((row) => {
      const button = item(row, blind, onPick);
      button.setAttribute("aria-current", row.name === current?.name);
      return element("li", "", button);
    }),
  );
}
