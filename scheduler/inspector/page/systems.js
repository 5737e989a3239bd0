// The time of each system, and its switch.

import { byId, classes, h, render } from "./dom.js";
import { applyColour, colour, duration, plural, systemName } from "./words.js";

// setEnabled is false if the page has no control.
export function showSystems(stages, setEnabled) {
  const longest = Math.max(1, ...stages.flatMap((stage) => [stage.apply, ...stage.systems.map((system) => system.time)]));
  const row = (lead, name, { time, jobs, enabled = true }, tint) =>
    h("label", { class: classes({ system: true, off: !enabled }), vars: { "--colour": tint } },
      lead,
      h("span", { class: "clip", title: name }, systemName(name)),
      h("span", { class: "bar" }, h("i", { vars: { width: `${(100 * time) / longest}%` } })),
      h("span", { class: "number dim" }, jobs >= 1.5 && plural(jobs, "job")),
      h("span", { class: "number" }, !enabled ? "off" : time ? duration(time) : "–"));
  const toggle = (system) => h("input", {
    type: "checkbox", role: "switch", class: "switch", "aria-label": system.name, checked: system.enabled,
    disabled: !setEnabled, on: (event) => setEnabled(system.name, event.target.checked),
  });

  render(byId("systems"), stages.length === 0 && h("p", { class: "empty" }, "No systems."), stages.map((stage) => [
    h("div", { class: "stage-name" },
      h("b", { class: "clip" }, stage.name), stage.cadence,
      h("span", { class: "number" }, stage.time > 0 && `${duration(stage.time)} by the clock`)),
    stage.systems.map((system) => row(toggle(system), system.name, system, colour(system.name))),
    stage.apply > 0 && row(h("span"), "apply commands", { time: stage.apply }, applyColour),
  ]));
}
