import { createReadStream } from 'node:fs';
import { InputError, messageOf, printable } from './errors.js';

const MIB = 1024 * 1024;

const FILE_ERRORS: Readonly<Record<string, string>> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
};

/** Rewords any failure of `read` as one sentence that names the file. `what` is such as `the kubeconfig`. */
export async function reading<T>(what: string, path: string, read: () => Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    const cause = FILE_ERRORS[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);
    throw new InputError(printable(`Cannot read ${what} ${path}: ${cause.replace(/\.$/, '')}.`));
  }
}

/** The bytes of a file, or of standard input for `-`. Pipes work too, so the size is not known beforehand. */
export function openBytes(path: string): AsyncIterable<Buffer> {
  return path === '-' ? process.stdin : createReadStream(path, { highWaterMark: MIB });
}

/** Decodes UTF-8, or the UTF-16 that PowerShell writes, with or without a byte order mark. */
export async function* decodeText(bytes: AsyncIterable<Buffer>): AsyncGenerator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let head = Buffer.alloc(0);
  for await (const chunk of bytes) {
    if (decoder) {
      yield decoder.decode(chunk, { stream: true });
    } else if ((head = Buffer.concat([head, chunk])).length >= 2) {
      decoder = new TextDecoder(encodingOf(head));
      yield decoder.decode(head, { stream: true });
    }
  }
  yield decoder ? decoder.decode() : head.toString('utf8');
}

/** Without a byte order mark, UTF-16 still gives itself away: the first character of these files is ASCII. */
function encodingOf([first, second]: Buffer): string {
  if ((first === 0xff && second === 0xfe) || second === 0) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || first === 0) return 'utf-16be';
  return 'utf-8';
}

export async function readText(path: string, maxMiB: number): Promise<string> {
  let text = '';
  for await (const piece of decodeText(openBytes(path))) {
    text += piece;
    if (text.length > maxMiB * MIB) throw new InputError(`it is larger than ${maxMiB} MiB`);
  }
  return text;
}
