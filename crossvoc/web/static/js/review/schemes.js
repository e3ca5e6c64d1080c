// The vocabularies, and how well each maps to another.

import { h, section, table } from "../dom.js";
import { href } from "../state.js";
import { bar, count, isWords, schemeName } from "../wording.js";
import { browseHref, queueLinks } from "./browse.js";
import { schemeGraph } from "./graph.js";

const QUALITY =
  "The quality says how well one vocabulary predicts the other. Records that have both were held out from learning, and shown with the first alone. It is 1 if the subjects that their indexers chose always led the five best guesses, and 0 if they were never among them (nDCG@5). Indexers disagree, so even good mappings stay well below 1. With too few such records, it is not measured.";

/** Labels may come in dozens of languages that no record is in. */
function inUse({ schemes, mappings, language, sources }) {
  const used = new Set([`text:${language}`, ...sources.flatMap((each) => each.schemes)]);
  const kept = schemes.filter(({ name, records }) => !isWords(name) || records || used.has(name));
  const names = new Set(kept.map((each) => each.name));
  const ways = mappings.filter(({ source, target }) => names.has(source) && names.has(target));
  const linked = new Set(ways.flatMap(({ source, target }) => [source, target]));
  return {
    schemes: kept.map((each) => ({ ...each, isAlone: kept.length > 1 && !linked.has(each.name) })),
    mappings: ways,
  };
}

const card = ({ name, concepts, records, isAlone }, about) =>
  h(
    "div.card",
    {},
    h("h3", {}, h("a", { href: browseHref(name) }, schemeName(name))),
    h("p.about", {}, `${count(concepts, "concept")}, in ${count(records, "record")} learned from`),
    isAlone
      ? h("p.about", {}, "Not connected: it needs a concordance, labels, or records that have it.")
      : h("p.buttons", {}, queueLinks(name, about)),
  );

function row({ source, target, quality, curated, records, methods }) {
  const grounds = [curated && "curated", records > 0 && `${count(records, "record")} with both`];
  return [
    `${schemeName(source)} → ${schemeName(target)}`,
    quality === null ? h("span.quiet", {}, "not measured") : bar(quality),
    h("span", { title: methods.join(", ") }, grounds.filter(Boolean).join(", ") || "labels alone"),
  ];
}

export function schemesView(_, about) {
  const shown = inUse(about);
  const ranked = shown.mappings.toSorted((a, b) => (b.quality ?? -1) - (a.quality ?? -1));
  const thesauri = shown.schemes.filter(({ name }) => !isWords(name));
  const key = (kind, text) => h("li", {}, h(`span.key.${kind}`), text);
  const legend = h(
    "ul.legend",
    {},
    key("measured", "Learned from records; thicker is better"),
    key("curated", "Curated"),
    key("unmeasured", "By labels alone"),
  );
  const content = h(
    "div.page.schemes",
    {},
    h(
      "div.titled",
      {},
      h("h1", {}, "Vocabularies"),
      h("a.button.small", { href: href({ view: "decisions" }) }, "All decisions"),
    ),
    thesauri.length > 0 &&
      section(
        "Browse and review",
        h(
          "div.cards",
          {},
          thesauri.map((each) => card(each, about)),
        ),
      ),
    section(
      "How a query travels",
      h("figure", {}, schemeGraph(shown), h("figcaption", {}, legend)),
    ),
    ranked.length > 0 &&
      section(
        "Quality",
        h("p.explaining", {}, QUALITY),
        table(["Mapping", "Quality", "Rests on"], ranked.map(row)),
      ),
  );
  return { title: "Vocabularies", content };
}
