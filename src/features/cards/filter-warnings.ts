// A filter with a misspelt value has an empty answer, which reads as "there are none". The response says so instead.
import type { GraphQLSchema } from 'graphql';
import { KNOWN_WARNINGS } from '../../base/known-warnings.js';
import { MAX_COMPARED_LENGTH, nearestName } from '../../base/nearest.js';
import type { CardView } from './view.js';
import type { Budget } from '../../query/budget.js';
import { quote } from '../../base/errors.js';
import { familyMatcher, familyOf, modelMatcher, spellingOf } from './model/family.js';

type Values = readonly string[] | null | undefined;

/** What a root field is narrowed by, whether in its `filter` or beside it. */
interface Narrowing {
  readonly cluster?: string | null;
  readonly clusters?: Values;
  readonly models?: Values;
  readonly families?: Values;
  readonly names?: Values;
  readonly nodeNames?: Values;
  readonly namespaces?: Values;
}

/** Finding the nearest name compares it with all that exist. */
const MAX_WARNINGS = 5;

/** Gathers one response's `extensions.warnings`. They name only what its caller may see. */
export class FilterWarnings {
  readonly sentences = new Set<string>();
  private readonly checked = new Set<string>();

  constructor(
    private readonly view: CardView,
    private readonly budget: Budget,
  ) {}

  /** Clusters and kinds of card. Nodes and namespaces come and go while a subscription waits for them. */
  checkLasting({ cluster, clusters, models, families }: Narrowing): void {
    const { view } = this;
    this.check(
      'cluster',
      cluster == null ? clusters : [cluster],
      (name) => view.namesAmong([name]).length > 0,
      (name) => nearest(name, view.namesAmong(null)),
    );
    const kinds = models || families ? view.cardKinds() : null;
    if (!kinds) return;
    const allFamilies = kinds.map(({ family }) => family);
    this.check(
      'model',
      models,
      (name) => kinds.map(({ model }) => model).some(modelMatcher([name])),
      (name) => {
        const meant = allFamilies.find(familyMatcher([name, familyOf(null, name) ?? name]));
        const among = kinds.filter(({ family }) => meant === undefined || family === meant);
        const hint = nearest(
          name,
          among.flatMap(({ model }) => model ?? []),
          spellingOf,
        );
        return meant == null ? hint : `${hint} For all models of that chip, put ${quote(meant)} in "families".`;
      },
    );
    this.check(
      'family',
      families,
      (name) => allFamilies.some(familyMatcher([name])),
      (name) =>
        nearest(
          familyOf(null, name) ?? name,
          allFamilies.flatMap((family) => family ?? []),
          spellingOf,
        ),
    );
  }

  checkAll(narrowing: Narrowing): void {
    this.checkLasting(narrowing);
    const { names, nodeNames, namespaces } = narrowing;
    this.checkKeys('node', names ?? nodeNames, 'nodeNames');
    this.checkKeys('namespace with pods', namespaces, 'namespaceNames');
  }

  private checkKeys(subject: string, values: Values, index: 'nodeNames' | 'namespaceNames'): void {
    const indexes = values && this.view[index]();
    if (!indexes) return;
    this.check(
      subject,
      values,
      (name) => indexes.some((names) => names.has(name)),
      (name) => {
        const known = indexes.flatMap((names) => [...names.keys()]);
        this.budget.charge(known.length);
        return nearest(name, known);
      },
    );
  }

  private check(
    subject: string,
    values: Values,
    exists: (value: string) => boolean,
    hint: (value: string) => string,
  ): void {
    if (!values) return;
    this.budget.charge(values.length);
    const where = subject === 'cluster' || this.view.hasAllSynced() ? '' : ' in the clusters that have been read';
    for (const value of values) {
      const key = `${subject}/${value}`;
      if (this.sentences.size >= MAX_WARNINGS) return;
      if (this.checked.has(key)) continue;
      this.checked.add(key);
      if (!exists(value))
        this.sentences.add(
          `${KNOWN_WARNINGS.noSuch(subject, quote(value))}${where}.${hint(value.slice(0, MAX_COMPARED_LENGTH))}`,
        );
    }
  }
}

function nearest(value: string, known: readonly string[], formOf?: (text: string) => string): string {
  const name = nearestName(value, known, formOf);
  return name === undefined ? '' : ` The nearest is ${quote(name, MAX_COMPARED_LENGTH)}.`;
}

/** Makes every root field that can be narrowed check what it is given, so that a new one cannot forget to. */
export function warnOfUnknownValues(schema: GraphQLSchema): void {
  for (const [type, method] of [
    [schema.getQueryType(), 'checkAll'],
    [schema.getSubscriptionType(), 'checkLasting'],
  ] as const) {
    for (const field of Object.values(type?.getFields() ?? {})) {
      const { resolve } = field;
      if (!resolve || !field.args.some(({ name }) => /^(filter|clusters?)$/.test(name))) continue;
      field.resolve = (root, args: Narrowing & { filter?: Narrowing }, context: { warnings: FilterWarnings }, info) => {
        const narrowing = args.filter ?? args;
        // A queue's `names` are no nodes', and a job, a queue or a past holder can be in a namespace that has no pods.
        context.warnings[/Gpu(Job|Queue)|GpuDemand|PastHolder/.test(String(field.type)) ? 'checkLasting' : method](
          narrowing,
        );
        return resolve(root, args, context, info);
      };
    }
  }
}
