// This module handles the keyboard's shortcuts.

import { byId } from "./dom.js";
import { stepBack, stepForward } from "./frames.js";
import { controlling } from "./server.js";

// What a pointer has clicked gives up the focus, so that Space pauses and does not click it again.
addEventListener("click", (event) => {
  if (event.detail > 0) event.target.closest("button, .switch, [role=button]")?.blur();
}, true);

addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || target.matches("input[type=search], textarea, select")) return;
  if ((key === "Enter" || key === " ") && target.matches("[role=button]")) {
    event.preventDefault();
    target.click();
    return;
  }
  const action = { " ": () => byId("pause").click(), ".": stepForward, ",": stepBack }[key];
  if (!action || byId("pause").hidden || (key === " " && target.matches("button, .switch"))) return;
  event.preventDefault();
  // A key that is held steps no faster than the program answers, and pauses or resumes only once.
  if (!event.repeat || (key !== " " && !controlling())) action();
});
