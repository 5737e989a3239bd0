// The loop in which each panel asks the program again.

import { Outdated } from "./server.js";

// repeat calls task over and over, one call at a time and only while the page is visible.
// The function that it returns asks for the next call at once.
export function repeat(interval, task, onError = () => {}) {
  let wake = () => {}, wanted = false;
  (async () => {
    for (;;) {
      await new Promise(requestAnimationFrame);
      let due = performance.now() + interval();
      wanted = false;
      try {
        await task();
      } catch (error) {
        if (error instanceof Outdated || error.status === 410) continue;
        onError(error);
        due = performance.now() + 1000;
      }
      if (!wanted) await new Promise((resolve) => setTimeout((wake = resolve), due - performance.now()));
    }
  })();
  return () => {
    wanted = true;
    wake();
  };
}
