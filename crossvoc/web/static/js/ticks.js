// Ticked records. The tab keeps them from search to search, to be exported or compared.

import { h, notify } from "./dom.js";
import { exportMenu } from "./export.js";
import { start } from "./place.js";
import { within } from "./state.js";
import { inTab } from "./storage.js";
import { number } from "./wording.js";

const STORED = inTab("ticks");
const MOST = 1000; // that one export takes

const keyOf = ({ source, id }) => `${source}:${id}`;
const ticked = () => new Map(JSON.parse(STORED.read()) ?? []);
const standsFor = new WeakMap(); // the records of each box

function set(records, isOn) {
  const all = ticked();
  for (const { source, id, type } of records) {
    if (isOn) all.set(keyOf({ source, id }), { source, id, type });
    else all.delete(keyOf({ source, id }));
  }
  if (all.size > MOST)
    notify(`At most ${number(MOST)} records can be ticked. Export all matches instead.`);
  else STORED.write(JSON.stringify([...all]));
  document.querySelectorAll(".tick").forEach(show);
  document.querySelector(".tray")?.replaceWith(tray());
}

function show(input) {
  const all = ticked();
  const each = standsFor.get(input).map((record) => all.has(keyOf(record)));
  input.checked = each.every(Boolean);
  input.indeterminate = !input.checked && each.some(Boolean);
}

function box(id, name, records) {
  const input = h("input.tick", {
    type: "checkbox",
    id,
    "aria-label": name,
    onchange: () => set(records, input.checked),
  });
  standsFor.set(input, records);
  show(input);
  return input;
}

export const tick = (record) =>
  box(`tick-${keyOf(record)}`, `Tick ${record.title || record.id}`, [record]);
export const tickAll = (records) => box("tick-all", "Tick all on this page", records);

/** A bar at the foot of the window, while anything is ticked. */
export function tray() {
  const all = [...ticked().values()];
  const series = all.filter((each) => each.type === "series").map(keyOf);
  function clear() {
    set(all, false);
    (document.querySelector(".tick") ?? start()).focus({ preventScroll: true });
  }
  return h(
    "div.tray",
    { role: "group", "aria-label": "Ticked records", hidden: !all.length },
    h("strong", {}, `${number(all.length)} ticked`),
    exportMenu("export-ticked", "Export ticked", all),
    series.length > 1 &&
      h(
        "a.button.small.primary",
        { id: "compare", href: within({ view: "compare", series }) },
        `Compare ${series.length} series`,
      ),
    h("button.plain", { onclick: clear }, "Clear"),
  );
}
