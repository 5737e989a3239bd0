// A notice is a message that stays until it is dismissed.

import { byId, render } from "./dom.js";
import { control } from "./server.js";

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
    notify(`Could not ${form.action}${form.system ? ` ${form.system}` : ""}. ${error.message}`);
    return false;
  }
}

// failureOf returns what says that a panel cannot be refreshed. Only the header speaks of a program that is silent.
export const failureOf = (panel) => (error, isNew) => {
  if (isNew && !error.silent) notify(`Could not refresh ${panel}. ${error.message}`);
};

byId("dismiss").onclick = () => notify(null);
