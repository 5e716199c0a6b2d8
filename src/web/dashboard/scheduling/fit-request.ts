import type { FitRequest, FitResourceInput, TolerationInput } from '../generated/operations.js';
import { cardKindOf, listOf, type Params } from '../routes.js';

interface NumberField {
  readonly label: string;
  readonly hint: string;
  readonly whole?: boolean;
  readonly max: number;
  /** What may follow the number, and how many of the field's own unit that is. */
  readonly units?: Readonly<Record<string, number>>;
}

/** As Kubernetes and our own pages write them, in GiB. */
const MEMORY_UNITS = Object.fromEntries(
  ['M', 'G', 'T'].flatMap((prefix, i) =>
    ['', 'B'].flatMap((suffix) => [
      [`${prefix}i${suffix}`, 1024 ** (i - 1)],
      [`${prefix}${suffix}`, 1000 ** (i + 2) / 2 ** 30],
    ]),
  ),
) as Record<string, number>;

/** By URL parameter. The bounds keep each figure within GraphQL's Int, so that a refusal can be in the form's words. */
export const NUMBER_FIELDS = {
  pods: { label: 'Pods that start together', hint: '1', whole: true, max: 150_000 },
  cards: { label: 'Cards per pod', hint: '1', whole: true, max: 1_000 },
  memory: { label: 'Memory per card, GiB', hint: 'Whole card', max: 1_000_000, units: MEMORY_UNITS },
  compute: { label: 'Compute per card, %', hint: 'Any', whole: true, max: 100, units: { '%': 1 } },
  cpu: { label: 'CPU cores', hint: 'Any', max: 1_000_000, units: { m: 0.001 } },
  hostMemory: { label: 'Host memory, GiB', hint: 'Any', max: 1_000_000, units: MEMORY_UNITS },
} satisfies Record<string, NumberField>;

type FieldName = keyof typeof NUMBER_FIELDS;

const BINARY_UNITS = ['', 'Ki', 'Mi', 'Gi', 'Ti'];

const wordsOf = (text: string | undefined): string[] | undefined => text?.split(/[\s,]+/).filter(Boolean);

/** In the field's own unit, or NaN. A comma is taken only between thousands, since `1,5` may be meant as 1.5. */
function numberIn(text: string, { whole, units = {} }: NumberField): number {
  const [, digits = '', fraction = '', unit = ''] = /^(\d{1,3}(?:,\d{3})+|\d*)(\.\d*)? *([A-Za-z%]*)$/.exec(text) ?? [];
  if (whole && fraction !== '') return NaN;
  return parseFloat(digits.replaceAll(',', '') + fraction) * (unit === '' ? 1 : (units[unit] ?? NaN));
}

/** The request that a URL describes, or else what is wrong with it. */
export function fitRequestOf(params: Params): { request: FitRequest | null; problems: string[] } {
  const problems: string[] = [];
  function read(name: FieldName, scale = 1): number | undefined {
    const text = params[name];
    if (text === undefined) return undefined;
    const field: NumberField = NUMBER_FIELDS[name];
    const { label, whole, max } = field;
    const value = numberIn(text, field);
    if (!(value > 0 && value <= max)) {
      problems.push(
        `“${label}” takes a ${whole ? 'whole ' : ''}number above 0 and up to ${max.toLocaleString('en')}, and is “${text}”.`,
      );
    }
    return scale === 1 ? value : Math.ceil(value * scale);
  }

  function readResource(text: string): FitResourceInput {
    const [, resource = '', figure = '', unit = ''] = /^([^=]+)=(\d+\.?\d*|\.\d+)([KMGT]i)?$/.exec(text) ?? [];
    if (resource === '')
      problems.push(`“Other resources” takes pairs such as rdma/ib=1 or hugepages-1Gi=4Gi, and has “${text}”.`);
    return { resource, quantity: Number(figure) * 1024 ** BINARY_UNITS.indexOf(unit) };
  }

  const request = {
    pods: read('pods'),
    within: params.within,
    namespace: params.namespace,
    queue: params.queue,
    cards: read('cards'),
    memoryMiB: read('memory', 2 ** 10),
    corePercent: read('compute'),
    cpuCores: read('cpu'),
    hostMemoryBytes: read('hostMemory', 2 ** 30),
    ...cardKindOf(params),
    clusters: listOf(params.cluster),
    nodeSelector: params.selector,
    resources: wordsOf(params.resources)?.map(readResource),
    tolerations: wordsOf(params.tolerations)?.map(tolerationOf),
  };
  return { request: problems.length === 0 ? request : null, problems };
}

/** A taint as kubectl writes it, `key=value:Effect`. Without a value or an effect, it stands for any. */
function tolerationOf(text: string): TolerationInput {
  const [, key, value, effect] = /^([^=:]*)(?:=([^:]*))?(?::(.*))?$/.exec(text) ?? [];
  return { key, operator: value === undefined ? 'Exists' : 'Equal', value, effect };
}
