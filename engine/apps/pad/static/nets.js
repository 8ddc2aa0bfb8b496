// The panel's controls that join two nets or split one. The two chosen endpoints are highlighted.

import { getById, reportErrors, setOptions } from "./dom.js";
import { editCorrections } from "./history.js";
import { highlightRemark } from "./rendering.js";
import { state } from "./state.js";

const selects = ["first-endpoint", "second-endpoint"].map(getById);

const getChosenEndpoints = () =>
  selects.map(({ value }) => state.result.endpoints.find(({ name }) => name === value));
const isJoin = ([first, second]) => !first?.nets.some((net) => second?.nets.includes(net));

function renderChoice() {
  const [first, second] = getChosenEndpoints();
  getById("net-submit").textContent = isJoin([first, second]) ? "Join" : "Split";
  getById("net-submit").disabled = !first || !second || first === second;
  if (first && second) highlightRemark({ ink: [], symbols: [first.symbol, second.symbol] });
}

/** The first endpoint is a terminal of `symbol` or, for a wire, any endpoint of its net. */
export function renderNetControls(symbol) {
  const { endpoints, symbols } = state.result;
  const starts = endpoints.filter(
    (endpoint) => endpoint.symbol === symbol?.id || endpoint.nets.includes(symbol?.net),
  );
  getById("nets").hidden = !starts.length;
  if (!starts.length) return;
  const labels = new Map(symbols.map(({ id, label }) => [id, label]));
  const toOption = ({ name, symbol: id, nets }) => [
    name,
    [name, labels.get(id), nets.length && `on ${nets.join(", ")}`].filter(Boolean).join(" "),
  ];
  setOptions(selects[0], starts.map(toOption), starts[0].name);
  setOptions(selects[1], [["", "a wire or terminal…"], ...endpoints.map(toOption)], "");
  renderChoice();
}

for (const select of selects) select.onchange = renderChoice;
getById("net-submit").onclick = reportErrors(() => {
  const [first, second] = getChosenEndpoints();
  const { revision } = state.result;
  return editCorrections("correct_nets", {
    first: first.name,
    second: second.name,
    isJoin: isJoin([first, second]),
    revision,
  });
});
