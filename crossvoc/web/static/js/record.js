// A record, or a series with its chart.

import { get } from "./api.js";
import { backLink } from "./back.js";
import { doiAddress, external, facts, h, section } from "./dom.js";
import { exportMenu } from "./export.js";
import { gloss } from "./gloss.js";
import { marksOf } from "./marks.js";
import { inferredSubjects } from "./review/subjects.js";
import { lastDimension, observed, seriesFacts } from "./series.js";
import { conceptHref, href, lastSearch } from "./state.js";
import { tick, tray } from "./ticks.js";
import { languageName, schemeName } from "./wording.js";

function assigned({ subjects, subject_names }) {
  function named(scheme, id, label) {
    const link = h("a", { href: conceptHref({ scheme, id }) }, label);
    return h("li.subject", {}, link, gloss({ scheme, id, label }));
  }
  const rows = Object.entries(subjects)
    .filter(([, ids]) => ids.length)
    .map(([scheme, ids]) => [
      schemeName(scheme),
      h(
        "ul.chips",
        {},
        ids.map((id, at) => named(scheme, id, subject_names[scheme][at])),
      ),
    ]);
  return rows.length > 0 && section("Assigned subjects", facts(rows));
}

export async function recordView(state, about) {
  const [source, id, search] = [state.get("source"), state.get("id"), lastSearch(state)];
  const [record, marks] = await Promise.all([
    get("record", { source, id }),
    marksOf(search, about),
  ]);
  const isSeries = Boolean(record.observations);
  const content = h(
    "article.page.narrow.stacked.record",
    {},
    backLink(),
    h(
      "div",
      {},
      h("p.about", {}, h("strong", {}, source), ` ${id}`),
      h("h1", { lang: record.language || null, dir: "auto" }, record.title || id),
    ),
    h(
      "div.buttons",
      {},
      h("label.button.small", {}, tick({ ...record, type: isSeries ? "series" : "text" }), "Tick"),
      h("a.button.small", { href: href({ like: id, in: source }) }, "More like this"),
      exportMenu("export", "Export", [record]),
      marks?.buttons([record], search.get("lang")),
    ),
    isSeries && (await observed(record)),
    Object.entries(record.text ?? {}).map(([lang, text]) =>
      h("p.text", { lang: lang || null, dir: "auto" }, text),
    ),
    facts([
      ["Authors", record.authors?.join("; ")],
      ["Year", record.year],
      ["Journal", record.journal],
      ["Volume", record.volume],
      ["Issue", record.issue],
      ["Pages", record.pages],
      ["Publisher", record.publisher],
      ["Genre", record.genre],
      ["Language", record.language && languageName(record.language)],
      ...(isSeries ? seriesFacts(record) : []),
      ["Address", external(record.url) ?? record.url],
      ["DOI", external(doiAddress(record.doi), record.doi)],
      ["ISBN", record.isbn?.join("; ")],
    ]),
    assigned(record),
    await inferredSubjects(record, about),
    tray(),
  );
  return { title: record.title || id, content, focus: lastDimension() };
}
