import { useEffect, type ReactElement, type ReactNode } from 'react';
import { graphiqlLink } from '../../graphiql-link.js';
import { useShownOperations } from '../gateway/shown-operations.js';

interface PageProps {
  readonly title: string;
  /** Beside the title. */
  readonly summary?: ReactNode;
  readonly actions?: ReactNode;
  readonly children: ReactNode;
}

function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · gpugraph`;
  }, [title]);
}

export function Page({ title, summary, actions, children }: PageProps): ReactElement {
  useTitle(title);
  return (
    <>
      <div className="page-head">
        <h1>{title}</h1>
        <div className="summary">{summary}</div>
        <div className="actions">
          {actions}
          <OpenInGraphiql />
        </div>
      </div>
      {children}
    </>
  );
}

/** The new tab keeps its opener, from which it borrows the token. */
function OpenInGraphiql(): ReactElement {
  return (
    <a className="button" href={graphiqlLink(useShownOperations())} target="_blank" rel="opener">
      Open in GraphiQL
    </a>
  );
}

interface NoticeProps {
  readonly title: string;
  readonly children: ReactNode;
  readonly extra?: ReactNode;
}

/** Stands in for a whole view, and says why. */
export function Notice({ title, children, extra }: NoticeProps): ReactElement {
  useTitle(title);
  return (
    <section className="panel notice">
      <h1>{title}</h1>
      <p>{children}</p>
      {extra}
    </section>
  );
}
