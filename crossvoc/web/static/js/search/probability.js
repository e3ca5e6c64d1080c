// The control for how likely an inferred subject must be to count: from certain to broad.

import { get } from "../api.js";
import { h } from "../dom.js";
import { go, refined } from "../state.js";
import { isWords, matches, number, percent } from "../wording.js";
import { parameters } from "./parameters.js";

const USUAL = 0.2;
const STOPS = [1, 0.8, 0.6, 0.4, USUAL, 0.1, 0.05];
const PAUSE = 250; // milliseconds at one stop, before servers are asked for its count

export const cutOf = (state) => Number(state.get("min_probability") ?? USUAL);

const rule = (cut) =>
  cut === 1
    ? ["A subject counts only where an indexer ", h("span.subject", {}, "assigned"), " it."]
    : [
        "A subject counts where it is ",
        h("span.subject", {}, "assigned"),
        ", or ",
        h("span.subject.inferred", {}, "inferred"),
        ` and at least ${percent(cut)} likely.`,
      ];

/** Each stop has a bar for its matches. What they have beyond the certain ones is hatched. */
function column(cut, totals, isActive, choose) {
  const [total, most] = [totals.get(cut), Math.max(1, ...totals.values())];
  const part = (kind, amount) => {
    const element = h(`span.${kind}`);
    element.style.height = `${(100 * amount) / most}%`;
    return totals.has(1) && amount > 0 && element;
  };
  const certain = Math.min(totals.get(1) ?? 0, total);
  return h(
    "div",
    { class: isActive ? "active" : null, onclick: () => choose(cut) },
    h(
      "div.stack",
      {},
      h("b", {}, total === undefined ? "" : number(total)),
      part("more", total - certain),
      part("certain", certain),
    ),
  );
}

export async function probabilityControl(result, state, about) {
  if (state.has("like") || result.outcome === "failed") return null;
  const cut = cutOf(state);
  const terms = [...result.concepts, ...result.operands.flatMap((each) => each.terms)];
  if (cut === USUAL && terms.every((term) => isWords(term.scheme))) return null;
  const stops = [...new Set([...STOPS, cut])].sort((one, other) => other - one);
  const totals = new Map([[cut, result.total]]);
  async function countAt(cuts) {
    const found = await get("totals", { ...parameters(state), cut: cuts });
    found.forEach((total, at) => totals.set(cuts[at], total));
  }

  // Each count costs a server one search, so with servers only the stop in hand is counted.
  const servers = about.sources.filter((each) => each.records === null).map((each) => each.name);
  if (!result.sources.some((each) => servers.includes(each.name)))
    await countAt(stops).catch(() => null); // each is asked for again when it is in hand
  const isFlat = totals.size > 1 && new Set(totals.values()).size === 1;
  if (isFlat && cut === USUAL) return null;

  const [bars, count, words] = [h("div.bars", { "aria-hidden": "true" }), h("strong"), h("span")];
  let waiting;
  const slider = h("input", {
    type: "range",
    id: "probability",
    min: 0,
    max: stops.length - 1,
    value: stops.indexOf(cut),
    "aria-label": "From certain to broad",
    "aria-describedby": "probability-rule",
    oninput() {
      const moved = show();
      clearTimeout(waiting);
      if (!totals.has(moved)) waiting = setTimeout(() => countLate(moved), PAUSE);
    },
    onchange: () => choose(stops[slider.value]),
  });
  const countLate = (moved) =>
    countAt([moved]).then(show, (error) => {
      if (moved === stops[slider.value]) count.textContent = `Not counted. ${error.message}`;
    });
  function choose(moved) {
    clearTimeout(waiting);
    slider.focus();
    go(refined({ min_probability: moved === USUAL ? null : moved }));
  }
  function show() {
    const at = stops[slider.value];
    count.textContent = totals.has(at) ? matches(totals.get(at)) : "Counting…";
    words.replaceChildren(...rule(at));
    bars.replaceChildren(...stops.map((each) => column(each, totals, each === at, choose)));
    slider.ariaValueText = `${at === 1 ? "certain" : `${percent(at)} likely`}, ${count.textContent}`;
    return at;
  }
  show();
  const scale = h(
    "div.scale",
    {},
    bars,
    slider,
    h(
      "div.stops",
      { "aria-hidden": "true" },
      stops.map((each) => h("span", {}, percent(each))),
    ),
    h("div.ends", { "aria-hidden": "true" }, h("span", {}, "Certain"), h("span", {}, "Broad")),
  );
  scale.style.setProperty("--stops", stops.length);
  return h(
    "div.probability",
    {},
    h(
      "div",
      {},
      h("p", { id: "probability-rule" }, count, words),
      h(
        "details",
        { id: "about-inference" },
        h("summary", {}, "What is inferred?"),
        h(
          "p",
          {},
          "Many records were never given subjects, or only in another vocabulary. From their words and classes, crossvoc works out how likely an indexer would be to assign each subject. Move toward Certain to have fewer wrong records, and toward Broad to miss fewer. A record that has all your words matches at any setting.",
        ),
      ),
    ),
    scale,
  );
}
