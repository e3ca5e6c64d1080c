// Sends decisions, and sees to it that none is made or replaced by accident.

import { post } from "../api.js";
import { h } from "../dom.js";
import { isWords, termKey, termName } from "../wording.js";
import { ask } from "./dialog.js";
import { askName, reviewer, signature } from "./reviewer.js";

/** A word is named by its spelling, since its id is a stem. */
export const side = ({ scheme, id, label }) => ({ scheme, id: isWords(scheme) ? label : id });
export const pairName = ({ source, target }) => `${termName(source)} → ${termName(target)}`;
export const isSame = (one, other) => termKey(one) === termKey(other);
export const isSamePair = (one, other) =>
  [one.source, one.target].every((term) =>
    [other.source, other.target].some((each) => isSame(term, each)),
  );

export function verdictOf(decision) {
  if ("confirmed" in decision) return decision.confirmed ? "Confirmed" : "Refused";
  return decision.rejected ? "Rejected" : "Accepted";
}

function mayReplace(decisions) {
  const name = (each) => (each.subject ? termName(each.subject) : pairName(each));
  const said = (each) =>
    h("p", {}, h("strong", {}, name(each)), h("br"), verdictOf(each), signature(each));
  return ask("Overrule this decision?", decisions.map(said), "Overrule it");
}

/** Gives `{ made }`, or nothing if the user thinks better of it. `seen` are the decisions that the
 * page shows. One that it does not show fails with `error.cause.standing`, unless the user is
 * asked and `insists`. */
export async function send(route, body, seen, { insists } = {}) {
  if (!(reviewer() || (await askName()))) return undefined;
  const theirs = seen.filter((each) => each.reviewer !== reviewer());
  if (theirs.length && !(await mayReplace(theirs))) return undefined;
  const attempt = (known) =>
    post(route, { ...body, reviewer: reviewer(), seen: known.map((each) => each.version) });
  try {
    return { made: await attempt(seen) };
  } catch (error) {
    const standing = error.cause?.standing;
    if (!insists || !standing?.length) throw error;
    return (await mayReplace(standing)) && { made: await attempt([...seen, ...standing]) };
  }
}

export const decide = (verdict, { source, target, decision }, more, options) =>
  send(
    "decide",
    { verdict, source: side(source), target: side(target), ...more },
    decision ? [decision] : [],
    options,
  );

/** The same function, but deaf while a call of it is under way. */
export function oneAtATime(work) {
  let busy = false;
  return async (...values) => {
    if (busy) return undefined;
    busy = true;
    try {
      return await work(...values);
    } finally {
      busy = false;
    }
  };
}

// The second click of a double click, and a key that is held down, may meet another button.
function ignoreRepeated(event) {
  const isRepeated = event.detail > 1 || (event.repeat && [" ", "Enter"].includes(event.key));
  if (!isRepeated || !event.target.closest?.("button")?.closest(".deciding")) return;
  event.preventDefault();
  event.stopPropagation();
}
for (const name of ["click", "keydown"]) addEventListener(name, ignoreRepeated, true);
