import { hkdfSync } from 'node:crypto';
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { CompactEncrypt, compactDecrypt } from 'jose';

const HEADER = { alg: 'dir', enc: 'A256GCM' };
const ACCEPTED = { keyManagementAlgorithms: [HEADER.alg], contentEncryptionAlgorithms: [HEADER.enc] };

/** The first seals, and any opens, so that replicas can move to a new one in turn. */
export type Secrets = readonly [string, ...string[]];

/** Encrypts and authenticates values that a browser keeps for us. What is sealed for one purpose opens for no other. */
export class Seal<T> {
  private readonly sealingKey: Uint8Array;
  private readonly openingKeys: readonly Uint8Array[];

  constructor(secrets: Secrets, purpose: string) {
    const keyOf = (secret: string): Uint8Array => new Uint8Array(hkdfSync('sha256', secret, purpose, 'gpugraph', 32));
    this.sealingKey = keyOf(secrets[0]);
    this.openingKeys = secrets.map(keyOf);
  }

  close(value: T): Promise<string> {
    const bytes = deflateRawSync(JSON.stringify(value));
    return new CompactEncrypt(bytes).setProtectedHeader(HEADER).encrypt(this.sealingKey);
  }

  /** Null for text that was not sealed here, or has been changed. */
  async open(text: string): Promise<T | null> {
    if (text === '') return null;
    for (const key of this.openingKeys) {
      const opened = await compactDecrypt(text, key, ACCEPTED).catch(() => null);
      if (opened) return JSON.parse(inflateRawSync(opened.plaintext).toString()) as T;
    }
    return null;
  }
}
