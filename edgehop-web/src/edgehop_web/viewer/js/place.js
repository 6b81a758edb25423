// Keeps the reader's place in a region that is filled anew: how far its lists are unfolded, its scroll and the focus.

import { showRows } from "./cards.js";
import { scrollToMark } from "./source.js";

const PLACES_KEPT = 100;
const places = new Map();
const showing = new WeakMap(); // for each region, the key of what is in it

const controlsOf = (region) => [...region.querySelectorAll("a, button, [tabindex]")];
const listsOf = (region) => [...region.querySelectorAll(".rows")];
const sourcesOf = (region) => [...region.querySelectorAll(".source")];

/** Runs `refill`. `key` names the new content, whose place is restored if it has one. */
export function keepingPlace(region, key, refill) {
  const hadFocus = region.contains(document.activeElement);
  const isSame = showing.get(region) === key;
  if (showing.has(region) && !region.hidden) remember(region);
  refill();
  showing.set(region, key);
  const place = places.get(key) ?? { lengths: [], scroll: 0 };
  listsOf(region).forEach((list, position) => showRows(list, place.lengths[position] ?? 0));
  sourcesOf(region).forEach(scrollToMark);
  region.scrollTop = place.scroll;
  const isAdrift = !isSame && place.focus >= 0 && document.activeElement === document.body;
  if (hadFocus || isAdrift) (controlsOf(region)[place.focus] ?? controlsOf(region)[0])?.focus({ preventScroll: true });
}

function remember(region) {
  const key = showing.get(region);
  places.delete(key);
  places.set(key, {
    lengths: listsOf(region).map((list) => list.querySelectorAll(":scope > .row").length),
    scroll: region.scrollTop,
    focus: controlsOf(region).indexOf(document.activeElement),
  });
  if (places.size > PLACES_KEPT) places.delete(places.keys().next().value);
}
