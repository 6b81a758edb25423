// How the system map draws its lines: by the kind of traffic, since nearly all of it is inferred.

import { bundled } from "./visible.js";
import { edgeType } from "./vocabulary.js";

const LOOKS = new Map([
  ["HTTP", { colour: "--edge-hop", dash: "solid" }],
  ["RPC", { colour: "--edge-type", dash: "solid" }],
  ["message", { colour: "--edge-render", dash: "dashed" }],
]);
const OTHER = { colour: "--accent", dash: "solid" };
const DATA = { legend: "data", colour: "--edge", dash: "solid" };

export function trafficLines(links, cards) {
  const lines = bundled(links);
  const between = (source, target) => links.filter((link) => link.source === source && link.target === target);
  const isFrontEnd = (id) => cards.get(id).flavor === "front end";
  const sent = (id) => lines.filter((line) => line.source === id).length;
  const isMessage = (line) => edgeType(line.type).label === "message";

  /** Of two opposite lines, one goes forwards: a front end's, a request, or that of the busier sender. */
  function runsBack(line) {
    if (isFrontEnd(line.source) !== isFrontEnd(line.target)) return isFrontEnd(line.target);
    const opposite = lines.find((each) => each.source === line.target && each.target === line.source);
    if (!opposite) return false;
    if (isMessage(line) !== isMessage(opposite)) return isMessage(line);
    return sent(line.source) === sent(line.target) ? line.source > line.target : sent(line.source) < sent(line.target);
  }

  return lines.map((line) => {
    const kinds = [...new Set(between(line.source, line.target).map((link) => edgeType(link.type).label))];
    const { hop, label } = edgeType(line.type);
    const look = hop ? { legend: label, ...(LOOKS.get(label) ?? OTHER), label: kinds.length > 1 ? kinds.join(" + ") : "" } : DATA;
    return { ...line, look, runsBack: runsBack(line) };
  });
}
