import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import yaml from 'js-yaml';
import { describe, expect, it } from 'vitest';
import { snapshotLines } from '../../src/offline/snapshot/format.js';
import { JsonSplitter } from '../../src/offline/snapshot/json-splitter.js';
import { readSnapshot } from '../../src/offline/snapshot/read.js';
import { unpacked } from '../../src/offline/snapshot/unpack.js';
import { KINDS } from '../../src/features/registry.js';
import { CASE_QUERY, CASES, expectAnswers } from '../support/objects/cases.js';
import { claimingPod, draCard, slice } from '../support/objects/dra-objects.js';
import { startGraph } from '../support/graph.js';
import { gpuNode, gpuPod, waitingPod } from '../support/objects/objects.js';

/** Reads each content as a file, in pieces of `size` bytes. */
function read(contents, size = 4096) {
  async function* open(path) {
    const bytes = Buffer.from(contents[Number(path.slice('file-'.length))]);
    for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
  }
  return readSnapshot(
    contents.map((_, i) => `file-${i}`),
    KINDS,
    { open },
  );
}

async function graphOf(...contents) {
  const snapshot = await read(contents);
  return startGraph([], { sources: [{ name: 'snapshot', api: snapshot.toApi(), snapshot: snapshot.facts }] });
}

const list = (items) => ({ apiVersion: 'v1', items, kind: 'List', metadata: { resourceVersion: '' } });
const json = (value) => `${JSON.stringify(value, null, 4)}\n`;
const dump = (value) => yaml.dump(JSON.parse(JSON.stringify(value)), { noArrayIndent: true });
const bare = (object) => ({ ...object, kind: undefined, apiVersion: undefined });

it.each(CASES)('$name gives its answers from a snapshot', async ({ objects, expect: expected }) => {
  expectAnswers(await (await graphOf(json(list(objects)))).query(CASE_QUERY), expected);
});

