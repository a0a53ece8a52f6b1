// Beside the photo: its plant, count and class, and every reason for doubt with what to do.

import { $, element, fill, words } from "../dom.js";
import { currentPhoto, shownPhoto, state } from "../state.js";

const OPEN = {
  title: "class open",
  meaning: "The model is unsure of enough boxes to change this plant's class.",
  advice: "Judge them under Uncertain galls, or correct and confirm the photo.",
};

function countOf({ edits: { boxes, confirmed, excluded }, needs_confirming, model_count }) {
  const uncounted = excluded || (needs_confirming && !(confirmed && boxes.length));
  return `${uncounted ? "No count" : `Count: ${boxes.length}`} (model: ${model_count ?? "none"})`;
}

function factsOf(row) {
  const { trial } = state;
  const measured = trial.traits.map(({ title, unit, decimals }, index) => {
    const value = row.traits[index]?.toFixed(decimals);
    return [title, value && (unit === "%" ? `${value}%` : value)];
  });
  return [
    ["Plant", row.plant],
    ["Cultivar", row.cultivar],
    ["Treatment", row.treatment],
    ["Whole plant's count", row.plant_count !== row.count && row.plant_count?.toFixed(1)],
    ...measured,
  ].filter(([, value]) => value);
}

function reasonsOf(row, photo) {
  const reasons = row.flags
    .filter((flag) => flag !== "excluded")
    .map((flag) => state.trial.flags[flag]);
  const typed = state.trial.blind ? {} : { meaning: photo?.edits.excluded }; // she may have named the plant
  const excluded = photo?.edits.excluded && { ...state.trial.flags.excluded, ...typed };
  return [excluded, ...reasons, row.open && OPEN].filter(Boolean);
}

const reason = ({ title, meaning, withholds, advice }) =>
  element(
    "li",
    {},
    element("b", {}, title),
    element("p", {}, [meaning, withholds].filter(Boolean).join(" ")),
    element("p", { className: "advice" }, advice),
  );

export function drawDetails() {
  const [row, photo] = [state.rows.get(state.currentId), shownPhoto()];
  $("name").textContent = row?.name ?? "";
  $("count").textContent = photo ? countOf(photo) : "";
  $("class").textContent = !row || state.trial.blind ? "" : words(row.grade ?? "No class");
  $("class").classList.toggle("doubtful", !row?.grade || row.open);
  fill($("facts"), row ? factsOf(row) : [], (facts) =>
    facts.flatMap(([title, value]) => [element("dt", {}, title), element("dd", {}, value)]),
  );
  fill($("flags"), row ? reasonsOf(row, currentPhoto()) : [], (reasons) => reasons.map(reason));
}
