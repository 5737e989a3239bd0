// These tables show the archetypes, components and resources.

import { byId, h, render } from "./dom.js";
import { showValue } from "./value.js";
import { bytes, count } from "./words.js";

function table(titles, rows) {
  const row = (tag) => (cells) => h("tr", null, cells.map((cell, i) => h(tag, { class: i > 0 && "number" }, cell)));
  return h("table", null, h("thead", null, row("th")(titles)), h("tbody", null, rows.map(row("td"))));
}

export function showMemory(memory, filterBy) {
  const archetypes = memory.archetypes ?? [], components = memory.components ?? [];
  const link = (names, exact) => h("button", { class: "link", title: names.join("\n"), on: () => filterBy(names, exact) },
    names.map((name) => memory.labels[name] ?? name).join(", ") || "no components");

  render(byId("bytes"), bytes(memory.bytes));
  render(byId("archetype-note"), archetypes.length < memory.archetypeCount && `the largest ${archetypes.length} of `, `${count(memory.archetypeCount)} in use`);
  render(byId("archetypes"), table(["Components", "Entities", "Chunks", "Memory"],
    archetypes.map((a) => [link(a.components ?? [], true), count(a.entities), count(a.chunks), bytes(a.bytes)])));
  render(byId("component-note"), `ids take another ${bytes(memory.entityBytes)}`);
  render(byId("components"), table(["Type", "Store", "Count", "Memory"],
    components.map((c) => [link([c.name], false), c.sparse ? "sparse" : "table", count(c.count), bytes(c.bytes)])));
  render(byId("resources"), memory.resources.map((value) => showValue(value)), memory.resources.length === 0 && h("p", { class: "empty" }, "No resources."));
}
