// A listing of source lines, with some marked and scrolled to.

import { element, number, prose } from "./dom.js";

const KEYWORDS = new Set(`abstract as async await break case catch class const continue def default do else enum export
  extends false finally fn for foreach from fun func function if impl implements import in interface internal is let
  namespace new null override package partial private protected pub public readonly record return sealed static struct
  switch this throw true try type using val var virtual void while with yield`.split(/\s+/));
const HASH_COMMENTS = /\.(py|pyi|rb)$/;
const TOKENS = String.raw`|("(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*')|\w+`;
const LONGEST_COLOURED = 400;

/** The heading and the lines of some `[first, last]` ranges of a file; or why they cannot be shown. */
export async function excerpt(data, where, { sourceDoc, ranges }, remark) {
  const [first, last] = [ranges[0][0], ranges.at(-1)[1]];
  const heading = element("h3", {}, pathLabel(sourceDoc, first), remark && element("span.remark", {}, remark));
  try {
    const found = await data.ask("source", { ...where, path: sourceDoc, first, last });
    const isCut = found.firstLine + found.lines.length <= Math.min(last, found.totalLines);
    const tally = isCut && element("p.muted", {}, `Showing ${number(found.lines.length)} of ${number(found.totalLines)} lines`);
    return [heading, tally, listing(found, (line) => ranges.some(([low, high]) => low <= line && line <= high))];
  } catch (error) {
    return [heading, element("p.muted", {}, prose(error.message))];
  }
}

/** A path that gives up its folders when it is short of room, and never its file's name or the line. */
export function pathLabel(path, line) {
  const cut = path.lastIndexOf("/") + 1;
  return element("span.path", { title: path },
    cut > 0 && element("span.folders.clipped", {}, element("bdi", {}, path.slice(0, cut))),
    element("span.filename", {}, path.slice(cut) + (line ? `:${line}` : "")));
}

export function listing({ path, firstLine, lines }, isMarked) {
  const comment = HASH_COMMENTS.test(path) ? "(#.*)" : String.raw`(\/\/.*|\/\*.*?(?:\*\/|$)|^\s*\*(?:[ /].*)?$)`;
  const pattern = new RegExp(comment + TOKENS, "g");
  // A single marked line is read with those around it, whose nesting must then show.
  const reach = lines.filter((_, at) => isMarked(firstLine + at)).length === 1 ? [-2, -1, 0, 1, 2] : [0];
  const read = lines.filter((text, at) => text.trim() && reach.some((step) => isMarked(firstLine + at + step)));
  const indent = Math.min(...read.map(indentOf));
  const shown = lines.map((text, at) =>
    element(isMarked(firstLine + at) ? "span.line.marked" : "span.line", { "data-number": firstLine + at },
      coloured(text.slice(Math.min(indent, indentOf(text))), pattern)));
  return element("div.source", { tabIndex: 0, role: "region", "aria-label": "Source" }, element("code", {}, shown));
}

export function scrollToMark(view) {
  view.scrollTop = (view.querySelector(".marked")?.offsetTop ?? 0) - 36;
}

const indentOf = (text) => text.length - text.trimStart().length;

/** Enough colour to read by, in any language; it is not a parser. */
function coloured(text, pattern) {
  if (text.length > LONGEST_COLOURED) return text;
  const parts = [];
  let done = 0;
  for (const { 0: token, 1: comment, 2: string, index } of text.matchAll(pattern)) {
    const kind = comment ? "comment" : string ? "string" : KEYWORDS.has(token) && "keyword";
    if (!kind) continue;
    parts.push(text.slice(done, index), element(`span.${kind}`, {}, token));
    done = index + token.length;
  }
  return [...parts, text.slice(done)];
}
