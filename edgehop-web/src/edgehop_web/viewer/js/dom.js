// Builds elements. Strings only ever become text nodes, so a repository's words are never read as markup.

/** `element("a.big.red", { href, onclick, style: { "--hue": 20 } }, "text", child)`. Empty children are left out. */
export function element(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(properties)) {
    if (value === undefined || value === null) continue;
    if (name === "style") Object.entries(value).forEach(([key, setting]) => made.style.setProperty(key, setting));
    else if (name.startsWith("on")) made.addEventListener(name.slice(2), value);
    else if (name in made && name !== "list") made[name] = value;
    else made.setAttribute(name, value);
  }
  return fill(made, ...children);
}

export function fill(parent, ...children) {
  parent.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return parent;
}

/** Fills a region anew and, if the keyboard was in it, puts it back on the control at the same place. */
export function refill(parent, ...children) {
  const controls = () => [...parent.querySelectorAll("a, button, input, select")];
  const position = controls().indexOf(document.activeElement);
  fill(parent, ...children);
  controls()[position]?.focus({ preventScroll: true });
}

/** A message of ours, with its `quoted` parts as code. */
export const prose = (text = "") => text.split("`").map((part, position) => (position % 2 ? element("code", {}, part) : part));

/** A name or a route that may be broken between its words. */
export const breakable = (text) => text.replace(/([a-z])(?=[A-Z])|(.)(?=[/.])/g, "$&\0").split("\0").map((word) => [word, element("wbr")]);

export const byId = (id) => document.getElementById(id);

export const number = (value) => value.toLocaleString("en");

/** A plural such as "routes" or "symbols added", in the singular if there is one of it. */
export function nounFor(count, plural) {
  if (count !== 1 || plural.startsWith("across")) return plural;
  return plural.replace(/ies\b/g, "y").replace(/(?<=\w\w[^s\s])s\b/g, "").replace(" and ", " or ");
}

export const counted = (count, plural) => `${number(count)} ${nounFor(count, plural)}`;

export function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key).push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
