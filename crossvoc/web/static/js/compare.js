// Series in one chart and one table, made comparable.

import { address, get } from "./api.js";
import { backLink } from "./back.js";
import { chart } from "./chart.js";
import { h, section, select, table } from "./dom.js";
import { halves, recordHref, setting, toggled } from "./state.js";
import { number } from "./wording.js";

const FREQUENCIES = ["annual", "half-yearly", "quarterly", "monthly"];
const SCALES = {
  values: "Values",
  index: "Index",
  period: "Change on the period before",
  year: "Change on a year before",
};
const RULES = {
  "": "Choose…",
  mean: "Mean (prices, rates)",
  sum: "Sum (flows)",
  first: "First value",
  last: "Last value (stocks)",
};
const FILES = { csv: "CSV", xlsx: "Excel", svg: "SVG" };

const named = (values) => Object.fromEntries(values.map((each) => [each, each]));

/** Series of different frequencies meet at the lowest. Only the user can say by which rule. */
function frequencies(records, state) {
  const own = [...new Set(records.map((each) => each.frequency))];
  const lowest = FREQUENCIES.findIndex((each) => own.includes(each));
  const end = lowest < 0 ? FREQUENCIES.length : lowest + (own.length > 1);
  const offered = FREQUENCIES.slice(0, end);
  const frequency = state.get("frequency") ?? (own.length > 1 ? offered.at(-1) : null);
  const options = { ...(own.length === 1 && { "": own[0] || "as published" }), ...named(offered) };
  const controls = [
    offered.length > 0 &&
      select("frequency", "Frequency", options, frequency, setting("frequency")),
    frequency && select("rule", "Combine by", RULES, state.get("rule"), setting("rule")),
  ];
  return [{ frequency, rule: frequency && state.get("rule") }, controls];
}

/** Series of different units start as an index, from the first period in which all have a value. */
function scales({ rows, has_chart }, records, state) {
  const bases = rows
    .filter(([, ...values]) => values.every((value) => value > 0))
    .map(([period]) => period);
  const differ = !has_chart && new Set(records.map((each) => each.unit)).size > 1;
  const { index: _, ...withoutIndex } = SCALES;
  const options = bases.length ? SCALES : withoutIndex;
  const scale =
    Object.keys(options).find((each) => each === state.get("scale")) ??
    (differ && bases.length ? "index" : "values");
  const index =
    scale === "index" ? (bases.find((each) => each === state.get("base")) ?? bases[0]) : null;
  const controls = [
    select("scale", "Show", options, scale, setting("scale")),
    index && select("base", "100 in", named(bases), index, setting("base")),
  ];
  return [{ index, growth: ["period", "year"].includes(scale) ? scale : null }, controls];
}

function shown({ header, rows, has_chart }, parameters) {
  const file = ([format, name]) =>
    (has_chart || format !== "svg") &&
    h(
      "a.button.small",
      { href: address("compare", { ...parameters, format }), download: `series.${format}` },
      `Download ${name}`,
    );
  const converts = parameters.index || parameters.growth || parameters.rule;
  const cell = (value) =>
    value === null
      ? "–"
      : converts
        ? value.toLocaleString("en", { maximumFractionDigits: 2 })
        : number(value);
  return [
    has_chart
      ? chart(parameters, `Chart of ${header.slice(1).join("; ")}`)
      : h(
          "p.notice",
          {},
          "A chart shows up to ten series of one unit. Choose an index or a rate of change, or remove some.",
        ),
    h("p.buttons", {}, Object.entries(FILES).map(file)),
    h(
      "details.values",
      { id: "values" },
      h("summary", {}, "All values"),
      table(
        ["Period", ...header.slice(1)],
        rows.map(([period, ...values]) => [period, ...values.map(cell)]),
      ),
    ),
  ];
}

async function comparison(series, records, state) {
  const [lowering, controls] = frequencies(records, state);
  const form = () => h("div.buttons.settings", {}, controls);
  if (lowering.frequency && !lowering.rule)
    return [
      form(),
      h("p.notice", {}, `Choose how values are combined into ${lowering.frequency} ones.`),
    ];
  try {
    const plain = await get("compare", { series, ...lowering });
    const [scaling, more] = scales(plain, records, state);
    controls.push(more);
    const parameters = { series, ...lowering, ...scaling };
    const scaled = scaling.index || scaling.growth ? await get("compare", parameters) : plain;
    return [form(), shown(scaled, parameters)];
  } catch (error) {
    return [form(), h("p.notice.bad", { role: "alert" }, error.message)];
  }
}

export async function compareView(state) {
  const series = state.getAll("series");
  const records = await Promise.all(
    series.map(halves).map(([source, id]) => get("record", { source, id })),
  );
  const item = (record, at) =>
    h(
      "li",
      {},
      h(
        "div",
        {},
        h("a", { href: recordHref(record) }, record.title || record.id),
        h(
          "p.about",
          {},
          [record.source, record.unit, record.frequency].filter(Boolean).join(" · "),
        ),
      ),
      series.length > 1 &&
        h(
          "a.button.small",
          { href: toggled("series", series[at]), "aria-label": `Remove ${record.title}` },
          "Remove",
        ),
    );
  const content = h(
    "div.page.narrow.stacked",
    {},
    backLink(),
    h("h1", {}, "Compare series"),
    await comparison(series, records, state),
    section("Series", h("ul.listed", {}, records.map(item))),
  );
  return { title: "Compare series", content };
}
