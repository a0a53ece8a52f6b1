// Which photos the list shows, and in what order.

import { state } from "./state.js";

export const NO_CLASS = "no class";
export const STATES = {
  "not reviewed": (row) => !row.state,
  "class open": (row) => row.open,
  edited: (row) => row.state === "edited",
  confirmed: (row) => row.state === "confirmed",
  excluded: (row) => row.state === "excluded",
};

const collator = new Intl.Collator(undefined, { numeric: true });
const byText = (field) => (a, b) => collator.compare(a[field] ?? "", b[field] ?? "");
const byName = (a, b) => byText("plant")(a, b) || byText("name")(a, b);
const byCount = (sign) => (a, b) =>
  (a.count === null) - (b.count === null) || sign * (a.count - b.count);

export const SORTS = {
  attention: { title: "To do first", compare: () => 0 }, // as the server lists them
  plant: { title: "By plant", compare: byName, names: true },
  cultivar: {
    title: "By cultivar",
    compare: (a, b) => byText("cultivar")(a, b) || byName(a, b),
    names: true,
  },
  fewest: { title: "Lowest count", compare: byCount(1) },
  most: { title: "Highest count", compare: byCount(-1) },
};

const folded = (text) => text.normalize("NFKC").toLowerCase();

export function listed() {
  const { search, flag, grade, state: reviewed, sort } = state.filter;
  const words = folded(search).split(/\s+/);
  const named = (row) => folded([row.plant, row.cultivar, row.treatment, row.name].join(" "));
  return state.trial.photos
    .filter(
      (row) =>
        words.every((word) => named(row).includes(word)) &&
        (!flag || row.flags.includes(flag)) &&
        (!grade || (row.grade ?? NO_CLASS) === grade) &&
        (!reviewed || STATES[reviewed](row)),
    )
    .sort(SORTS[sort].compare)
    .map((row) => row.id);
}
