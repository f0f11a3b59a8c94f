// A dungeon's causal links, in words. The facts are those of bridges/agent/domain.pddl.

/** "bridge2" as "bridge 2", "area3" as "area 3", and "door-a" as "door A". */
export const said = (name) =>
  name
    .replace(/\b(bridge|area)(?=\d)/g, "$1 ")
    .replace(/\bdoor-(.)/, (_, key) => `door ${key.toUpperCase()}`);

const joins = (gate, _head, _end, from, to) => `${gate} leads from ${from} to ${to}`;
const WORDS = {
  in: (area) => `it is in ${area}`,
  has: (key) => `it has key ${key}`,
  opened: (door) => `${door} is open`,
  down: (bridge) => `${bridge} is down`,
  lies: (key, _place, area) => `key ${key} lies in ${area}`,
  unlocks: (_key, door, _side, area) => `${door} can be opened from ${area}`,
  "way-out": (_exit, area) => `the exit lies in ${area}`,
  adjoins: (from, to) => `${from} adjoins ${to}`,
  leads: joins,
  spans: joins,
  "spans-later": joins,
};

/** Such as "key b lies in area 2". A fact of another domain is left as it is. */
export function inWords(fact) {
  const [name, ...terms] = fact.slice(1, -1).split(" ");
  return Object.hasOwn(WORDS, name) ? WORDS[name](...terms.map(said)) : fact;
}
