/**
 * How the warnings begin that a client drops where it has said the same itself. A command may be older than its gateway,
 * so these words must not change.
 */
export const KNOWN_WARNINGS = {
  noUsage: 'Usage and history are not known',
  noIssues: 'Health issues are left out',
  noSuch: (subject: string, quotedName: string) => `There is no ${subject} called ${quotedName}`,
} as const;
