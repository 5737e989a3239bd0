// This panel shows the time of each system, and its switch.

import { applyColour, colour } from "./colours.js";
import { byId, classes, h, render } from "./dom.js";
import { attempt } from "./notice.js";
import { duration, plural, systemName } from "./words.js";

// The switches work only while the program is answering.
export function showSystems(state, answering) {
  const stages = state.stages ?? [], systems = stages.flatMap((stage) => stage.systems);
  const longest = Math.max(1, ...stages.map((stage) => stage.apply), ...systems.map((system) => system.time));
  const row = (lead, name, { time, jobs, enabled = true }, tint) =>
    h("div", { class: classes({ system: true, off: !enabled }), vars: { "--colour": tint } },
      lead,
      h("span", { class: "name", title: name }, systemName(name)),
      h("span", { class: "bar" }, h("i", { vars: { width: `${(100 * time) / longest}%` } })),
      h("span", { class: "number dim" }, jobs >= 1.5 && plural(jobs, "job")),
      h("span", { class: "number" }, !enabled ? "off" : time ? duration(time) : "–"));
  // A switch moves only when the program says that it has.
  const toggle = (system) => h("input", {
    type: "checkbox", role: "switch", class: classes({ switch: true, lamp: !state.control }), "aria-label": system.name, checked: system.enabled,
    disabled: !state.control || !answering,
    on: (event) => {
      event.preventDefault();
      attempt({ action: system.enabled ? "disable" : "enable", system: system.name });
    },
  });

  render(byId("system-count"), `${systems.length} · time per frame, over all workers`);
  render(byId("systems"), stages.length === 0 && h("p", { class: "empty" }, "No systems."), stages.map((stage) => [
    h("div", { class: "stage-name" },
      h("b", { class: "clip" }, stage.name), stage.cadence,
      h("span", { class: "number" }, stage.time > 0 && `${duration(stage.time)} by the clock`)),
    stage.systems.map((system) => row(toggle(system), system.name, system, colour(system.name))),
    stage.apply > 0 && row(h("span"), "apply commands", { time: stage.apply }, applyColour),
  ]));
}
