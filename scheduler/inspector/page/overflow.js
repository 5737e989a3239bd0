// This module says beneath each list how many of its items are out of sight, since some browsers hide scroll bars.

import { render } from "./dom.js";

export function showOverflow() {
  for (const list of document.querySelectorAll(".scroll")) {
    const { bottom } = list.getBoundingClientRect();
    const below = [...list.querySelectorAll(".system, .value, tr")].filter((item) => item.getBoundingClientRect().bottom > bottom + 1);
    render(list.nextElementSibling, below.length > 0 && `${below.length} more below`);
  }
}

addEventListener("scroll", showOverflow, true);
