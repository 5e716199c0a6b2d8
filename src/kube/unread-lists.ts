const [QUOTE, BACKSLASH, COMMA, COLON, NEWLINE] = [0x22, 0x5c, 0x2c, 0x3a, 0x0a];
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT] = [0x5b, 0x5d, 0x7b];

/** Lists that nothing reads, at any depth of any kind. They are most of a pod's bytes. */
const UNREAD = ['managedFields', 'env', 'envFrom', 'command', 'args', 'volumeMounts', 'sources', 'images'].map((key) =>
  Buffer.from(`"${key}":`),
);

/**
 * The text of the JSON in `bytes`, with the unread lists emptied. Stepping over them is several times cheaper than
 * parsing them. It overwrites `bytes`. JSON that is indented or cut short is left as it is.
 */
export function withoutUnreadLists(bytes: Buffer): string {
  let [written, read] = [0, 0];
  for (let at = bytes.indexOf(OPEN_LIST); at >= 0; at = bytes.indexOf(OPEN_LIST, at + 1)) {
    if (!followsUnreadKey(bytes, at)) continue;
    const end = endOfList(bytes, at);
    if (end < 0) break;
    bytes.copyWithin(written, read, at + 1);
    written += at + 1 - read;
    read = at = end;
  }
  bytes.copyWithin(written, read);
  return bytes.toString('utf8', 0, written + bytes.length - read);
}

/** Inside a string every quote has a backslash before it, so `{"env":[` or `,"env":[` can only be a key and its list. */
function followsUnreadKey(bytes: Buffer, at: number): boolean {
  if (bytes[at - 1] !== COLON) return false;
  for (const key of UNREAD) {
    const start = at - key.length;
    if (bytes[start - 1] !== COMMA && bytes[start - 1] !== OPEN_OBJECT) continue;
    let same = 0;
    while (same < key.length && bytes[start + same] === key[same]) same++;
    if (same === key.length) return true;
  }
  return false;
}

/** The position of the bracket that closes the one at `start`, or -1 if the line has none. */
function endOfList(bytes: Buffer, start: number): number {
  const { length } = bytes;
  let depth = 0;
  for (let at = start; at < length; at++) {
    let byte = bytes[at];
    if (byte === QUOTE) {
      while (++at < length && (byte = bytes[at]) !== QUOTE) if (byte === BACKSLASH) at++;
    } else if (byte === OPEN_LIST) depth++;
    else if (byte === CLOSE_LIST && --depth === 0) return at;
    else if (byte === NEWLINE) break;
  }
  return -1;
}
