/** An entry of `Cluster.problems`. One with a namespace is shown only to those who may list pods there. */
export interface Problem {
  readonly kind: string;
  readonly namespace: string | null;
  readonly name: string;
  readonly message: string;
}

/** A problem with a whole API resource or group. */
export function apiProblem(name: string, message: string): Problem {
  return { kind: 'APIResource', namespace: null, name, message };
}

/** An object, with a sentence for each thing that is wrong with it. */
export interface Troubled {
  readonly namespace?: string | undefined;
  readonly name: string;
  readonly problems?: readonly string[] | undefined;
}

/** The objects of one kind that have problems. */
export interface Troubles {
  readonly kind: string;
  /** As in a kind's declaration. */
  readonly namesTenants?: boolean | undefined;
  readonly objects: readonly Troubled[];
}
