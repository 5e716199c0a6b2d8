import { useState, type ReactElement } from 'react';
import { useNamedNamespace } from '../fleet.js';
import { amount, duration, instant } from '../format.js';
import { REFRESH_MS, useQuery } from '../gateway/hooks.js';
import { PastHoldersDocument } from '../generated/operations.js';
import { PAGE_SIZE } from '../lists/tables.js';
import { setParams, useParams } from '../navigation.js';
import { choiceOf } from '../routes.js';
import { Segments, textsOf } from '../ui/filters.js';
import { Empty, Loaded, Panel } from '../ui/panel.js';
import { useNow } from '../ui/status.js';
import { Table } from '../ui/table.js';

const HOUR_MS = 3_600_000;
const PERIODS = {
  '24h': { text: '24 h', hours: 24 },
  '6h': { text: '6 h', hours: 6 },
  '7d': { text: '7 d', hours: 168 },
};
/** The largest page that a gateway allows by default. */
const MOST_ROWS = 1_000;

/** Who was on a node, which need not exist any more. */
export function PastHolders({ cluster, name }: { readonly cluster: string; readonly name: string }): ReactElement {
  const { past, until = '' } = useParams();
  const [first, setFirst] = useState(PAGE_SIZE);
  const now = useNow(REFRESH_MS.history);
  const length = PERIODS[choiceOf(PERIODS, past)].hours * HOUR_MS;
  const chosen = Date.parse(until);
  // A period that ends now moves by whole hours, so that it is not a new question every minute.
  const hour = now - (now % HOUR_MS);
  const [from, to] = Number.isNaN(chosen) ? [hour - length, hour + 2 * HOUR_MS] : [chosen - length, chosen];
  const period = { from: new Date(from).toISOString(), to: new Date(to).toISOString() };
  const { namespaces } = useNamedNamespace();
  const answer = useQuery(PastHoldersDocument, { cluster, name, ...period, namespaces, first }, REFRESH_MS.past);
  const rows = answer.data?.pastHolders;
  const edge = (at: string, bound: number, note: string): ReactElement => (
    <>
      {instant(at)} {Date.parse(at) === bound && <span className="muted nowrap">{note}</span>}
    </>
  );
  return (
    <Panel
      title="Past holders"
      actions={
        <div className="filters period">
          <Segments name="past" label="Period of past holders" choices={textsOf(PERIODS)} />
          <label>
            until{' '}
            <input
              type="datetime-local"
              defaultValue={Number.isNaN(chosen) ? '' : localTime(chosen)}
              onChange={({ target: { value } }) => setParams({ until: value && new Date(value).toISOString() })}
            />
          </label>
        </div>
      }
    >
      {/* With no answer at all, the warnings are the answer. */}
      <Loaded answer={rows ? answer : { ...answer, warnings: [] }}>
        {() =>
          rows ? (
            <Table
              rows={rows}
              empty="No holder was found in this period."
              columns={[
                {
                  title: 'Holder',
                  cell: (row) => (
                    <>
                      <span className="muted">{row.namespace}/</span>
                      {row.name}
                    </>
                  ),
                },
                { title: 'Kind', minor: true, cell: ({ kind }) => kind },
                { title: 'First seen', cell: (row) => edge(row.from, from, 'or earlier') },
                { title: 'Last seen', cell: (row) => edge(row.to, to, 'or later') },
                {
                  title: 'For',
                  numeric: true,
                  minor: true,
                  cell: (row) => duration(Date.parse(row.to) - Date.parse(row.from)),
                },
                { title: 'Cards', numeric: true, cell: ({ cards }) => amount(cards) },
              ]}
            />
          ) : (
            answer.errors.length === 0 && <Empty>{answer.warnings?.join(' ')}</Empty>
          )
        }
      </Loaded>
      {first < MOST_ROWS && rows?.length === first && (
        <div className="pager">
          <button onClick={() => setFirst(MOST_ROWS)}>Show more</button>
        </div>
      )}
    </Panel>
  );
}

/** As a field for a date and time has it: in the browser's time zone, which it does not name. */
function localTime(at: number): string {
  return new Date(at - new Date(at).getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}
