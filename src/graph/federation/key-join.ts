import DataLoader from 'dataloader';
import { assertObjectType, extendSchema, GraphQLError, parse } from 'graphql';
import type { DocumentNode, ExecutionResult, GraphQLResolveInfo, GraphQLSchema } from 'graphql';
import { LRUCache } from 'lru-cache';
import { groupBy } from '../../model/values.js';
import type { Plan } from '../compiled/plan.js';
import { runPlan } from '../compiled/run.js';
import type { Context } from '../context.js';
import { representationPlan, type JoinField } from './join-fields.js';
import type { PlannedRequest } from './remote-client.js';

export type AskSubgraph = (url: string, request: PlannedRequest) => Promise<ExecutionResult>;

interface Wanted {
  readonly entity: unknown;
  readonly field: JoinField;
}

/** All that is wanted of one entity. */
type Wants = readonly [Wanted, ...Wanted[]];

/** Entities of one type, of which the same fields are wanted. They make one `_entities` field of a call. */
interface Group {
  readonly selection: string;
  readonly entities: readonly { readonly wants: Wants; readonly representation: unknown }[];
}

type Values = Map<Wanted, unknown>;

const MAX_SHAPES = 200;

/**
 * Our schema with the plain joins added, so that they need no planner. All that an operation wants of one subgraph at
 * one time goes in one call.
 */
export function withKeyJoins(own: GraphQLSchema, fields: readonly JoinField[], ask: AskSubgraph): GraphQLSchema {
  const extensions = fields.map(({ typeName, name, type }) => `extend type ${typeName} { ${name}: ${type} }`);
  const schema = extendSchema(own, parse(extensions.join('\n')));
  for (const [url, ofSubgraph] of groupBy(fields, ({ subgraphUrl }) => subgraphUrl)) {
    const join = new KeyJoin(own, (request) => ask(url, request));
    for (const field of ofSubgraph) {
      const definition = assertObjectType(schema.getType(field.typeName)).getFields()[field.name];
      if (definition)
        definition.resolve = (entity, _, context: Context, info) => join.load({ entity, field }, context, info);
    }
  }
  return schema;
}

class KeyJoin {
  private readonly loaders = new WeakMap<Context, DataLoader<Wanted, unknown>>();
  private readonly plans = new LRUCache<string, Plan>({ max: MAX_SHAPES });
  private readonly documents = new LRUCache<string, DocumentNode>({
    max: MAX_SHAPES,
    memoMethod: (text) => parse(text),
  });

  constructor(
    private readonly own: GraphQLSchema,
    private readonly ask: (request: PlannedRequest) => Promise<ExecutionResult>,
  ) {}

  load(wanted: Wanted, context: Context, info: GraphQLResolveInfo): Promise<unknown> {
    let loader = this.loaders.get(context);
    if (!loader) {
      loader = new DataLoader((batch) => this.fetch(batch, context, info), { cache: false });
      this.loaders.set(context, loader);
    }
    return loader.load(wanted);
  }

  private async fetch(batch: readonly Wanted[], context: Context, info: GraphQLResolveInfo): Promise<unknown[]> {
    const values: Values = new Map();
    const bySelection = groupBy(groupBy(batch, ({ entity }) => entity).values(), selectionOf);
    const all = await Promise.all(
      [...bySelection].map(([selection, wants]) => this.represent(selection, wants, context, values)),
    );
    const groups = all.filter(({ entities }) => entities.length > 0);
    if (groups.length > 0) {
      const header = groups.map((_, i) => `$r${i}:[_Any!]!`).join(' ');
      const body = groups.map(({ selection }, i) => `e${i}:_entities(representations:$r${i}){${selection}}`).join(' ');
      const variables = Object.fromEntries(
        groups.map(({ entities }, i) => [`r${i}`, entities.map(({ representation }) => representation)]),
      );
      const answer = await this.ask({
        document: this.documents.memo(`query(${header}){${body}}`),
        variables,
        context,
        info,
      });
      groups.forEach((group, i) => distribute(answer, `e${i}`, group, values));
    }
    return batch.map((wanted) => values.get(wanted));
  }

  /** An entity of which a required field fails is not asked about, and has that error for its values. */
  private async represent(
    selection: string,
    all: readonly [Wants, ...Wants[]],
    context: Context,
    values: Values,
  ): Promise<Group> {
    const plan =
      this.plans.get(selection) ??
      representationPlan(
        this.own,
        all[0][0].field.typeName,
        all[0].map(({ field }) => field),
      );
    this.plans.set(selection, plan);
    const running = all.map(([{ entity }]) => runPlan(plan, entity, context));
    const results = running.some((result) => result instanceof Promise)
      ? await Promise.all(running.map((result) => Promise.resolve(result)))
      : (running as ExecutionResult[]);
    const entities: Group['entities'][number][] = [];
    for (const [i, wants] of all.entries()) {
      const error = results[i]?.errors?.[0];
      if (error) for (const wanted of wants) values.set(wanted, unlocated(error));
      else entities.push({ wants, representation: results[i]?.data });
    }
    return { selection, entities };
  }
}

/** With the key, by which an answer that is out of order is noticed. */
function selectionOf(wants: Wants): string {
  const {
    typeName,
    name,
    inputs: [key = ''],
  } = wants[0].field;
  const names = wants.length === 1 ? name : [...new Set(wants.map(({ field }) => field.name))].join(' ');
  return `...on ${typeName}{${key} ${names}}`;
}

/** A null has the error of its own field, or else that which took its entity, or the whole list, with it. */
function distribute({ data, errors = [] }: ExecutionResult, key: string, { entities }: Group, values: Values): void {
  const answers = data?.[key] as (Record<string, unknown> | null)[] | null | undefined;
  const errorsByPosition = groupBy(
    errors.filter(({ path }) => path?.[0] === key),
    ({ path }) => path?.[1],
  );
  for (const [position, { wants }] of entities.entries()) {
    const answer = answers?.[position];
    const own = answers ? errorsByPosition.get(position) : errors;
    for (const wanted of wants) {
      const { name } = wanted.field;
      const error = answer ? own?.find(({ path }) => path?.[2] === name) : own?.[0];
      values.set(wanted, error ? unlocated(error) : answer?.[name]);
    }
  }
}

/** Without its path, so that the executor gives it that of the caller's field. */
function unlocated(error: GraphQLError): Error {
  const cause = error.originalError ?? error;
  return cause instanceof GraphQLError ? new GraphQLError(cause.message, { extensions: cause.extensions }) : cause;
}
