import { sleep, type Clock } from '../../kube/clock.js';
import { messageOf } from '../../kube/errors.js';
import { plainGraph, type Graph } from '../pipeline.js';
import { compose, type Sdls } from './compose.js';
import type { RemoteSubgraph } from './remote.js';
import { RemoteClient } from './remote-client.js';
import { stitchedGraph, type StitchParts } from './stitch.js';

export interface SupergraphOptions extends Pick<StitchParts, 'runner' | 'own' | 'subgraph' | 'alwaysPlan'> {
  readonly subgraphs: readonly RemoteSubgraph[];
  readonly pollMs: number;
  readonly clock: Clock;
  readonly onMessage: (level: 'info' | 'warn', message: string) => void;
}

/** Our graph composed with other subgraphs, and kept up with their schemas. It is always the last one that composed. */
export class Supergraph {
  current: Graph;
  /** Resolves once each subgraph has been asked for its schema, whether or not it answered. */
  readonly firstPoll: Promise<unknown>;

  private readonly remotes: readonly RemoteClient[];
  private readonly stopping = new AbortController();
  private readonly polling: Promise<unknown>;
  /** The schemas in `current`, and the latest that were seen. */
  private serving: Sdls = new Map();
  private latest: Sdls = new Map();
  private readonly lastComplaints = new Map<string, string>();

  constructor(private readonly options: SupergraphOptions) {
    const { own, subgraphs, clock, onMessage } = options;
    this.current = plainGraph(own);
    this.remotes = subgraphs.map(
      (subgraph) => new RemoteClient(subgraph, clock, (message) => onMessage('warn', message)),
    );
    // Each is polled on its own, so that one that hangs holds back no other's change.
    const polls = this.remotes.map((remote) => ({ remote, first: this.poll(remote) }));
    this.firstPoll = Promise.all(polls.map(({ first }) => first));
    this.polling = Promise.all(polls.map(({ remote, first }) => first.then(() => this.keepPolling(remote))));
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await Promise.all([this.polling, ...this.remotes.map((remote) => remote.stop())]);
  }

  private async keepPolling(remote: RemoteClient): Promise<void> {
    const { signal } = this.stopping;
    for (;;) {
      await sleep(this.options.clock, this.options.pollMs, signal);
      if (signal.aborted) return;
      await this.poll(remote);
    }
  }

  /** A subgraph that does not answer keeps the schema that it last had. */
  private async poll(remote: RemoteClient): Promise<void> {
    const sdl = await this.sdlOf(remote);
    if (sdl === undefined || sdl === this.latest.get(remote.name)) return;
    this.latest = new Map([...this.latest, [remote.name, sdl]]);
    if (this.tryServing(this.latest) !== null) this.takeWhatComposes();
  }

  private async sdlOf(remote: RemoteClient): Promise<string | undefined> {
    try {
      const sdl = await remote.fetchSdl();
      if (this.lastComplaints.delete(remote.name))
        this.options.onMessage('info', `The subgraph ${remote.name} answers again.`);
      return sdl;
    } catch (error) {
      const complaint = `The subgraph ${remote.name} was asked for its schema, and ${messageOf(error)}.`;
      if (complaint !== this.lastComplaints.get(remote.name) && !this.stopping.signal.aborted)
        this.options.onMessage('warn', complaint);
      this.lastComplaints.set(remote.name, complaint);
      return undefined;
    }
  }

  /** One team's mistake must not hold back another's change. Some changes compose only after others, so it goes round. */
  private takeWhatComposes(): void {
    const refusals = new Map<string, string>();
    for (let before: Sdls | undefined; before !== this.serving;) {
      before = this.serving;
      refusals.clear();
      for (const [name, sdl] of this.latest) {
        const refusal =
          this.serving.get(name) === sdl ? null : this.tryServing(new Map([...this.serving, [name, sdl]]));
        if (refusal !== null) refusals.set(name, refusal);
      }
    }
    for (const [name, refusal] of refusals) {
      const effect = this.serving.has(name) ? 'Its last good schema stays in use' : 'It is left out';
      this.options.onMessage('warn', `The subgraph ${name} does not compose. ${effect}. ${refusal}`);
    }
  }

  /** Swaps in the graph of these schemas, or says why they make none. */
  private tryServing(sdls: Sdls): string | null {
    const { own, onMessage } = this.options;
    const onMisfit = (error: unknown): void => this.complainOfMisfit(messageOf(error));
    try {
      this.current = stitchedGraph(compose(sdls, own.schema), { ...this.options, remotes: this.remotes, onMisfit });
    } catch (error) {
      return messageOf(error);
    }
    this.serving = sdls;
    onMessage('info', `The graph is composed with: ${[...sdls.keys()].join(', ')}.`);
    return null;
  }

  /** One bad field gives the same error for every item of a list. */
  private complainOfMisfit(message: string): void {
    if (message !== this.lastComplaints.get(''))
      this.options.onMessage('warn', `A subgraph's answer could not be used: ${message}`);
    this.lastComplaints.set('', message);
  }
}
