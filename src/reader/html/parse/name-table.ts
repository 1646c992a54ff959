const BUCKETS = 1024;
const bucketOf = (firstCharacter: number, length: number): number => ((length & 31) << 5) | (firstCharacter & 31);

/** Finds a tag or attribute by its place in the source, in any letter case, without cutting a string out. */
export class NameTable<Entry extends { name: string }> {
  private readonly buckets: Entry[][] = Array.from({ length: BUCKETS }, () => []);

  constructor(entries: Iterable<Entry>) {
    for (const entry of entries) this.buckets[bucketOf(entry.name.charCodeAt(0), entry.name.length)]?.push(entry);
  }

  find(source: string, start: number, end: number): Entry | undefined {
    const length = end - start;
    const bucket = this.buckets[bucketOf(source.charCodeAt(start), length)] as Entry[];
    for (let candidate = 0; candidate < bucket.length; candidate++) {
      const entry = bucket[candidate] as Entry;
      let matched = 0;
      while (matched < length && (source.charCodeAt(start + matched) | 32) === entry.name.charCodeAt(matched))
        matched++;
      if (matched === length && length === entry.name.length) return entry;
    }
    return undefined;
  }
}
