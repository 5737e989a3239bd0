// The header shows the world's figures, whether the program runs, and its buttons.

import { byId, render } from "./dom.js";
import { stepForward } from "./frames.js";
import { attempt } from "./notice.js";
import { count, duration } from "./words.js";

function showStatus(kind, text) {
  byId("status").className = kind;
  render(byId("status"), text);
}

// showProblem says why the program is not heard from, or with null that it is again.
export function showProblem(text) {
  byId("problem").hidden = !text;
  render(byId("problem"), text && `${text} What is shown is the last that it said. Trying again…`);
  document.body.classList.toggle("lost", Boolean(text));
  if (text) showStatus("lost", "No answer");
}

export function showHeader(state) {
  document.title = state.title ? `${state.title} · Weft` : "Weft";
  const texts = {
    title: state.title,
    count: count(state.entities),
    frame: count(state.frame),
    time: state.past ? "–" : duration(state.time),
    rate: state.paused ? "–" : state.rate.toFixed(state.rate < 10 ? 1 : 0),
    workers: state.workers,
    pause: state.paused ? "Resume" : "Pause",
  };
  for (const [id, text] of Object.entries(texts)) render(byId(id), text);
  for (const id of ["pause", "step", "record"]) byId(id).hidden = !state.control;
  byId("pause").onclick = () => attempt({ action: state.paused ? "resume" : "pause" });
  const status = state.past ? "Looking back" : state.paused ? "Paused" : "Running";
  showStatus(state.paused ? "paused" : "running", status + (state.control ? "" : ", read-only"));
  showProblem(null);
}

byId("step").onclick = stepForward;

new ResizeObserver(([{ target }]) => document.documentElement.style.setProperty("--header", `${target.offsetHeight}px`))
  .observe(document.querySelector("header"));
