// "Why this hit": the ways from the query to the record's subjects and words.

import { h, present } from "./dom.js";
import { gloss } from "./gloss.js";
import { rejectButton } from "./review/rejecting.js";
import { RELATIONS, count, isWords, percent, term, termKey } from "./wording.js";

const METHODS = { concordance: "curated", review: "reviewed", labels: "thesaurus" };

function reason({ records, method, relation, note, probability }) {
  const how = records ? `learned from ${count(records, "record")}` : (METHODS[method] ?? method);
  const notes = note.split(", ").filter((each) => each !== "inferred");
  return present([
    how,
    RELATIONS[relation],
    notes,
    probability && `${percent(probability)} likely`,
  ]).join(", ");
}

/** A whole text is no term, and what a thesaurus says of itself is no mapping. */
function isMapping(from, to) {
  const isText = ({ scheme, label }) => isWords(scheme) && /\s/.test(label);
  const own = !to.method || to.method === "labels" || from.scheme === to.scheme;
  return !own && !isText(from) && !isText(to);
}

/** Trails that begin alike share their beginning, as branches of a tree. */
function branches(ways, from, review) {
  const byFirst = new Map();
  for (const [step, ...rest] of ways.filter((way) => way.length)) {
    const key = termKey(step);
    if (!byFirst.has(key)) byFirst.set(key, { step, onward: [] });
    byFirst.get(key).onward.push(rest);
  }
  const branch = ({ step, onward }) =>
    h(
      "li",
      {},
      h(
        "div.step",
        {},
        step.probability && h("small", {}, "inferred from"),
        term(step),
        gloss(step),
        h("small", {}, from ? reason(step) : "in your query"),
        review && from && isMapping(from, step) && rejectButton(from, step),
      ),
      branches(onward, step, review),
    );
  return byFirst.size > 0 && h("ul", {}, [...byFirst.values()].map(branch));
}

export const trails = (all, review) =>
  h(
    "div.why",
    {},
    branches(
      all.map((trail) => trail.steps),
      null,
      review,
    ) || "It meets the query’s conditions, or its source found it.",
  );
