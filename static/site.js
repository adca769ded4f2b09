// Updates results in place. Every page works without these scripts, and they do no mathematics.

import { liveCharts } from "./charts.js";
import { copyButtons } from "./copy.js";
import { livePaste } from "./paste.js";
import { liveLinks } from "./steps.js";
import { form, liveForm } from "./updates.js";

if (form) {
  document.documentElement.classList.add("has-script");
  [liveForm, livePaste, liveLinks, liveCharts, copyButtons].forEach((start) => start());
}
