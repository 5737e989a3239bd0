// Connects the panels to the server and to each other.

import { byId, render } from "./dom.js";
import { refreshEntities, filterBy, offerComponents, select, selected } from "./entities.js";
import { showGraph } from "./graph.js";
import { showHistory } from "./history.js";
import { showMemory } from "./memory.js";
import { onPick, showScene } from "./scene.js";
import { getBytes, getJSON, post, repeat } from "./server.js";
import { showSystems } from "./systems.js";
import { showTimeline } from "./timeline.js";
import { count, duration } from "./words.js";

let state = null;

function showProblem(error) {
  byId("problem").hidden = !error;
  render(byId("problem"), error instanceof TypeError ? "The program does not answer. Trying again…" : error?.message);
}

function showStatus(kind, text) {
  byId("status").className = kind;
  render(byId("status"), text);
}

function showHeader() {
  document.title = state.title ? `${state.title} · Weft` : "Weft";
  const texts = {
    title: state.title,
    count: count(state.entities),
    frame: count(state.frame),
    time: duration(state.time),
    rate: state.paused ? "–" : state.rate.toFixed(state.rate < 10 ? 1 : 0),
    workers: state.workers,
    pause: state.paused ? "Resume" : "Pause",
  };
  for (const [id, text] of Object.entries(texts)) render(byId(id), text);
  byId("pause").hidden = byId("step").hidden = !state.control;
  byId("scene-panel").hidden = !state.plots;
  showStatus(state.paused ? "paused" : "running", (state.paused ? "Paused" : "Running") + (state.control ? "" : ", read-only"));
}

const refreshState = repeat(() => 250, async () => {
  state = await getJSON("state");
  const stages = state.stages ?? [];
  showProblem(null);
  showHeader();
  showSystems(stages, state.control && ((system, on) => control(on ? "enable" : "disable", system)));
  showHistory(stages);
  showGraph(stages);
  showTimeline(state.timeline ?? [], state.workers);
}, (error) => {
  showStatus("lost", "No answer");
  showProblem(error);
});

const refreshScene = repeat(() => (state?.paused ? 250 : 30), async () => {
  if (state?.plots) showScene(await getBytes("dots"), state.entities, selected());
});

const refreshRows = repeat(() => 500, refreshEntities);

repeat(() => 1000, async () => {
  const memory = await getJSON("memory");
  showMemory(memory, filterBy);
  offerComponents(memory.components ?? []);
});

async function control(action, system = "") {
  try {
    await post("control", { action, system });
    refreshState();
    refreshScene();
    refreshRows();
  } catch (error) {
    showProblem(error);
  }
}

byId("pause").onclick = () => control(state.paused ? "resume" : "pause");
byId("step").onclick = () => control("step");
onPick((id) => {
  select(id);
  refreshScene();
});

addEventListener("keydown", (event) => {
  const button = { " ": "pause", ".": "step" }[event.key];
  const taken = event.target.matches(event.key === " " ? "input, select, button" : "input[type=search], select");
  if (button && state?.control && !taken && !event.ctrlKey && !event.metaKey && !event.altKey) {
    event.preventDefault();
    byId(button).click();
  }
});
