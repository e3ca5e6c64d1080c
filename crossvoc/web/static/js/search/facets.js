// Beside the hits: the facets, with each source's status. Above the hits: what is chosen in them.

import { h, section } from "../dom.js";
import { gloss } from "../gloss.js";
import { go, halves, refined, toggled } from "../state.js";
import { languageName, layerName, number, schemeTag } from "../wording.js";
import { layerControl } from "./layers.js";
import { NARROWING, chosen, cleared } from "./parameters.js";
import { spanName, yearControl } from "./years.js";

const FIRST_VALUES = 6;
const TITLES = { type: "Kind", language: "Language", subject: "Assigned subject" };
const KINDS = { text: "Texts", series: "Series" };
const STATUSES = { failed: "down", timeout: "too slow" };
const wide = matchMedia("(min-width: 56rem)");

wide.addEventListener("change", () => {
  document.querySelector(".sidebar")?.toggleAttribute("open", wide.matches);
});

const valuesOf = (result, name) => result.facets.find((each) => each.name === name)?.values ?? [];

function label(name, { value, label }) {
  if (name === "subject") {
    const [scheme, id] = halves(value);
    return [schemeTag(scheme), " ", label, gloss({ scheme, id, label })];
  }
  if (name === "year") return spanName(value);
  return { type: KINDS[value], language: languageName(value) }[name] ?? label;
}

/** What is like a record is a ranking that each filter makes anew, so no count can be promised. */
const counted = (state, count) => (state.has("like") ? "" : number(count));

function option(state, choice, name, amount, below) {
  const box = h("input", {
    type: "checkbox",
    id: `facet-${choice}`,
    checked: state.getAll("choose").includes(choice),
    onchange: () => go(toggled("choose", choice)),
  });
  return h(
    "li",
    {},
    h("label", {}, box, h("span.name", {}, name), h("span.amount", {}, amount)),
    below && h("small", {}, below),
  );
}

function sources(result, state, about) {
  const reached = about.sources.filter(({ layer }) => layer <= (state.get("layer") ?? Infinity));
  const isCounted = result.facets.every((each) => each.counts === "all");
  return reached.map(({ name }) => {
    const asked = result.sources.find((source) => source.name === name);
    const found = valuesOf(result, "source").find((each) => each.value === name)?.count;
    const trouble = STATUSES[asked?.status] && h("span.bad", {}, STATUSES[asked.status]);
    const amount = found || asked || isCounted ? counted(state, found ?? 0) : "";
    const below = asked?.status === "partial" ? "answered in part" : asked?.coverage;
    return option(state, `source:${name}`, name, trouble || amount, below);
  });
}

function facet(name, result, state) {
  const [values, own] = [valuesOf(result, name), chosen(state, name)];
  const isFirst = ({ value }, at) => at < FIRST_VALUES || own.includes(value);
  const list = (some) =>
    h(
      "ul",
      {},
      some.map((each) =>
        option(state, `${name}:${each.value}`, label(name, each), counted(state, each.count)),
      ),
    );
  const rest = values.filter((each, at) => !isFirst(each, at));
  return (
    (own.length > 0 || values.length > (name === "subject" ? 0 : 1)) &&
    section(
      TITLES[name],
      list(values.filter(isFirst)),
      rest.length > 0 &&
        h("details", { id: `more-${name}` }, h("summary", {}, `${rest.length} more`), list(rest)),
    )
  );
}

export const sidebar = (result, state, about) =>
  h(
    "details.sidebar",
    { id: "sidebar", open: wide.matches },
    h("summary", { id: "filters" }, "Layers, sources and filters"),
    layerControl(state, about),
    section("Source", h("ul", {}, sources(result, state, about))),
    facet("type", result, state),
    yearControl(valuesOf(result, "year"), state),
    facet("language", result, state),
    facet("subject", result, state),
    result.facets.some((each) => each.counts === "fetched") &&
      h(
        "p",
        {},
        h(
          "small",
          {},
          "Years, languages and subjects are counted among the records that the sources sent.",
        ),
      ),
  );

export function chips(result, state) {
  const chip = (href, name) =>
    h(
      "li",
      {},
      h(
        "a.chip.chosen",
        { href },
        h("span.unseen", {}, "Remove the filter "),
        h("span", {}, name),
        h("span.cross", { "aria-hidden": "true" }, "×"),
      ),
    );
  function choice(each) {
    const [name, value] = halves(each);
    const known = valuesOf(result, name).find((listed) => listed.value === value);
    return chip(toggled("choose", each), label(name, known ?? { value, label: value }));
  }
  function filter(text) {
    const named = result.facets.flatMap(({ name, values }) =>
      values
        .filter((each) => each.filter === text && name in TITLES && name !== "type")
        .map((each) => label(name, each)),
    );
    return chip(toggled("filter", text), named[0] ?? text);
  }
  const layer = Number(state.get("layer"));
  const all = [
    ...(state.has("layer")
      ? [
          chip(
            refined({ layer: null }),
            layer ? `Up to ${layerName(layer).toLowerCase()}` : "Nucleus only",
          ),
        ]
      : []),
    ...state.getAll("choose").map(choice),
    ...state.getAll("filter").map(filter),
  ];
  // By their places, so that the focus passes from a removed chip to the next.
  all.forEach((item, at) => (item.firstChild.id = `chip-${at}`));
  const clear = h("li", {}, h("a", { href: refined(cleared(NARROWING)) }, "Remove all"));
  return (
    all.length > 0 &&
    h("ul.chips.filters", { "aria-label": "Filters" }, all, all.length > 1 && clear)
  );
}
