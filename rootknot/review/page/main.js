// Starts the page.

import { bindCommands } from "./commands.js";
import { keepValid } from "./navigation.js";
import { attachPointer } from "./pointer.js";
import { isUnsaved, state, watch } from "./state.js";
import { keepInSync, sync } from "./syncing.js";
import { drawDetails } from "./views/details.js";
import { drawExclusion } from "./views/exclusion.js";
import { drawFilters } from "./views/filters.js";
import { drawGrid } from "./views/grid.js";
import { drawList } from "./views/list.js";
import { camera, drawPhoto } from "./views/photo.js";
import { drawStatus } from "./views/status.js";
import { drawTools } from "./views/tools.js";

watch(drawStatus);
for (const view of [
  keepValid,
  drawFilters,
  drawList,
  drawTools,
  drawDetails,
  drawPhoto,
  drawGrid,
  drawExclusion,
]) {
  watch(() => state.trial && view());
}
bindCommands();
attachPointer(camera);
addEventListener("focus", sync);
addEventListener(
  "beforeunload",
  (event) => [...state.photos.values()].some(isUnsaved) && event.preventDefault(),
);
keepInSync();
