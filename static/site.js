// Updates results in place. Every page works without these scripts, and they do no mathematics.

import { liveCharts } from "./charts.js";
import { liveCheck } from "./check.js";
import { copyButtons } from "./copy.js";
import { liveGrids } from "./grids.js";
import { liveMenus } from "./menus.js";
import { form } from "./page.js";
import { markCutNumbers } from "./edges.js";
import { livePaste } from "./paste.js";
import { watchPresses } from "./presses.js";
import { liveSliders } from "./sliders.js";
import { liveLinks } from "./steps.js";
import { liveForm } from "./typing.js";
import { liveHistory } from "./updates.js";

markCutNumbers();
document.documentElement.classList.add("has-script");
copyButtons();
livePaste();
if (form) {
  [liveForm, liveSliders, liveMenus, liveHistory, liveGrids, watchPresses].forEach((start) => start());
  [liveLinks, liveCharts, liveCheck].forEach((start) => start());
}
