import { useEffect, useState, type ReactElement } from 'react';

export const PROBE_EVERY_MS = 2_000;
export const MAX_SILENCE_MS = 5_000;

type Contact = { readonly phase: 'connecting' | 'connected' } | { readonly phase: 'error'; readonly since: Date };

/**
 * Takes the place of GraphiQL's status bar, which tells how the last operation went and calls that the connection.
 * This one asks the gateway whether it is there.
 */
export function ConnectionStatus({ endpoint }: { readonly endpoint: string }): ReactElement {
  const [contact, setContact] = useState<Contact>({ phase: 'connecting' });
  useEffect(() => keepProbing(endpoint, setContact), [endpoint]);
  return (
    <div className="graphiql-status-bar" role="status" aria-label="Connection">
      <span className={`graphiql-status-bar-conn graphiql-status-bar-conn-${contact.phase}`}>
        <span className="graphiql-status-bar-conn-dot" aria-hidden="true" />
        {contact.phase === 'error'
          ? `No answer from the gateway since ${contact.since.toLocaleTimeString()}`
          : { connecting: 'Connecting', connected: 'Connected' }[contact.phase]}
      </span>
    </div>
  );
}

/** Returns the way to stop. */
function keepProbing(endpoint: string, report: (contact: Contact) => void): () => void {
  let heardAt = new Date();
  let timer: ReturnType<typeof setTimeout> | undefined;
  let stopped = false;
  async function probe(): Promise<void> {
    // OPTIONS needs no token and runs no operation. A proxy answers with a 5xx for a gateway that is away.
    const answered = await fetch(endpoint, { method: 'OPTIONS', signal: AbortSignal.timeout(MAX_SILENCE_MS) }).then(
      ({ status }) => status < 500,
      () => false,
    );
    if (stopped) return;
    if (answered) heardAt = new Date();
    report(answered ? { phase: 'connected' } : { phase: 'error', since: heardAt });
    timer = setTimeout(() => void probe(), PROBE_EVERY_MS);
  }
  void probe();
  return () => {
    stopped = true;
    clearTimeout(timer);
  };
}
