import { use, useEffect, useRef, useState, type ReactElement, type ReactNode, type SubmitEvent } from 'react';
import { Brand } from '../../brand.js';
import { ClustersContext } from '../fleet.js';
import { HealthBadge } from '../health/counts.js';
import { Link, RouteContext, setParams, useParams } from '../navigation.js';
import { fragmentOf } from '../routes.js';
import { choicesOf, Select } from '../ui/filters.js';
import type { Tone } from '../states.js';
import { Status } from '../ui/status.js';
import { applyTheme, savedTheme, THEMES } from './theme.js';

/** The sections, each with the first segments of the paths that belong to it. */
const SECTIONS = [
  { title: 'Overview', views: [''] },
  { title: 'Health', views: ['health'] },
  { title: 'Nodes', views: ['nodes', 'node'] },
  { title: 'Cards', views: ['cards', 'card'] },
  { title: 'Jobs', views: ['jobs', 'job'] },
  { title: 'Pods', views: ['pods', 'pod'] },
  { title: 'Queues', views: ['queues', 'queue'] },
  { title: 'Waiting', views: ['waiting'] },
  { title: 'Will it fit?', views: ['fit'] },
];

const TONES = {
  Live: 'good',
  Snapshot: 'plain',
  Updating: 'plain',
  'Partly live': 'warn',
  'Not live': 'warn',
  Disconnected: 'bad',
} satisfies Record<string, Tone>;

export type ConnectionStatus = keyof typeof TONES;

interface HeaderProps {
  /** Null until there is a fleet to find one's way in. */
  readonly status: ConnectionStatus | null;
  readonly account?: ReactNode;
}

export function Header({ status, account }: HeaderProps): ReactElement {
  const clusters = use(ClustersContext);
  const [view = ''] = use(RouteContext).path;
  const [theme, setTheme] = useState(savedTheme);
  const { cluster = '' } = useParams();
  const choices = choicesOf('All clusters', [...clusters.map(({ name }) => name), cluster]);
  return (
    <header className="header">
      {status && (
        <button className="skip" onClick={() => document.querySelector('main')?.focus()}>
          Skip to content
        </button>
      )}
      <Brand simulated={clusters.some(({ simulated }) => simulated)} />
      {status && (
        <nav aria-label="Views">
          {SECTIONS.map(({ title, views }) => (
            <Link key={title} to={views.slice(0, 1)} aria-current={views.includes(view) ? 'page' : undefined}>
              {title}
              {title === 'Health' && <HealthBadge />}
            </Link>
          ))}
        </nav>
      )}
      <div className="header-tools">
        {status && <SearchBox />}
        {clusters.length > 1 && (
          <Select label="Cluster" choices={choices} value={cluster} onChange={(next) => setParams({ cluster: next })} />
        )}
        <Select
          label="Theme"
          choices={THEMES}
          value={theme}
          onChange={(next) => {
            setTheme(next);
            applyTheme(next);
          }}
        />
        {account}
      </div>
      {status && (
        <span role="status" className="connection">
          <Status tone={TONES[status]}>{status}</Status>
        </span>
      )}
    </header>
  );
}

function SearchBox(): ReactElement {
  const input = useRef<HTMLInputElement>(null);
  const { cluster } = useParams();
  useEffect(() => {
    function focusOnSlash(event: KeyboardEvent): void {
      const typing = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
      if (event.key !== '/' || typing || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      input.current?.focus();
    }
    addEventListener('keydown', focusOnSlash);
    return () => removeEventListener('keydown', focusOnSlash);
  }, []);

  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    location.assign(fragmentOf({ path: ['search'], params: { cluster, search: input.current?.value.trim() } }));
    event.currentTarget.reset();
  }

  return (
    <form role="search" className="search" onSubmit={submit}>
      <input ref={input} aria-label="Search everything" aria-keyshortcuts="/" placeholder="Node, card, job or pod" />
      <kbd aria-hidden>/</kbd>
    </form>
  );
}
