/**
 * Replicas repeat each other's text and labels, and JSON parsing makes a copy of each. Records keep one copy instead,
 * which saves about a fifth of their memory. Forgetting an entry costs only that saving, so a full table is emptied.
 */
class InternTable<T> {
  private readonly values = new Map<string, T>();

  constructor(private readonly capacity: number) {}

  intern(key: string, value: T): T {
    if (key.length > MAX_KEY_LENGTH) return value;
    const known = this.values.get(key);
    if (known !== undefined) return known;
    if (this.values.size >= this.capacity) this.values.clear();
    this.values.set(key, value);
    return value;
  }
}

const MAX_KEY_LENGTH = 2048;
/** Room for the names of 5,000 nodes, among many images and namespaces. */
const texts = new InternTable<string>(30_000);
const objects = new InternTable<object>(10_000);

export function internText<T extends string | null>(text: T): T {
  return text === null ? text : (texts.intern(text, text) as T);
}

/** For plain data that is never changed. */
export function internData<T extends object | null>(data: T): T {
  return data === null ? data : (objects.intern(JSON.stringify(data), data) as T);
}
