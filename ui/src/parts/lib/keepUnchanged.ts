/** `fresh`, with the known object for each item that has not changed, so that React need not draw it again. */
export function keepUnchanged<T extends { id: string }>(known: T[], fresh: T[]): T[] {
  const byId = new Map(known.map((item) => [item.id, item]));
  const merged = fresh.map((item) => {
    const old = byId.get(item.id);
    return old && (old === item || JSON.stringify(old) === JSON.stringify(item)) ? old : item;
  });
  return merged.length === known.length && merged.every((item, index) => item === known[index]) ? known : merged;
}
