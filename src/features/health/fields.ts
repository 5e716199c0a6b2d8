import { comparerOf, type OwnFields } from '../../query/entity.js';
import type { Issue } from './model.js';

export const ISSUE_FIELDS = {
  id: { value: (issue) => issue.id, changesWith: null },
  kind: (issue) => issue.kind,
  severity: (issue) => issue.severity,
  node: { changesWith: (issue) => issue.host.uid },
  device: { changesWith: (issue) => [issue.deviceId, issue.deviceIds] },
  cards: (issue) => issue.cards,
  code: (issue) => issue.code,
  since: (issue) => issue.since,
  summary: (issue) => issue.summary,
  advice: (issue) => issue.advice,
  stillSchedulable: (issue) => issue.stillSchedulable,
  signals: (issue) => issue.signals,
  jobs: { changesWith: (issue) => issue.jobIds },
} satisfies OwnFields<Issue>;

export const changedIssueFields = comparerOf<Issue>(ISSUE_FIELDS);
