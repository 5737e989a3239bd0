// A message that stays until it is dismissed.

import { byId, render } from "./dom.js";
import { control, explain } from "./server.js";

export function notify(text) {
  byId("notice").hidden = !text;
  render(byId("notice-text"), text);
}

// attempt asks for control, and says so if that fails.
export async function attempt(form) {
  try {
    await control(form);
    return true;
  } catch (error) {
    notify(`Could not ${form.action}${form.system ? ` ${form.system}` : ""}. ${explain(error)}`);
    return false;
  }
}

byId("dismiss").onclick = () => notify(null);
