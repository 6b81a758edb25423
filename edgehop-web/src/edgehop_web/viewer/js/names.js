// What a written name means in a standalone file, by the rules of the server's short names.

import { groupBy } from "./dom.js";

const KINDS = /^(Namespace|NamedType|Method|Property|Field|Event):(?!:)/;
const ROUTE = /^(?:([A-Za-z]+|\*) +)?(\/(?!.*:\d)\S*)$/;
const PLACE = /^(.+?):(\d+)(?:[:,-][\d,]*)?$/;
const NAMED_AFTER_CODE = ["sql", "config"];

export const isTail = (tail, path) => `/${path}`.endsWith(`/${tail}`);
const orElse = (found, other) => (found.length ? found : other());

function withoutGenerics(text) {
  const shorter = text.replace(/<[^<>]*>/g, "");
  return shorter === text ? text : withoutGenerics(shorter);
}

/** `[Kind:][path#]Owner.Name[(types)][@suffix]`, in its parts. */
function parse(text) {
  const kind = text.match(KINDS)?.[1];
  const [, body, suffix] = text.replace(KINDS, "").match(/^(.+?)(?:(?<![./|#(,]) ?@([^#]*))?$/s) ?? ["", ""];
  const [, path, rest] = body.match(/^(?:(?:\w+\|)?([^#]*[^#.])#)?(.*)$/s);
  const [, name, listed] = withoutGenerics(rest).match(/^([^(]*)(?:\((.*)\))?/s);
  const parameters = listed?.replace(/\b\w+\./g, "").split(",").map((each) => each.trim()).filter(Boolean);
  return { kind, path, suffix, parameters, segments: name.trim().split(" ").at(-1).split(/\.|::/) };
}

function isSameType(written, type) {
  const forms = [written, written.replace(/\s+\w+(\s*=.*)?$/, "")];
  return forms.some((form) => form.replaceAll(" ", "") === withoutGenerics(type).replaceAll(" ", ""));
}

/** `spellings` has each card's `[segments, parameters, path, suffix]`, and `served` the `[position, route]` of each route. */
export function namesOf({ cards, details, spellings, served }, graph) {
  const symbols = cards.map((card, position) => {
    const [segments, parameters, , suffix] = spellings[position];
    return { card, segments, parameters, suffix, parts: details[position].parts ?? [] };
  });
  const byName = groupBy(symbols, ({ segments }) => segments.at(-1).toLowerCase());
  const byFile = groupBy(symbols, ({ card }) => card.sourceDoc);
  const named = (name) => byName.get(name.toLowerCase()) ?? [];

  function matches(written, { card, segments, parameters, suffix }, fold) {
    if (fold(segments.slice(-written.segments.length).join(".")) !== fold(written.segments.join("."))) return false;
    if ((written.kind && written.kind !== card.kind) || (written.path && !isTail(written.path, card.sourceDoc))) return false;
    if (written.suffix && ![suffix, card.tier].includes(written.suffix) && !isTail(written.suffix, card.sourceDoc)) return false;
    if (!written.parameters || (!parameters && card.kind === "Method")) return true;
    return parameters?.length === written.parameters.length && written.parameters.every((each, at) => isSameType(each, parameters[at]));
  }

  function chosen(written, fold) {
    const all = named(written.segments.at(-1)).filter((symbol) => matches(written, symbol, fold));
    const found = orElse(all.filter(({ card }) => !NAMED_AFTER_CODE.includes(card.language)), () => all);
    const hasType = found.some(({ card }) => card.kind === "NamedType");
    return found.filter(({ card }) => !hasType || card.flavor !== "constructor");
  }

  const spelled = (written) => orElse(chosen(written, String), () => chosen(written, (text) => text.toLowerCase()));
  const byShortName = (text) => orElse(spelled(parse(text)), () => named(text));

  /** A member that is named through a type which inherits it: those of the nearest bases that have one. */
  function inherited(text) {
    const written = parse(text);
    if (written.segments.length < 2) return [];
    const members = spelled({ ...written, segments: written.segments.slice(-1), path: undefined, suffix: undefined });
    let types = spelled({ ...written, segments: written.segments.slice(0, -1), parameters: undefined, kind: "NamedType" }).map(({ card }) => card.id);
    for (const seen = new Set(types); types.length; types = types.flatMap(graph.basesOf).filter((id) => !seen.has(id) && seen.add(id))) {
      const declared = new Set(types.flatMap(graph.membersOf));
      const found = members.filter(({ card }) => declared.has(card.id));
      if (found.length) return found;
    }
    return [];
  }

  function inFiles(path, choose) {
    const wanted = path.replaceAll("\\", "/").toLowerCase();
    const paths = byFile.has(path) ? [path] : [...byFile.keys()].filter((each) => each && isTail(wanted, each.toLowerCase()));
    return paths.flatMap((each) => choose(byFile.get(each)));
  }

  const ofKind = (found, kind) => found.filter(({ card }) => card.kind === kind);
  const outermost = (found) => orElse(ofKind(found, "Namespace"), () => ofKind(found, "NamedType"));
  const namedAt = (found, line) => found.filter(({ card }) => card.line === line && card.kind !== "Namespace");

  function innermost(found, line) {
    const extent = ({ parts }) => parts[0].ranges[0][1] - parts[0].ranges[0][0];
    const around = found.filter(({ parts }) => parts[0]?.ranges.some(([first, last]) => first <= line && line <= last));
    return around.sort((a, b) => extent(a) - extent(b)).slice(0, 1);
  }

  function serving(text) {
    const [, verb, template] = text.match(ROUTE) ?? [];
    const plain = (each) => each.toLowerCase().replace(/\/$/, "");
    const isMeant = (route) => {
      const [, ownVerb = "GET", own] = route.match(ROUTE) ?? [];
      return own && plain(own) === plain(template) && (!verb || [verb.toUpperCase(), "*"].includes(ownVerb));
    };
    const found = groupBy(template ? served.filter(([, route]) => isMeant(route)) : [], ([position]) => position);
    return [...found].map(([position, routes]) => ({ ...cards[position], route: routes.length === 1 ? routes[0][1] : undefined }));
  }

  /** The cards of all that an id, a short name, a file or `path:line` may mean. */
  function meanings(text) {
    if (graph.cardOf(text)) return [graph.cardOf(text)];
    const [, name, line] = text.match(PLACE) ?? [];
    const atLine = (found) => orElse(namedAt(found, Number(line)), () => innermost(found, Number(line)));
    const found = name
      ? orElse(namedAt(byShortName(name), Number(line)), () => inFiles(name, atLine))
      : orElse(byShortName(text), () => inFiles(text, outermost));
    return orElse(found, () => inherited(text)).map(({ card }) => card);
  }

  return {
    meanings,
    /** The same, or a route's handlers, with that `route`. */
    resolve: (text) => orElse(serving(text.trim()), () => meanings(text.trim())),
  };
}
