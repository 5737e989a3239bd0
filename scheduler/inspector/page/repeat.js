// Each panel asks the program again in this loop.

import { Failure } from "./server.js";

// repeat calls task over and over, one call at a time and only while the page is visible.
// It tells onError of each error, and whether that differs from the outcome of the call before.
// The function that it returns asks for the next call at once.
export function repeat(interval, task, onError) {
  let wake = () => {}, wanted = false, lastMessage = null;
  (async () => {
    for (;;) {
      await new Promise(requestAnimationFrame);
      let due = performance.now() + interval();
      wanted = false;
      try {
        await task();
        lastMessage = null;
      } catch (error) {
        if (error.outdated) continue;
        if (!(error instanceof Failure)) reportError(error); // The fault is the page's own.
        onError(error, error.message !== lastMessage);
        lastMessage = error.message;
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