describe('a file as people save it', () => {
  const host = gpuNode('n', ['a'], { labels: { note: '显卡 "{[\\' } });
  const holder = gpuPod('p', 'n', [['a', 10_000, 0]], { metadata: { creationTimestamp: '2026-03-02T09:00:00Z' } });
  const both = [host, holder];
  const others = [
    { apiVersion: 'v1', kind: 'Service', metadata: { name: 'p' } },
    { apiVersion: 'longhorn.io/v1beta2', kind: 'Node', metadata: { name: 'n' } },
    null,
  ];
  const QUERY =
    '{ clusterNodes { items { name ready label(key: "note") capacity { allocatedCards } pods { name createdAt } } } clusters { state problems { message } } }';

  it.each([
    ['a JSON list', json(list(both))],
    ['on one line', JSON.stringify(list(both))],
    ['a YAML list', dump(list(both))],
    ['YAML with a bare timestamp', dump(list(both)).replace(/'(2026.*)'/, '$1')],
    ['a bare array', json(both)],
    ['an array of lists', json([list([host]), list([holder])])],
    ['JSON lines', both.map((object) => JSON.stringify(object)).join('\n')],
    ['YAML documents', `# saved\n---\n${both.map(dump).join('---\n')}...\n`],
    ['JSON documents with separators', both.map(json).join('---\n')],
    ['raw lists', json({ kind: 'NodeList', items: [bare(host)] }) + json({ kind: 'PodList', items: [bare(holder)] })],
    [
      'raw lists with the kind last',
      json({ items: [bare(host)], kind: 'NodeList' }) + json({ items: [bare(holder)], kind: 'PodList' }),
    ],
    ['YAML lists appended', dump(list([host])) + dump(list([holder]))],
    ['YAML objects appended', both.map(dump).join('')],
    ['YAML appended to JSON', json(list([host])) + dump(list([holder]))],
    ['JSON appended to YAML', dump(list([host])) + json(list([holder]))],
    ['an empty list beside the others', json(list([])) + json(list(both))],
    ['the same objects twice', json(list(both)).repeat(2)],
    ['other kinds mixed in', json(list([...others, ...both, ...others]))],
    ['a warning from kubectl first', `Warning: v1 ComponentStatus is deprecated: "x"\n${json(list(both))}`],
    ['kinds typed in lower case', json(both).replace('"Node"', '"node"')],
    ['YAML with an unquoted condition', dump(list(both)).replace("'True'", 'True')],
    ['a list with no kind', json({ apiVersion: 'v1', items: both })],
    ['beside another kind that has items', json([{ apiVersion: 'a.io/v1', kind: 'Cart', items: [1] }, ...both])],
    ['watch events', both.map((object) => JSON.stringify({ type: 'ADDED', object })).join('\n')],
    [
      'watch events in YAML, of which later ones change and delete',
      [
        { type: 'ADDED', object: host },
        { type: 'ADDED', object: waitingPod('p') },
        { type: 'ADDED', object: gpuPod('gone', 'elsewhere', [['a', 10_000, 0]]) },
        { type: 'BOOKMARK', object: { kind: 'Pod', apiVersion: 'v1', metadata: { resourceVersion: '9' } } },
        { type: 'MODIFIED', object: holder },
        { type: 'DELETED', object: gpuPod('gone', 'elsewhere', [['a', 10_000, 0]]) },
      ]
        .map(dump)
        .join('---\n'),
    ],
    [
      "the Python client's watch events",
      json(both.map((raw_object) => ({ type: 'ADDED', object: { api_version: 'v1' }, raw_object }))),
    ],
    ['without UIDs', json(list(both)).replace(/"uid": ".*"/g, '"uid": null')],
    ['with one UID copied to all', json(list(both)).replace(/"uid": ".*"/g, '"uid": "1"')],
  ])('reads the same as %s, in any encoding and in pieces of any size', async (_, text) => {
    const crlf = text.replaceAll('\n', '\r\n');
    const forms = [
      text,
      `\ufeff${crlf}`,
      Buffer.from(`\ufeff${crlf}`, 'utf16le'),
      Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
      gzipSync(text),
      gzipSync(Buffer.from(`\ufeff${crlf}`, 'utf16le')),
    ];
    for (const form of forms) {
      expect(await (await graphOf(form)).query(QUERY)).toEqual({
        clusterNodes: {
          items: [
            {
              name: 'n',
              ready: true,
              label: '显卡 "{[\\',
              capacity: { allocatedCards: 0.25 },
              pods: [{ name: 'p', createdAt: '2026-03-02T09:00:00Z' }],
            },
          ],
        },
        clusters: [{ state: 'SNAPSHOT', problems: [] }],
      });
      expect([...(await read([form], 7)).allTexts()]).toEqual([...(await read([form])).allTexts()]);
    }
  });

  it('can be several files, or one hand-written object', async () => {
    const handWritten =
      'kind: Pod\nmetadata:\n  name: 7\n  labels: { size: 8 }\nspec:\n  containers:\n    - name: main\n      resources: { limits: { nvidia.com/gpu: 2 } }\nstatus:\n';
    const graph = await graphOf(json(host), handWritten);
    expect(
      await graph.request(
        '{ capacity { cards } pods(filter: { selector: "size=8" }) { items { name namespace phase } } }',
      ),
    ).toEqual({
      data: { capacity: { cards: 1 }, pods: { items: [{ name: '7', namespace: 'default', phase: 'PENDING' }] } },
    });
  });

  it.each([
    ['an empty list', json(list([]))],
    ['an empty raw list', 'apiVersion: v1\nitems: null\nkind: PodList\n'],
    ['an empty array', '[]'],
    ["kubectl's word for an empty list", 'No resources found in lab namespace.\n'],
    ['other kinds', json(list(others))],
    ['a page of another kind', json({ kind: 'EventList', metadata: { continue: 'abc' }, items: [{}] })],
  ])('can be %s among several files, in any place, but not alone', async (_, text) => {
    for (const files of [
      [text, json(both)],
      [json(host), text, json(holder)],
      [json(both), text],
    ]) {
      expect(
        await (await graphOf(...files)).query('{ capacity { allocatedCards } clusters { problems { message } } }'),
      ).toEqual({
        capacity: { allocatedCards: 0.25 },
        clusters: [{ problems: [] }],
      });
    }
    await expect(read([text])).rejects.toThrow('file-0: it holds no node or pod');
  });

  it('counts an object that is in two files once, as the later has it', async () => {
    const graph = await graphOf(json(both), json([host, gpuPod('p', 'n', [['a', 20_000, 0]])]));
    expect(await graph.query('{ capacity { cards allocatedCards } }')).toEqual({
      capacity: { cards: 1, allocatedCards: 0.5 },
    });
  });

  it("can be in YAML's flow style", async () => {
    expect(
      await (await graphOf('{ kind: Node, metadata: { name: n } }')).query('{ clusterNode(name: "n") { name } }'),
    ).toEqual({ clusterNode: { name: 'n' } });
  });

  it('is listed whole when it has several pages', async () => {
    const graph = await graphOf(JSON.stringify(Array.from({ length: 1200 }, (_, i) => waitingPod(`p${i}`))));
    expect(await graph.query('{ pods { totalCount } }')).toEqual({ pods: { totalCount: 1200 } });
  });

  it.each([
    ['an object without a name', json([...both, { kind: 'Pod', metadata: {} }]), 'has no name'],
    ['pods in an unknown wrapping', json(both) + json({ resources: [waitingPod('w')] }), 'missing or misspelt (1)'],
    ['a misspelt kind', json([...both, { ...waitingPod('w'), kind: 'Pods' }]), 'missing or misspelt (1)'],
    [
      'pods that use claims, which were not saved',
      json([host, slice('n', [draCard('gpu-0', 'b')]), claimingPod('p', 'c', { on: 'n' })]),
      'resourceslices,resourceclaims',
    ],
    [
      'only the first page of a list',
      json({ kind: 'NodeList', metadata: { continue: 'abc' }, items: [host] }) + json(holder),
      'further pages',
    ],
  ])('raises a problem for %s', async (_, text, problem) => {
    const { clusters } = await (await graphOf(text)).query('{ clusters { problems { message } } }');
    expect(clusters[0].problems).toEqual([{ message: expect.stringContaining(problem) }]);
  });

  const tar = `${'pods.json'.padEnd(257, '\0')}ustar\0`.padEnd(1024, '\0');
  const logs = '==== START logs for container main of pod default/p ====\nerror: no cache\n';
  const bomb = Array.from({ length: 12 }, (_, i) => `k${i + 1}: &a${i + 1} [${Array(9).fill(`*a${i}`)}]`).join('\n');

  it.each([
    ['cut-off JSON', json(list(both)).slice(0, -40), 'it is cut off'],
    ['cut-off YAML', dump(list(both)).replace(/ {2}status:\n {4}phase.*/s, ''), 'it is cut off'],
    ['broken JSON', json(list(both)).replace('"p",', '"p"'), 'the JSON between lines'],
    ['broken YAML', 'kind: Node\nmetadata:\n  name: [n\n', 'is not valid YAML'],
    ['cut off in a second output', `${dump(list([host]))}apiVersion: v1\n`, 'it is cut off'],
    [
      'followed by an error from kubectl',
      `${json(host)}error: You must be logged in to the server\n`,
      'an error from kubectl',
    ],
    [
      'followed by a refusal',
      json(host) + json({ kind: 'Status', status: 'Failure', message: 'forbidden' }),
      'an error from the API server',
    ],
    ['a table', 'NAME   STATUS   ROLES\nn      Ready    <none>\n', "kubectl's table output"],
    ['a table as JSON', json({ kind: 'Table', rows: [] }), "kubectl's table output"],
    ['a description', 'Name:   n\nRoles:  <none>\n', 'kubectl describe'],
    ['nothing', '', 'it holds no node or pod'],
    ['pasted with its code fence', `\`\`\`json\n${json(both)}\`\`\`\n`, 'Markdown code block'],
    ['a broken JSON line', `${JSON.stringify(host)}\n{"kind":"Pod",}`, 'the JSON on line 2'],
    ['prose', 'The pods are in the other file.', 'it holds no node or pod'],
    ['cut-off gzip', gzipSync(json(both)).subarray(0, -12), 'it is cut off'],
    ['damaged gzip', gzipSync(json(both)).fill(0, 10, 40), 'gzip data is damaged'],
    ['gzip of gzip', gzipSync(gzipSync(json(both))), 'compressed twice'],
    ['a tar archive', tar, 'a tar archive. Unpack it'],
    ['a compressed tar archive', gzipSync(tar), 'a tar archive. Unpack it'],
    ['a zip archive', 'PK\x03\x04\x14\0', 'a zip archive. Unpack it'],
    ['zstd', Buffer.from('28b52ffd0458', 'hex'), 'zstd. Unpack it'],
    ['UTF-16 without a mark', Buffer.from(json(both), 'utf16le'), 'UTF-16 with a byte order mark'],
    ['a dump with logs', json(list(both)) + logs + json(list([])), 'cluster-info dump.*--output-directory'],
    ['a YAML dump with logs', dump(list(both)) + logs, 'cluster-info dump.*--output-directory'],
    [
      'in snake case',
      json({ items: [{ kind: null, metadata: { name: 'p' }, spec: { containers: [], node_name: 'n' } }] }),
      'snake case.*sanitize_for_serialization',
    ],
    ['printed by Python', "{'api_version': 'v1',\n 'items': [{'kind': None}]}", 'snake case'],
    [
      'a watch that failed',
      json({ type: 'ERROR', object: { kind: 'Status', status: 'Failure', message: 'too old' } }),
      'too old',
    ],
    ['a later format', json({ ...list(both), gpugraph: { formatVersion: 2 } }), 'Upgrade gpugraph'],
    ['aliases without bound', `k0: &a0 [x]\n${bomb}`, 'aliases expand'],
  ])('is refused with its name and the cause when it is %s', async (_, content, cause) => {
    await expect(read([json(host), content])).rejects.toThrow(
      new RegExp(`^Cannot read the snapshot file-1: .*${cause}`),
    );
  });
});

