import type { ReactElement, ReactNode } from 'react';
import { inFormWords } from '../form-words.js';
import { UNKNOWN } from '../format.js';
import type { Answer } from '../gateway/hooks.js';
import type { Failure } from '../gateway/request.js';

interface PanelProps {
  readonly title: string;
  readonly actions?: ReactNode;
  readonly children: ReactNode;
}

export function Panel({ title, actions, children }: PanelProps): ReactElement {
  return (
    <section className="panel" aria-label={title}>
      <div className="panel-head">
        <h2>{title}</h2>
        {actions}
      </div>
      {children}
    </section>
  );
}

/** Says why there is nothing here, and what to do about it. */
export function Empty({ children }: { readonly children: ReactNode }): ReactElement {
  return <p className="empty">{children}</p>;
}

const MAX_FAILURES_SHOWN = 3;

/** One outage fails many fields with the same message, which is shown once. */
export function Failures({ errors }: { readonly errors: readonly Failure[] }): ReactNode {
  return [...new Set(errors.map(({ message }) => message))].slice(0, MAX_FAILURES_SHOWN).map((message) => (
    <p key={message} role="alert" className="failure">
      {inFormWords(message)}
    </p>
  ));
}

/** Every answer carries this warning while it holds. A banner says it once, and goes when it no longer does. */
const SEARCHING = /^Your namespaces in .* are still being looked for/;

/** What an operator should know before trusting the rest, though nothing has failed. */
export function Warnings({ of = [] }: { readonly of: readonly string[] | undefined }): ReactNode {
  return [...new Set(of)]
    .filter((message) => !SEARCHING.test(message))
    .map((message) => (
      <p key={message} role="note" className="warning">
        {inFormWords(message)}
      </p>
    ));
}

interface LoadedProps<Data> {
  readonly answer: Answer<Data>;
  readonly children: (data: Data) => ReactNode;
}

/** Shows an answer's errors and warnings, and as much of its data as there is. */
export function Loaded<Data>({ answer, children }: LoadedProps<Data>): ReactElement {
  const { data, errors, warnings, loading } = answer;
  return (
    <div className="loaded" aria-busy={loading}>
      <Failures errors={errors} />
      <Warnings of={warnings} />
      {data !== null ? children(data) : errors.length === 0 && <Empty>Loading…</Empty>}
    </div>
  );
}

/** Names and values. Null is shown as unknown, and false leaves a line out. */
export function Facts({ of }: { readonly of: Readonly<Record<string, ReactNode>> }): ReactElement {
  return (
    <dl className="facts">
      {Object.entries(of).map(
        ([name, value]) =>
          value !== false && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value ?? UNKNOWN}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

export function Labels({ of }: { readonly of: readonly { key: string; value: string }[] }): ReactElement {
  return (
    <Panel title="Labels">
      {of.length === 0 ? (
        <Empty>No labels.</Empty>
      ) : (
        <ul className="labels">
          {of.map(({ key, value }) => (
            <li key={key}>
              <span className="muted">{key}=</span>
              {value}
            </li>
          ))}
        </ul>
      )}
    </Panel>
  );
}

/** A wide column with a narrow one beside it, or under it on a small screen. */
export function Columns({ children, side }: { readonly children: ReactNode; readonly side: ReactNode }): ReactElement {
  return (
    <div className="columns">
      <div className="stack">{children}</div>
      <div className="stack">{side}</div>
    </div>
  );
}
