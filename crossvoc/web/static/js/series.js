// What the page of a series has that other records lack.

import { address, get } from "./api.js";
import { chart } from "./chart.js";
import { external, h, select, table } from "./dom.js";
import { recordHref, within } from "./state.js";
import { inTab } from "./storage.js";
import { number } from "./wording.js";

const CHOSEN = inTab("dimension"); // the list that has the focus, from one page to the next

/** Each choice leads to the series of the data set that differs from this one in it alone. */
async function narrowing({ source, id }) {
  const dimensions = await get("dimensions", { source, id }).catch(() => []);
  function list({ name, choices }) {
    const options = Object.fromEntries(choices.map((each, at) => [at, each.label || each.code]));
    const chosen = choices.findIndex((each) => each.chosen);
    if (chosen < 0) options[chosen] = "–";
    return select(`dimension-${name}`, name, options, String(chosen), (at) => {
      CHOSEN.write(`dimension-${name}`);
      location.replace(recordHref({ source, id: choices[at].id })); // Back leads to the results
    });
  }
  return dimensions.length > 0 && h("div.buttons.settings", {}, dimensions.map(list));
}

export function lastDimension() {
  const id = CHOSEN.read();
  CHOSEN.write("");
  return id;
}

export async function observed(record) {
  const { source, id, title, observations } = record;
  const series = `${source}:${id}`;
  const rows = observations.map(({ period, value, flag }) => [
    period,
    value === null ? "–" : number(value),
    flag,
  ]);
  return [
    await narrowing(record),
    chart({ series }, `Chart of ${title}`),
    h(
      "p.buttons",
      {},
      h(
        "a.button.small",
        { href: address("series", { source, id }), download: `${id}.csv` },
        "Download CSV",
      ),
      h(
        "a.button.small",
        { href: address("compare", { series, format: "xlsx" }), download: `${id}.xlsx` },
        "Download Excel",
      ),
      h(
        "a.button.small",
        { href: within({ view: "compare", series }) },
        "As an index or rate of change",
      ),
    ),
    h(
      "details.values",
      { id: "values" },
      h("summary", {}, "All values"),
      table(["Period", "Value", "Flag"], rows),
    ),
  ];
}

/** Pairs of a name and its content. */
export function seriesFacts({ unit, region, frequency, dimensions, subjects, citation }) {
  const { agency, dataset, released, file, link } = citation;
  const others = Object.entries(dimensions)
    .filter(
      ([name, { code, label }]) =>
        !(name in subjects) && ![unit, region, frequency].includes(label || code),
    )
    .map(([name, { code, label }]) => [
      name,
      [label || code, label && label !== code && h("small", {}, ` ${code}`)],
    ]);
  return [
    ["Unit", unit],
    ["Region", region],
    ["Frequency", frequency],
    ...others,
    ["Published by", agency],
    ["Data set", dataset],
    ["Released", released],
    ["File", file],
    ["Link", external(link) ?? link],
  ];
}
