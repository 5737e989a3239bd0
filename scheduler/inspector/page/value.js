// This module shows a component, link or resource, field by field.

import { link } from "./detail.js";
import { classes, h, unlessSelecting } from "./dom.js";
import { edit, remove } from "./editor.js";

// showValue describes a value. The id is that of its entity, and is absent for a resource.
export function showValue(value, id) {
  const { name, label, fields, disabled, target, note, change } = value;
  const editable = document.body.classList.contains("editable");
  const showField = (field, path) => {
    const title = field.name && h("span", { class: "dim" }, `${field.name}:`);
    if (field.fields) return [title, "{", showFields(field.fields, path), "}"];
    return h("span", {
      class: classes({ field: true, changed: field.was }), role: editable && "button", tabindex: editable && 0,
      on: unlessSelecting(() => edit(value, id, path)),
    }, title, h("span", { class: "text" }, field.text), field.was && h("span", { class: "was" }, ` was ${field.was}`));
  };
  const showFields = (list, path) => list.map((field, i) => [i > 0 && " ", showField(field, field.name ? [...path, field.name] : path)]);
  return h("div", { class: classes({ value: true, off: disabled }) },
    id && h("button", { class: "link remove", "aria-label": `Remove ${label}`, title: "Remove", on: () => remove(value, id) }),
    h("b", { title: name }, label), " ", target && ["→ ", link(target), " "], disabled && "disabled ",
    note && h("span", { class: "dim remark" }, note, " "), change && h("span", { class: "was" }, change),
    fields && h("code", null, showFields(fields, [])));
}