it('gzip that inflates out of all proportion is refused, and its file is let go', async () => {
  const member = gzipSync(Buffer.alloc(2 ** 24, ' '));
  let [size, closed] = [0, false];
  async function* endless() {
    try {
      for (;;) yield member;
    } finally {
      closed = true;
    }
  }
  const drain = async () => {
    for await (const chunk of unpacked(endless())) size += chunk.length;
  };
  await expect(drain()).rejects.toThrow('more than 500 times its size');
  expect(size).toBeLessThanOrEqual(2 ** 26);
  await expect.poll(() => closed).toBe(true);
});

it('the splitter finds the items of any JSON, wherever its pieces end', () => {
  fc.assert(
    fc.property(
      fc.array(fc.jsonValue()),
      fc.jsonValue(),
      fc.integer({ min: 1, max: 30 }),
      fc.nat(2),
      (items, other, size, indent) => {
        const text = JSON.stringify({ before: other, items, after: { items: [other] } }, null, indent);
        const [found, values] = [[], []];
        const splitter = new JsonSplitter({
          onItem: (item) => found.push(item),
          onValue: (value) => values.push(value),
        });
        for (let at = 0; at < text.length; at += size) expect(splitter.push(text.slice(at, at + size))).toBeNull();
        splitter.end();
        expect(values).toHaveLength(1);
        expect({ ...values[0], items: found }).toEqual(JSON.parse(text));
      },
    ),
  );
});

describe('format version 1', () => {
  const stored = readFileSync(new URL('../fixtures/snapshot-v1.json', import.meta.url), 'utf8');

  it('opens whole', async () => {
    const { clusters } = await (
      await graphOf(stored)
    ).query('{ clusters { kubernetesVersion lastContactAt capacity { cards allocatedCards } } }');
    expect(clusters).toEqual([
      {
        kubernetesVersion: 'v1.34.3',
        lastContactAt: '2026-03-02T09:00:00Z',
        capacity: { cards: 7, allocatedCards: 3.8 },
      },
    ]);
  });

  it('is what is written', async () => expect([...snapshotLines(await read([stored]))].join('')).toBe(stored));
});
