import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { Cluster, User } from '@kubernetes/client-node';
import type { Clock } from './clock.js';
import { quote } from './errors.js';
import { instantOf, isRecord } from './objects.js';

/** A kubeconfig user's `exec`. */
export interface ExecConfig {
  readonly apiVersion?: string;
  readonly command: string;
  readonly args?: readonly string[] | null;
  readonly env?: readonly { readonly name: string; readonly value: string }[] | null;
  readonly provideClusterInfo?: boolean;
}

export type PluginCredential = Pick<User, 'token' | 'certData' | 'keyData'>;

/** Time enough for a person to sign in. */
const TIMEOUT_MS = 300_000;
const MAX_OUTPUT_LENGTH = 1024 * 1024;

/**
 * Runs a credential plugin as kubectl does. The official client's runner cannot be stopped, hides the plugin's prompts,
 * sets no `KUBERNETES_EXEC_INFO`, and runs again for every request unless the credential has an expiry.
 */
export class ExecPlugin {
  private credential: Promise<PluginCredential> | undefined;
  private expiresAt = Infinity;
  private readonly stopping = new AbortController();

  /** `onOutput` gets each line that the plugin prints for a person, such as where to sign in. */
  constructor(
    private readonly config: ExecConfig,
    private readonly cluster: Cluster,
    private readonly clock: Clock,
    private readonly onOutput: (line: string) => void,
  ) {}

  /** Concurrent callers share one run, which goes on when they give up, so that a slow sign-in is not lost. */
  get(): Promise<PluginCredential> {
    if (this.credential && this.clock.now() < this.expiresAt) return this.credential;
    this.expiresAt = Infinity;
    this.credential = this.run().then((output) => this.accept(output));
    this.credential.catch(() => this.forget());
    return this.credential;
  }

  forget(): void {
    this.credential = undefined;
  }

  stop(): void {
    this.stopping.abort();
  }

  private run(): Promise<string> {
    const { apiVersion, command, args, env, provideClusterInfo } = this.config;
    const cluster = { server: this.cluster.server, 'certificate-authority-data': this.cluster.caData };
    const info = {
      kind: 'ExecCredential',
      apiVersion,
      spec: { interactive: false, ...(provideClusterInfo && { cluster }) },
    };
    const variables = Object.fromEntries((env ?? []).map(({ name, value }) => [name, value]));

    return new Promise((resolve, reject) => {
      const child = spawn(command, args ?? [], {
        env: { ...process.env, ...variables, KUBERNETES_EXEC_INFO: JSON.stringify(info) },
        stdio: ['ignore', 'pipe', 'pipe'],
        signal: this.stopping.signal,
        timeout: TIMEOUT_MS,
      });
      let output = '';
      child.stdout
        .setEncoding('utf8')
        .on('data', (text: string) => (output = (output + text).slice(0, MAX_OUTPUT_LENGTH)));
      createInterface(child.stderr).on('line', this.onOutput);
      child.on('error', ({ code }: NodeJS.ErrnoException) => reject(this.failure(`cannot be run (${code ?? ''})`)));
      child.on('close', (code, signal) =>
        code === 0 ? resolve(output) : reject(this.failure(`failed (${signal ?? `exit code ${code ?? 0}`})`)),
      );
    });
  }

  private accept(output: string): PluginCredential {
    const { token, clientCertificateData: cert, clientKeyData: key, expirationTimestamp: expiry } = statusIn(output);
    const encoded = (pem: unknown): string | undefined =>
      typeof pem === 'string' ? Buffer.from(pem).toString('base64') : undefined;
    // What it printed stays out of the message: it may be the secret itself.
    if (typeof token !== 'string' && typeof cert !== 'string') throw this.failure('printed no ExecCredential');
    this.expiresAt = instantOf(typeof expiry === 'string' ? expiry : null) ?? Infinity;
    return {
      ...(typeof token === 'string' && { token }),
      ...(typeof cert === 'string' && { certData: encoded(cert), keyData: encoded(key) }),
    };
  }

  private failure(predicate: string): Error {
    return new Error(`the credential plugin ${quote(this.config.command, 300)} ${predicate}`);
  }
}

function statusIn(output: string): Record<string, unknown> {
  try {
    const credential: unknown = JSON.parse(output);
    return isRecord(credential) && isRecord(credential.status) ? credential.status : {};
  } catch {
    return {};
  }
}
