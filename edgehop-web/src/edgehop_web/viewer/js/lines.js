// How Cytoscape draws the lines between cards.

import { edgeType } from "./vocabulary.js";

const LABEL_RIM = 8; // by which two labels' boxes may overlap, and their letters not

export const colourOf = (line) => (line.mark ? `--${line.mark}` : (line.look ?? edgeType(line.type)).colour);

/** On a map, where a line stands for edges of many types, only trust shows. */
export function dashOf(line, weighted) {
  if (line.look && line.trust !== "ambiguous") return line.look.dash;
  if (line.trust === "ambiguous" || (edgeType(line.type).faint && !weighted)) return "dotted";
  return line.trust === "extracted" ? "solid" : "dashed";
}

/** The stylesheet in the present theme's colours. Nodes are invisible: they only anchor lines to the cards. */
export function stylesheet() {
  const page = getComputedStyle(document.documentElement);
  const value = (variable) => page.getPropertyValue(variable).trim();
  const colour = (edge) => value(edge.data("colour"));
  return [
    { selector: "core", style: { "active-bg-opacity": 0 } },
    {
      selector: "node",
      style: { shape: "rectangle", width: "data(width)", height: "data(height)", "background-opacity": 0, events: "no" },
    },
    {
      selector: "edge",
      style: {
        width: "data(width)",
        "line-color": colour,
        "line-style": "data(dash)",
        "line-dash-pattern": [7, 3],
        "target-arrow-shape": "triangle",
        "target-arrow-color": colour,
        "arrow-scale": 0.8,
        "curve-style": "unbundled-bezier",
        "edge-distances": "endpoints",
        "source-endpoint": (edge) => edge.data("from"),
        "target-endpoint": (edge) => edge.data("to"),
        "control-point-weights": (edge) => edge.data("weights"),
        "control-point-distances": (edge) => edge.data("distances"),
        "source-label": "data(label)",
        "source-text-offset": "data(labelOffset)",
        color: colour,
        "font-family": getComputedStyle(document.body).fontFamily,
        "font-size": 11,
        "font-weight": 600,
        "text-background-color": value("--page"),
        "text-background-opacity": 1,
        "text-background-padding": 2,
        "text-background-shape": "round-rectangle",
        "overlay-opacity": 0,
        "z-index": "data(width)",
      },
    },
    { selector: ".chosen, .pointed", style: { "underlay-color": colour, "underlay-opacity": 0.25, "underlay-padding": 5, "z-index": 10 } },
    { selector: ".faded", style: { opacity: 0.12 } },
  ];
}

/** A line as a Cytoscape edge's data. Its control points are measured along and across the straight way. */
export function edgeData(line, source, target, course, { weighted }) {
  const type = edgeType(line.type);
  const [start, controls, end] = [course[0], course.slice(1, -1), course.at(-1)];
  const [dx, dy] = [end.x - start.x, end.y - start.y];
  const length = Math.hypot(dx, dy) || 1;
  return {
    line,
    colour: colourOf(line),
    dash: dashOf(line, weighted),
    width: (type.hop ? 2 : 1.3) + (weighted ? Math.min(Math.log10(line.count) * 0.6, 2) : 0),
    label: (line.look ?? type).label ?? "",
    // Lines that converge have their middles close together, so a label stays near its source.
    labelOffset: Math.min(length * 0.45, weighted ? 26 : 38),
    from: `${start.x - source.x}px ${start.y - source.y}px`,
    to: `${end.x - target.x}px ${end.y - target.y}px`,
    weights: controls.map(({ x, y }) => ((x - start.x) * dx + (y - start.y) * dy) / length ** 2),
    distances: controls.map(({ x, y }) => ((y - start.y) * dx - (x - start.x) * dy) / length),
  };
}

/** Of labels that would be written over one another, leaves the first. */
export function dropCoveredLabels(edges) {
  const only = { includeNodes: false, includeEdges: false, includeMainLabels: false, includeOverlays: false, includeUnderlays: false };
  const overlap = (a, b) => Math.min(a.x2, b.x2) - Math.max(a.x1, b.x1) > LABEL_RIM && Math.min(a.y2, b.y2) - Math.max(a.y1, b.y1) > LABEL_RIM;
  const kept = [];
  for (const edge of edges.filter((each) => each.data("label"))) {
    const box = edge.boundingBox(only);
    if (kept.some((other) => overlap(box, other))) edge.data({ label: "" });
    else kept.push(box);
  }
}
