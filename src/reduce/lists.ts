import { groupedBy } from '../core/lists.ts';

/** The first of every list, then the second of every list, and so on, up to `limit` items. */
export function inTurns<Item>(lists: readonly (readonly Item[])[], limit: number): Item[] {
  const items: Item[] = [];
  for (let turn = 0, open = lists; open.length > 0 && items.length < limit; turn++) {
    open = open.filter((list) => list.length > turn);
    for (const list of open.slice(0, limit - items.length)) items.push(list[turn] as Item);
  }
  return items;
}

export function smallestFirst<Item>(groups: Iterable<Item[]>): Item[][] {
  return [...groups].sort((a, b) => a.length - b.length);
}

/** Groups by a number, the lowest first. */
export function inLevels<Item>(items: readonly Item[], levelOf: (item: Item) => number): Item[][] {
  return [...groupedBy(items, levelOf)].sort(([a], [b]) => a - b).map(([, level]) => level);
}

export function firstOfEach<Item>(items: readonly Item[], keyOf: (item: Item) => unknown): Item[] {
  return Array.from(groupedBy(items, keyOf).values(), ([first]) => first as Item);
}

/** Up to `count` items from all through the list. The stride is irregular, so that it cannot fall in step with a cycle. */
export function spreadOver<Item>(items: readonly Item[], count: number): readonly Item[] {
  if (items.length <= count) return items;
  const stride = items.length / count;
  return Array.from({ length: count }, (_, at) => items[Math.floor((at + ((at * 0.618) % 1)) * stride)] as Item);
}

/** The share of the items that pass a test, judged from a sample. */
export function shareOf<Item>(items: readonly Item[], test: (item: Item) => boolean): number {
  const sample = spreadOver(items, 200);
  return sample.filter(test).length / Math.max(1, sample.length);
}

export function bothEnds<Item>(items: readonly Item[], first: number, last: number): Item[] {
  return items.length <= first + last ? [...items] : [...items.slice(0, first), ...items.slice(items.length - last)];
}

/** The first third of a list takes turns with the rest, which goes backwards from the end. */
export function fromBothEnds<Item>(items: readonly Item[]): Item[] {
  const split = Math.ceil(items.length / 3);
  return inTurns([items.slice(0, split), items.slice(split).reverse()], items.length);
}
