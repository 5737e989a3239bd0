// A component, link or resource, field by field.

import { link } from "./detail.js";
import { classes, h } from "./dom.js";

// id is that of the value's entity, and absent for a resource.
export function showValue(value, id) {
  const { name, label, fields, disabled, target, note, change } = value;
  const showField = (field) => {
    const title = field.name && h("span", { class: "dim" }, `${field.name}:`);
    if (field.fields) return [title, "{", showFields(field.fields), "}"];
    return h("span", { class: classes({ field: true, changed: field.was }) },
      title, h("span", { class: "text" }, field.text), field.was && h("span", { class: "was" }, ` was ${field.was}`));
  };
  const showFields = (list) => list.map((field, i) => [i > 0 && " ", showField(field)]);
  return h("div", { class: classes({ value: true, off: disabled }) },
    h("b", { title: name }, label), " ", target && ["→ ", link(target), " "], disabled && "disabled ",
    note && h("span", { class: "dim" }, note, " "), change && h("span", { class: "was" }, change),
    fields && h("code", null, showFields(fields)));
}
