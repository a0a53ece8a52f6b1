// Asks why a photo is left out.

import { exclude } from "../actions.js";
import { $ } from "../dom.js";
import { state, update } from "../state.js";

const dialog = $("exclusion");

dialog.onclose = () => {
  if (dialog.returnValue === "exclude") exclude($("reason").value.trim());
  update({ excluding: false });
  document.activeElement.blur(); // or the next Enter or Space would press the button that opened it
};

export function drawExclusion() {
  if (state.excluding && !dialog.open && !dialog.returnValue) {
    $("reason").value = "";
    dialog.returnValue = "cancel";
    dialog.showModal();
  } else if (!state.excluding) dialog.returnValue = "";
}
