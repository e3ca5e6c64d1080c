// One hit.

import { doiAddress, external, h, highlighted, present } from "../dom.js";
import { gloss } from "../gloss.js";
import { href, recordHref } from "../state.js";
import { tick } from "../ticks.js";
import { trails } from "../trail.js";
import { conceptLink, layerName, percent, schemeTag } from "../wording.js";
import { figures } from "./figures.js";

const AUTHORS = 70; // characters, after which further names are left out

function byline(authors) {
  const first = authors.filter(
    (_, at) => !at || authors.slice(0, at + 1).join("; ").length <= AUTHORS,
  );
  return first.join("; ") + (first.length < authors.length ? " and others" : "");
}

/** A subject of the query that the record has. Its weight is 1 if it was assigned. */
const subject = (each, relation) =>
  h(
    each.weight < 1 ? "li.subject.inferred" : "li.subject",
    {},
    schemeTag(each.scheme),
    " ",
    conceptLink(each),
    gloss(each),
    " ",
    h(
      "small",
      {},
      each.weight < 1 ? `inferred, ${percent(each.weight)}` : "assigned",
      relation && `, ${relation}`,
    ),
  );

function why(found, key, review) {
  const reasons = trails(found.trails, review);
  const toggle = h(
    "button.plain.unfolding",
    { id: `why-${key}`, "aria-expanded": "false", onclick },
    "Why this hit",
  );
  function onclick() {
    toggle.setAttribute("aria-expanded", String(reasons.hidden));
    reasons.hidden = !reasons.hidden;
  }
  reasons.hidden = true;
  return [toggle, reasons];
}

export function hit(found, { review, cut, language, marks }) {
  const { source, id, authors, snippet } = found;
  const about = [
    byline(authors),
    found.journal,
    !found.series && found.year,
    found.genre,
    found.page && `page ${found.page}`,
    !found.match && "related",
  ];
  const key = `${source} ${id}`;
  const title = found.title ? highlighted(found.title, found.title_highlights) : id;
  // A subject below the cut is not why a record matches, though it is why one is related.
  const subjects = found.subjects.filter((each) => !found.match || each.weight >= cut - 1e-6);
  const [toggle, reasons] = why(found, key, review);
  return h(
    "li.hit",
    {},
    tick(found),
    h(
      "h2",
      { lang: found.language || null, dir: "auto" },
      h("a", { href: recordHref(found), id: `hit-${key}` }, title),
    ),
    h(
      "p.about.dotted",
      {},
      h("span", {}, h("strong", {}, source), " ", h("span.layer", {}, layerName(found.layer))),
      present(about).map((each) => h("span", {}, each)),
    ),
    found.series && figures(found),
    !found.series &&
      snippet?.text &&
      h("p.snippet", { dir: "auto" }, highlighted(snippet.text, snippet.highlights)),
    subjects.length > 0 &&
      h(
        "ul.chips",
        { "aria-label": "Subjects of your query" },
        subjects.map((each) => subject(each, each === found.subjects[0] && found.relation)),
      ),
    h(
      "div.actions",
      {},
      toggle,
      h("a", { href: href({ like: id, in: source }), id: `like-${key}` }, "More like this"),
      external(found.url || doiAddress(found.doi), "Open"),
      found.also_in.map((copy) => h("a", { href: recordHref(copy) }, `Also in ${copy.source}`)),
      marks?.buttons([found, ...found.also_in], language),
    ),
    reasons,
  );
}
