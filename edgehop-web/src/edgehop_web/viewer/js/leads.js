// Whether the edges are all the uses that there are, and if not, the signs of others.

import { rows } from "./cards.js";
import { element, prose } from "./dom.js";
import { siteRow } from "./sites.js";
import { section } from "./summary.js";

const LEADS_AT_FIRST = 3; // each takes several lines, and the answer's own lists come below
const KINDS = {
  literal: "in a string",
  unread: "unread file",
  unparsed: "not parsed",
  unfollowed: "not followed",
  unchecked: "not checked",
};

/** Nothing for a scene that was not asked who uses something. */
export function leadSection({ certain, leads = [], totalLeads }, context) {
  if (certain === undefined) return undefined;
  if (certain) return element("section.certain", {}, element("p.muted", {}, "Certain: there is no sign of a use that the graph lacks."));
  const leadRow = ({ kind, reason, sourceDoc, line }) =>
    siteRow({ label: [element("span.tag.changed", {}, KINDS[kind] ?? kind), " ", prose(reason)], sourceDoc, line }, context);
  return section("Leads: it may have other uses", totalLeads, rows(leads, leadRow, { total: totalLeads, atFirst: LEADS_AT_FIRST }));
}
