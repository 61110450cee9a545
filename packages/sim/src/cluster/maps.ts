// Collections in a world are never changed, only replaced, so that every copy of a world stays as it was.

export function withEntry<K, V>(map: ReadonlyMap<K, V>, key: K, value: V): ReadonlyMap<K, V> {
  return new Map(map).set(key, value);
}

export function without<K, V>(map: ReadonlyMap<K, V>, key: K): ReadonlyMap<K, V> {
  if (!map.has(key)) return map;
  const copy = new Map(map);
  copy.delete(key);
  return copy;
}

export function sumOf<T>(items: readonly T[], amountOf: (item: T) => number): number {
  let sum = 0;
  for (const item of items) sum += amountOf(item);
  return sum;
}

/** What a user passes in is copied on its way into a world, where it may be frozen. */
export function copyOf<T extends object>(json: T): T {
  return JSON.parse(JSON.stringify(json));
}
